// The compiled half of internal/std_fields.hpp and internal/std_values.hpp.

#include <oecs/schema/bytes.hpp>
#include <oecs/schema/compare.hpp>

#include <algorithm>
#include <charconv>
#include <sstream>

namespace oecs::detail {

void assign_described(const Type& type, void* to, const void* from) {
    ValueRef{type, to}.assign({type, from});
}

void sort_values(const Type& type, const Proxy& proxy, std::vector<const void*>& values) {
    std::vector<std::pair<ValueView, const void*>> viewed;
    viewed.reserve(values.size());
    for (const void* value : values) {
        viewed.emplace_back(ValueView{}.part(type, proxy, value), value);
    }
    std::ranges::sort(viewed, [](const auto& a, const auto& b) { return compare(a.first, b.first) < 0; });
    std::ranges::transform(viewed, values.begin(), [](const auto& each) { return each.second; });
}

std::string engine_text(void (*write)(std::ostream&, const void*), const void* engine) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    write(out, engine);
    return std::move(out).str();
}

std::string words_text(const void* bytes, std::size_t size) {
    constexpr std::size_t longest_word = 21;
    std::string text(size / sizeof(std::uint64_t) * longest_word, ' ');
    char* next = text.data();
    for (std::size_t at = 0; at + sizeof(std::uint64_t) <= size; at += sizeof(std::uint64_t)) {
        const auto word = value_at<std::uint64_t>(static_cast<const char*>(bytes) + at);
        next = std::to_chars(next, next + longest_word, word).ptr + 1;
    }
    text.erase(text.find_last_not_of(' ', static_cast<std::size_t>(next - text.data()) - 1) + 1);
    return text;
}

void read_engine(const std::string& text, EngineLimits limits, void (*read)(std::istream&, void*), void* engine) {
    std::istringstream in{text};
    in.imbue(std::locale::classic());
    read(in, engine);
    bool is_state = !in.fail() && (in.eof() || (in >> std::ws).eof());
    if (limits.lag > 0 || limits.least > 0 || limits.greatest < UINT64_MAX) {
        in.clear();
        in.seekg(0);
        std::uint64_t number = 0;
        for (std::size_t index = 0; in >> number; ++index) {
            const bool is_index = limits.lag > 0 && index == limits.lag + 1;
            is_state = is_state && number >= limits.least && number <= (is_index ? limits.lag - 1 : limits.greatest);
        }
    }
    if (!is_state) {
        throw Error{"the text is not a state of this random engine"};
    }
}

} // namespace oecs::detail
