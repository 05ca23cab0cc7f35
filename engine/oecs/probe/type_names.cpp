#include <oecs/probe/detail/type_names.hpp>

#include <oecs/probe/debug_info.hpp>

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

namespace oecs::detail {

namespace {

// Splits at each separator that is outside all brackets.
std::vector<std::string_view> split_outside(std::string_view text, std::string_view separator) {
    std::vector<std::string_view> pieces;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (depth == 0 && text.substr(at).starts_with(separator)) {
            pieces.push_back(text.substr(start, at - start));
            start = at + separator.size();
        }
        depth += std::string_view{"<({["}.find(text[at]) != std::string_view::npos ? 1 : 0;
        depth -= std::string_view{">)}]"}.find(text[at]) != std::string_view::npos ? 1 : 0;
    }
    pieces.push_back(text.substr(start));
    return pieces;
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

bool is_same_argument(std::string_view pretty, std::string_view full) {
    const auto digits = [](std::string_view number) { return number.substr(0, number.find_first_of("uUlL")); };
    if (!pretty.empty() && std::isdigit(static_cast<unsigned char>(pretty[0])) != 0) {
        return digits(pretty) == digits(full);
    }
    // An enumerator may be spelled by its name in one, and as a cast number in the other.
    const bool is_cast = full.starts_with('(') && std::isdigit(static_cast<unsigned char>(full.back())) != 0;
    return is_cast || names_same_type(pretty, full);
}

bool is_same_part(std::string_view pretty, std::string_view full) {
    const auto arguments = [](std::string_view part) {
        const std::size_t open = part.find('<');
        const std::size_t close = part.rfind('>');
        const bool has_some = open != std::string_view::npos && close != std::string_view::npos && open + 1 < close;
        return has_some ? split_outside(part.substr(open + 1, close - open - 1), ",") : std::vector<std::string_view>{};
    };
    const std::vector<std::string_view> given = arguments(pretty);
    const std::vector<std::string_view> all = arguments(full);
    return pretty.substr(0, pretty.find('<')) == full.substr(0, full.find('<')) && given.size() <= all.size() &&
           std::equal(given.begin(), given.end(), all.begin(),
                      [](auto one, auto other) { return is_same_argument(trimmed(one), trimmed(other)); });
}

} // namespace

std::vector<std::string> name_parts(std::string_view name) {
    std::vector<std::string> parts;
    for (const std::string_view part : split_outside(trimmed(name), "::")) {
        if (part == "{anonymous}" || part == "(anonymous namespace)" || part == "__cxx11") {
            continue;
        }
        if (split_outside(part, "(").size() > 1 || part.starts_with("<lambda")) {
            parts.clear();
        } else {
            parts.emplace_back(part);
        }
    }
    return parts;
}

bool names_same_type(std::string_view pretty, std::string_view full) {
    return pretty == full || std::ranges::equal(name_parts(pretty), name_parts(full), is_same_part);
}

std::string plain_type_name(std::string_view pretty) {
    const std::vector<std::string> parts = name_parts(pretty);
    return parts.empty() ? std::string{pretty} : fmt::format("{}", fmt::join(parts, "::"));
}

std::string bare_function_name(std::string_view signature) {

    std::string name;
    for (std::string_view part : split_outside(signature, "::")) {
        if (part.ends_with("(anonymous namespace)")) {
            name = part.starts_with('(') ? name : "";
            continue;
        }
        if (!part.starts_with("operator")) {
            // A space ends the result's type, with which the name of a template begins.
            const std::vector<std::string_view> words = split_outside(split_outside(part, "(")[0], " ");
            name = words.size() > 1 ? "" : name;
            part = words.back().substr(0, words.back().find("[abi:"));
        }
        name.append(name.empty() ? "" : "::").append(part);
    }
    return name;
}

} // namespace oecs::detail
