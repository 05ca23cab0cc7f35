#include <oecs/host/game_modules.hpp>

#include <oecs/host/installation.hpp>
#include <oecs/host/modules/game_start.hpp>
#include <oecs/schema/suggestion.hpp>
#include <oecs/schema/value_text.hpp>

#include <algorithm>
#include <cstdlib>
#include <set>

namespace oecs {

namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = "lib";
constexpr std::string_view suffix = ".so";

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

bool is_plain_name(std::string_view name) {
    return !name.empty() && name.find_first_of(std::string_view{"/\\\0", 3}) == std::string_view::npos;
}

std::set<std::string> installed_names() {
    std::set<std::string> names;
    for (const fs::path& folder : game_folders()) {
        std::error_code unreadable;
        for (fs::directory_iterator entry{folder, unreadable}, end; entry != end; entry.increment(unreadable)) {
            if (const std::string stem = entry->path().stem().string(); entry->path().extension() == suffix) {
                names.insert(stem.substr(stem.starts_with(prefix) ? prefix.size() : 0));
            }
        }
    }
    return names;
}

std::string listed(const std::vector<GameInfo>& games) {
    std::string text;
    for (const GameInfo& game : games) {
        text += (text.empty() ? "" : &game == &games.back() ? " and " : ", ") + quote(game.name());
    }
    return text;
}

/// How a user has named a module.
enum class Named : std::uint8_t { AsSource, AsGame };

// With `or_only`, a module that has one game gives that, whatever it is called.
FoundGame load_from(const fs::path& file, std::string_view name, bool or_only, Named how = Named::AsSource) {
    const std::shared_ptr<const Library> library = Library::load(file);
    const std::vector<GameInfo> games = library->games();
    const auto named = std::ranges::find(games, name, &GameInfo::name);
    if (named != games.end() || (or_only && games.size() == 1)) {
        return {named != games.end() ? *named : games.front(), fs::absolute(file)};
    }
    const std::string failure = "load " + library->name() + ": ";
    if (games.empty()) {
        throw Error{failure + "it was built with oecs, but is not a game: it names no class with OECS_GAME"};
    }
    const std::string remedy = how == Named::AsGame
                                   ? "as in --game " + library->name() + ':' + std::string{games.front().name()}
                                   : "with --game";
    throw Error{failure + (games.size() == 1 ? "its game is " : "its games are ") + listed(games) +
                (name.empty() ? "; choose one " + remedy : ", not " + quote(name))};
}

} // namespace

std::vector<fs::path> game_folders() {
    std::vector<fs::path> folders;
    const std::string listed = environment("OECS_GAME_PATH");
    for (std::size_t start = 0, end = 0; start < listed.size(); start = end + 1) {
        end = std::min(listed.find(':', start), listed.size());
        folders.emplace_back(listed.substr(start, end - start));
    }
    folders.push_back(fs::path{environment("HOME")} / ".local/lib/oecs/games");
    folders.push_back(installation().games);
    // Otherwise a snapshot could have code loaded from beside itself.
    std::erase_if(folders, [](const fs::path& folder) { return !folder.is_absolute(); });
    return folders;
}

std::optional<FoundGame> find_available_game(std::string_view name) {
    if (const std::optional<GameInfo> linked = find_game(name)) {
        return FoundGame{*linked, {}};
    }
    for (const fs::path& folder : is_plain_name(name) ? game_folders() : std::vector<fs::path>{}) {
        for (const std::string_view start : {prefix, std::string_view{}}) {
            const fs::path file = folder / std::string{start}.append(name).append(suffix);
            if (std::error_code unreadable; fs::is_regular_file(file, unreadable)) {
                return load_from(file, name, false);
            }
        }
    }
    return std::nullopt;
}

std::vector<FoundGame> available_games(std::vector<std::string>* refused) {
    std::set<std::string> names = installed_names();
    for (const GameInfo& game : games()) {
        names.emplace(game.name());
    }
    std::vector<FoundGame> found;
    for (const std::string& name : names) {
        try {
            if (std::optional<FoundGame> game = find_available_game(name)) {
                // Whoever lists games asks them this, and one that fails must not take the list with it.
                const GameInfo& info = game->info;
                detail::run_starting(info, nullptr, [&] { (void)(info.title() + info.description()); });
                found.push_back(std::move(*game));
            }
        } catch (const Error& error) {
            if (refused != nullptr) {
                refused->emplace_back(error.what());
            }
        }
    }
    return found;
}

bool detail::is_module_name(const fs::path& file) {
    std::string name = file.filename().string();
    name.erase(name.find_last_not_of(".0123456789") + 1);
    return name.ends_with(suffix);
}

FoundGame load_game_module(const fs::path& file, std::string_view name) {
    return load_from(file, name, name.empty());
}

FoundGame detail::choose_game(const std::string& name_or_path, std::string_view preferred) {
    if (std::optional<FoundGame> game = find_available_game(name_or_path)) {
        return std::move(*game);
    }
    if (const std::size_t colon = name_or_path.rfind(':');
        colon != std::string::npos && !is_module_name(name_or_path) && is_module_name(name_or_path.substr(0, colon))) {
        return load_from(name_or_path.substr(0, colon), name_or_path.substr(colon + 1), false, Named::AsGame);
    }
    if (is_plain_name(name_or_path) && !is_module_name(name_or_path) && !Library::is_binary(name_or_path)) {
        throw Error{"there is no game " + quote(name_or_path) + detail::suggest_game(name_or_path)};
    }
    return load_from(name_or_path, preferred, true, Named::AsGame);
}

std::string detail::suggest_game(std::string_view name) {
    const std::set<std::string> installed = installed_names();
    std::vector<std::string_view> known{installed.begin(), installed.end()};
    for (const GameInfo& game : games()) {
        known.push_back(game.name());
    }
    return did_you_mean(name, known);
}

} // namespace oecs
