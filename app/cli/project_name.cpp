#include "project_name.hpp"

#include <oecs/systems/game.hpp>

#include <algorithm>

namespace oecs::cli {

namespace {

/// Names that CMake or its generators keep for themselves, in any case.
constexpr std::string_view reserved =
    " all all_build clean cmakefiles debug default_target depend edit_cache general help install"
    " list_install_components makefile oecs optimized package package_source preinstall rebuild_cache run_tests test"
    " testing zero_check ";

bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

std::string lowered(std::string text) {
    std::ranges::transform(text, text.begin(), [](char c) { return is_upper(c) ? static_cast<char>(c | 0x20) : c; });
    return text;
}

/// ASCII letters and digits, with one hyphen or underscore in place of anything between them.
std::string plain_words(std::string_view text) {
    // U+00C0 to U+00FF, without their accents.
    constexpr std::string_view latin = "AAAAAAACEEEEIIIIDNOOOOO_OUUUUYTsaaaaaaaceeeeiiiidnooooo_ouuuuyty";
    constexpr std::size_t longest = 64;
    std::string words;
    char gap = 0;
    for (std::size_t at = 0; at < text.size() && words.size() < longest; ++at) {
        char c = text[at];
        if (c == '\xC3' && at + 1 < text.size()) {
            c = latin[static_cast<unsigned char>(text[++at]) % latin.size()];
        }
        if (!is_lower(c) && !is_upper(c) && !is_digit(c)) {
            gap = c == '-' ? '-' : '_';
            continue;
        }
        if (gap != 0 && !words.empty()) {
            words += gap;
        }
        words += c;
        gap = 0;
    }
    return words;
}

bool is_taken(const std::string& name) {
    const std::string lower = lowered(name);
    return reserved.find(' ' + lower + ' ') != std::string_view::npos || lower.starts_with("cmake_") ||
           lower.starts_with("oecs_") || find_game(name).has_value();
}

} // namespace

ProjectName project_name(std::string_view folder) {
    std::string game = plain_words(folder);
    if (std::ranges::none_of(game, is_lower)) {
        // CMake's keywords are in capitals.
        game = game.empty() ? "game" : lowered(game);
    }
    while (is_taken(game)) {
        game.insert(0, "my_");
    }

    // With "game" at one end it is no keyword, macro or function of the C library, as `class`, `linux` and `time` are.
    std::string scope = lowered(game);
    std::ranges::replace(scope, '-', '_');
    if (is_digit(scope.front())) {
        scope.insert(0, "game_");
    } else if (!scope.ends_with("game")) {
        scope += "_game";
    }
    return {game, scope};
}

} // namespace oecs::cli
