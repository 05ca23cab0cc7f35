#include <oecs/debug/console_file.hpp>

#include <oecs/io/file.hpp>
#include <oecs/schema/text_scanner.hpp>

#include <algorithm>
#include <fstream>

namespace oecs::detail {

namespace {

using namespace std::string_view_literals;

constexpr std::size_t largest_file = std::size_t{256} << 20U;
constexpr std::size_t most_lines = 10'000'000;

struct WideEncoding {
    std::size_t width;
    bool big_endian;

    [[nodiscard]] char32_t unit(std::string_view bytes, std::size_t at) const {
        char32_t code = 0;
        for (std::size_t i = 0; i < width; ++i) {
            code = code << 8U | static_cast<unsigned char>(bytes[at + (big_endian ? i : width - 1 - i)]);
        }
        return code;
    }

    // With no byte order mark, go by the first character: lines start with ASCII.
    [[nodiscard]] bool starts(std::string_view bytes) const {
        const char32_t first = bytes.size() < width ? 0 : unit(bytes, 0);
        return first == 0xFEFF || (first > 0 && first < 0x80);
    }

    [[nodiscard]] std::string to_utf8(std::string_view bytes) const {
        const Error broken{"it is not text: it starts like UTF-" + std::to_string(width * 8) +
                           ", and is cut or broken"};
        if (bytes.size() % width != 0) {
            throw Error{broken};
        }
        std::string text;
        for (std::size_t at = 0; at < bytes.size(); at += width) {
            char32_t code = unit(bytes, at);
            if (code >> 10U == 0x36 && at + width < bytes.size() && unit(bytes, at + width) >> 10U == 0x37) {
                at += width;
                code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(bytes, at) & 0x3FFU);
            }
            if (code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) {
                throw Error{broken};
            }
            append_utf8(text, code);
        }
        return text;
    }
};

std::string decoded(std::string bytes) {
    for (const WideEncoding encoding : {WideEncoding{4, false}, {4, true}, {2, false}, {2, true}}) {
        if (encoding.starts(bytes)) {
            return encoding.to_utf8(bytes);
        }
    }
    return bytes;
}

std::vector<std::string> split_lines(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) {
        throw Error{"it is not text: it holds a zero byte"};
    }
    // DOS ends a file with Ctrl+Z.
    text.remove_suffix(text.ends_with('\x1A') ? 1 : 0);
    std::vector<std::string> lines;
    while (!text.empty()) {
        if (lines.size() == most_lines) {
            throw Error{"it has more lines than the limit of 10,000,000"};
        }
        // Files that were joined have a byte order mark at the start of each.
        while (text.starts_with("\xEF\xBB\xBF")) {
            text.remove_prefix(3);
        }
        const auto end = static_cast<std::size_t>(
            std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }) - text.begin());
        lines.emplace_back(text.substr(0, end));
        text.remove_prefix(end);
        for (const std::string_view ending : {"\r\r\n"sv, "\r\n"sv, "\r"sv, "\n"sv}) {
            if (text.starts_with(ending)) {
                text.remove_prefix(ending.size());
                break;
            }
        }
    }
    return lines;
}

template <class Open> std::vector<std::string> read_lines(const std::string& name, Open open) {
    try {
        auto&& in = open();
        std::string bytes;
        append_from(in, largest_file + 1, bytes);
        if (bytes.size() > largest_file) {
            throw Error{"it is larger than the limit of 256 MiB"};
        }
        return split_lines(decoded(std::move(bytes)));
    } catch (const Error& error) {
        throw Error{"cannot read " + name + ": " + error.what()};
    }
}

} // namespace

std::vector<std::string> read_console_file(const std::filesystem::path& path) {
    return read_lines(path_text(path), [&] { return open_file(path); });
}

std::vector<std::string> read_console_file(std::istream& in, const std::string& name) {
    return read_lines(name, [&]() -> std::istream& { return in; });
}

} // namespace oecs::detail
