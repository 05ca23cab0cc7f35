#include <oecs/tables/detail/encoding.hpp>

#include <oecs/schema/text_scanner.hpp>
#include <oecs/tables/detail/cell_text.hpp>
#include <oecs/tables/table_error.hpp>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>

#include <iconv.h>

namespace oecs::detail {

namespace {

using namespace std::string_view_literals;

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";
constexpr std::size_t sample_bytes = 8192;

// What Windows calls by these names is a superset of what iconv does, and its Shift-JIS keeps the backslash.
std::string iconv_name(const std::string& encoding) {
    static constexpr std::pair<std::string_view, const char*> names[] = {{" ansi windows1252 ", "CP1252"},
                                                                         {" shiftjis sjis ", "CP932"},
                                                                         {" gbk gb2312 ", "GB18030"},
                                                                         {" euckr ", "CP949"},
                                                                         {" big5 ", "CP950"},
                                                                         {" macroman ", "MACINTOSH"},
                                                                         {" utf16 utf16le ", "UTF-16LE"},
                                                                         {" utf16be ", "UTF-16BE"}};
    const std::string loose = loose_name(encoding);
    const auto* found = std::ranges::find_if(names, [&](const auto& name) { return is_among(loose, name.first); });
    return found != std::end(names) ? found->second : encoding;
}

std::size_t valid_utf8_prefix(std::string_view text) {
    std::size_t at = 0;
    while (at < text.size()) {
        std::uint64_t word = 0x80;
        if (text.size() - at >= sizeof word) {
            std::memcpy(&word, text.data() + at, sizeof word);
        }
        const std::size_t length = (word & 0x8080808080808080U) == 0 ? sizeof word : utf8_length(text.substr(at));
        if (length == 0) {
            break;
        }
        at += length;
    }
    return at;
}

// Legacy text forms a valid sequence now and then, but never most of the time.
bool is_damaged_utf8(std::string_view text) {
    std::size_t good = 0;
    std::size_t bad = 0;
    for (std::size_t at = 0; at < text.size() && bad < 1000;) {
        const std::size_t length = utf8_length(text.substr(at));
        good += length > 1 ? 1 : 0;
        bad += length == 0 ? 1 : 0;
        at += std::max<std::size_t>(length, 1);
    }
    return good >= 6 && good > 3 * bad;
}

std::string marked_encoding(std::string_view bytes) {
    static constexpr std::pair<std::string_view, const char*> marks[] = {{utf8_mark, "UTF-8"},
                                                                         {"\xff\xfe\0\0"sv, "UTF-32LE"},
                                                                         {"\0\0\xfe\xff"sv, "UTF-32BE"},
                                                                         {"\xff\xfe", "UTF-16LE"},
                                                                         {"\xfe\xff", "UTF-16BE"}};
    const auto* found = std::ranges::find_if(marks, [&](const auto& mark) { return bytes.starts_with(mark.first); });
    return found != std::end(marks) ? found->second : "";
}

// Delimiters and line ends are ASCII in any language, so in UTF-16 their zero bytes all fall on one side.
std::string unmarked_utf16(std::string_view sample) {
    std::size_t zeros[2] = {};
    for (std::size_t i = 0; i < sample.size(); ++i) {
        zeros[i % 2] += sample[i] == '\0' ? 1 : 0;
    }
    const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
    if (more < 2 || more < 4 * fewer || more * 32 < sample.size()) {
        return {};
    }
    return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
}

void refuse_other_formats(std::string_view bytes, const std::string& file) {
    static constexpr std::pair<std::string_view, const char*> formats[] = {
        {"PK\x03\x04", "it is a workbook or a zip archive; save the sheet as CSV"},
        {"\xd0\xcf\x11\xe0", "it is an Excel workbook; save the sheet as CSV"},
        {"\x1f\x8b", "it is compressed with gzip; unpack it first"},
        {"SQLite format 3", "it is an SQLite database; export the table as CSV"},
        {"version https://git-lfs", "it is a Git LFS pointer; fetch the file with git lfs pull"},
        {"<?xml", "it is XML; save the sheet as CSV"},
        {"<!DOCTYPE html", "it is a web page; download the raw file"},
        {"<!doctype html", "it is a web page; download the raw file"}};
    for (const auto& [start, cause] : formats) {
        if (bytes.starts_with(start)) {
            throw TableError{TableFault{.file = file, .cause = cause}};
        }
    }
}

void refuse_binary(std::string_view sample, const std::string& file) {
    const auto controls = static_cast<std::size_t>(std::ranges::count_if(sample, [](char c) {
        return static_cast<unsigned char>(c) < ' ' && !is_space(c) && c != '\x1b' && c != '\x1a';
    }));
    if (controls > 2 && controls * 25 > sample.size()) {
        throw TableError{TableFault{.file = file, .cause = "it is neither text nor a MasterMemory database"}};
    }
}

[[noreturn]] void refuse_bytes(std::string_view before, const std::string& encoding, const std::string& file) {
    const auto ends = std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
    throw TableError{TableFault{.file = file,
                                .cause = "line " + std::to_string(ends + 1) + " has bytes that are not " + encoding +
                                         "; mend them, or name the right encoding with --encoding"}};
}

} // namespace

Transcoded to_utf8(std::string_view bytes, const std::string& encoding) {
    // A suffix such as //IGNORE would lose text.
    iconv_t opened = iconv_open("UTF-8", encoding.find('/') == std::string::npos ? iconv_name(encoding).c_str() : "?");
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
        return {.known_encoding = false};
    }
    const std::unique_ptr<void, int (*)(iconv_t)> converter{opened, iconv_close};
    Transcoded result;
    // Pages that stay untouched cost nothing, and growing would copy.
    result.text.reserve(bytes.size() + bytes.size() / 2);
    char* in = const_cast<char*>(bytes.data());
    std::size_t in_left = bytes.size();
    for (bool stuck = false; !stuck && !result.complete;) {
        char buffer[16384];
        char* out = buffer;
        std::size_t out_left = sizeof buffer;
        result.complete = in_left == 0;
        stuck = iconv(opened, result.complete ? nullptr : &in, &in_left, &out, &out_left) == std::size_t(-1) &&
                errno != E2BIG;
        result.text.append(buffer, out);
    }
    return result;
}

