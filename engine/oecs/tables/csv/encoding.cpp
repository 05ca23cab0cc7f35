#include <oecs/tables/csv/encoding.hpp>

#include <oecs/tables/detail/cell_text.hpp>
#include <oecs/types/error.hpp>

#include <algorithm>
#include <cerrno>
#include <functional>
#include <memory>
#include <numeric>

#include <iconv.h>

namespace oecs::detail {

DecodedText decode_text(std::string bytes, const std::string& wanted) {
    using namespace std::string_view_literals;
    static constexpr std::pair<std::string_view, const char*> marks[] = {{"\xef\xbb\xbf", "UTF-8"},
                                                                         {"\xff\xfe\0\0"sv, "UTF-32LE"},
                                                                         {"\0\0\xfe\xff"sv, "UTF-32BE"},
                                                                         {"\xff\xfe", "UTF-16LE"},
                                                                         {"\xfe\xff", "UTF-16BE"}};
    const auto* mark = std::ranges::find_if(marks, [&](const auto& known) { return bytes.starts_with(known.first); });
    DecodedText decoded{.marked = mark != std::end(marks)};
    decoded.encoding = decoded.marked ? mark->second : (wanted.empty() ? "UTF-8" : wanted);

    // ASCII is UTF-8 as it stands, and copying it would make a large import a sixth slower.
    if (decoded.encoding == "UTF-8" && (std::reduce(bytes.begin(), bytes.end(), 0, std::bit_or{}) & 0x80) == 0) {
        decoded.text = std::move(bytes);
        return decoded;
    }

    // iconv's own Shift-JIS turns each backslash into a yen sign, and a suffix such as //IGNORE would lose text.
    const std::string loose = loose_name(decoded.encoding);
    const std::string name =
        is_among(loose, " shiftjis sjis ") ? "CP932" : (loose == "ansi" ? "CP1252" : decoded.encoding);
    iconv_t opened = name.find('/') == std::string::npos ? iconv_open("UTF-8", name.c_str()) : nullptr;
    if (opened == nullptr || reinterpret_cast<std::intptr_t>(opened) == -1) {
        throw Error{"there is no encoding " + shown_cell(name) + "; --encoding takes those that iconv -l lists"};
    }
    const std::unique_ptr<void, int (*)(iconv_t)> converter{opened, iconv_close};

    // Pages that stay untouched cost nothing, and growing would copy.
    decoded.text.reserve(bytes.size() + bytes.size() / 2);
    const std::size_t start = decoded.marked ? mark->first.size() : 0;
    char* in = bytes.data() + start;
    std::size_t in_left = bytes.size() - start;
    for (bool flushed = false; !flushed;) {
        char buffer[65536];
        char* out = buffer;
        std::size_t out_left = sizeof buffer;
        flushed = in_left == 0;
        const bool stuck =
            iconv(opened, flushed ? nullptr : &in, &in_left, &out, &out_left) == std::size_t(-1) && errno != E2BIG;
        decoded.text.append(buffer, out);
        if (stuck) {
            // The rest is still read, so that the import dialog has a table to show beside the fault.
            decoded.flaw = std::min(decoded.flaw, decoded.text.size());
            decoded.text += replacement_character;
            ++in;
            in_left -= in_left > 0 ? 1 : 0;
        }
    }
    return decoded;
}

} // namespace oecs::detail
