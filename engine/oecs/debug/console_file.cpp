#include <oecs/debug/console_file.hpp>

#include <oecs/io/file.hpp>
#include <oecs/tables/csv/encoding.hpp>
#include <oecs/types/error.hpp>

#include <algorithm>
#include <fstream>

namespace oecs::detail {

namespace {

using namespace std::string_view_literals;

constexpr std::size_t largest_file = std::size_t{256} << 20U;
constexpr std::size_t most_lines = 10'000'000;

std::vector<std::string> split_lines(std::string_view text) {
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
        const DecodedText decoded = decode_text(std::move(bytes), "");
        if (decoded.text.find('\0') != std::string::npos) {
            throw Error{"it holds a zero byte; if it is UTF-16 or UTF-32 without a byte-order mark, save it as UTF-8"};
        }
        if (decoded.flaw != std::string::npos) {
            const std::size_t line = split_lines(std::string_view{decoded.text}.substr(0, decoded.flaw + 1)).size();
            throw Error{"line " + std::to_string(line) + " is not " + decoded.encoding + "; save the file as UTF-8"};
        }
        return split_lines(decoded.text);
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