DecodedText decode_text(std::string bytes, const std::string& wanted, const std::string& file) {
    refuse_other_formats(bytes, file);
    std::string encoding = marked_encoding(bytes);
    if (!wanted.empty() && !(loose_name(wanted) == "utf16" && encoding.starts_with("UTF-16"))) {
        bytes.erase(0, encoding == "UTF-8" ? utf8_mark.size() : 0);
        encoding = is_among(loose_name(wanted), " utf8 utf8sig utf8bom ") ? "UTF-8" : wanted;
    }
    if (encoding.empty()) {
        encoding = unmarked_utf16(std::string_view{bytes}.substr(0, sample_bytes));
    }
    const std::size_t valid = encoding.empty() || encoding == "UTF-8" ? valid_utf8_prefix(bytes) : 0;
    if (encoding.empty()) {
        refuse_binary(std::string_view{bytes}.substr(0, sample_bytes), file);
        encoding = valid == bytes.size() || is_damaged_utf8(bytes) ? "" : guess_legacy_encoding(bytes);
        encoding = encoding.empty() ? "UTF-8" : encoding;
    }
    if (encoding != "UTF-8") {
        Transcoded read = to_utf8(bytes, encoding);
        if (!read.known_encoding) {
            throw TableError{TableFault{.file = file,
                                        .cause = "there is no encoding " + shown_cell(encoding) +
                                                 "; --encoding takes UTF-8, UTF-16, Windows-1252, GBK, Shift-JIS and "
                                                 "the others that iconv -l lists"}};
        }
        if (!read.complete) {
            refuse_bytes(read.text, encoding, file);
        }
        bytes = std::move(read.text);
        refuse_binary(std::string_view{bytes}.substr(0, sample_bytes), file);
    } else if (valid != bytes.size()) {
        refuse_bytes(std::string_view{bytes}.substr(0, valid), encoding, file);
    }
    std::size_t marks = 0;
    while (std::string_view{bytes}.substr(marks).starts_with(utf8_mark)) {
        marks += utf8_mark.size();
    }
    bytes.erase(0, marks);
    return {std::move(bytes), encoding};
}

} // namespace oecs::detail
