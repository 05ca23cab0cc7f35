// Where agents listen. A socket's file name says whose it is, so that a game which hangs is listed like any other.

#include <oecs/remote/socket_folder.hpp>

#include <oecs/io/pack_reader.hpp>
#include <oecs/remote/running_games.hpp>
#include <oecs/schema/suggestion.hpp>
#include <oecs/schema/value_text.hpp>

#include <algorithm>
#include <atomic>
#include <charconv>

#include <fmt/core.h>

namespace oecs {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t longest_name = 64;
constexpr const char* extension = ".sock";

std::optional<fs::path> folder_named_by(const char* variable) {
    const char* value = std::getenv(variable);
    if (value == nullptr || *value == 0) {
        return std::nullopt;
    }
    std::error_code unknown;
    const fs::path folder = fs::absolute(value, unknown).lexically_normal();
    return folder.has_filename() ? folder : folder.parent_path();
}

// An agent listens in the first.
std::vector<fs::path> socket_folders() {
    if (const auto chosen = folder_named_by("OECS_SOCKET_DIR")) {
        return {*chosen};
    }
    std::vector<fs::path> folders;
    std::error_code unknown;
    if (const auto runtime = folder_named_by("XDG_RUNTIME_DIR"); runtime && fs::is_directory(*runtime, unknown)) {
        folders.push_back(*runtime / "oecs");
    }
    folders.push_back(folder_named_by("TMPDIR").value_or("/tmp") / ("oecs-" + std::to_string(detail::user_id())));
    return folders;
}

bool is_fit(std::string_view name) {
    const auto is_unfit = [](unsigned char byte) { return byte < ' ' || byte == 0x7F || byte == '/' || byte == '@'; };
    return !name.empty() && name.size() <= longest_name && detail::is_utf8(name) &&
           std::ranges::none_of(name, is_unfit);
}

std::optional<RunningGame> game_at(const fs::directory_entry& entry) {
    std::error_code unknown;
    RunningGame game{.name = {}, .id = entry.path().stem().string(), .socket = entry.path()};
    const std::size_t at = game.id.find('@');
    game.name = game.id.substr(0, at);
    if (at == std::string::npos || entry.path().extension() != extension || !entry.is_socket(unknown) ||
        std::from_chars(game.id.data() + at + 1, game.id.data() + game.id.size(), game.process).ec != std::errc{}) {
        return std::nullopt;
    }
    game.since = std::chrono::time_point_cast<std::chrono::system_clock::duration>(
        std::chrono::file_clock::to_sys(entry.last_write_time(unknown)));
    return game;
}

void list_folder(const fs::path& folder, std::vector<RunningGame>& games) {
    if (!detail::is_private_folder(folder)) {
        return;
    }
    std::error_code error;
    for (fs::directory_iterator entry{folder, error}; !error && entry != fs::directory_iterator{};
         entry.increment(error)) {
        std::optional<RunningGame> game = game_at(*entry);
        std::error_code refusal;
        if (!game) {
            continue;
        }
        if (detail::Socket::connect(game->socket, refusal) || refusal == std::errc::resource_unavailable_try_again) {
            games.push_back(std::move(*game));
        } else if (refusal == std::errc::connection_refused) {
            fs::remove(game->socket, refusal);
        }
    }
}

std::string ids_of(const std::vector<RunningGame>& games) {
    std::string text;
    for (const RunningGame& game : games) {
        text += (text.empty() ? "" : ", ") + game.id;
    }
    return text;
}

} // namespace

bool detail::is_listening(const fs::path& path) {
    std::error_code error;
    return Socket::connect(path, error) || error == std::errc::resource_unavailable_try_again;
}

detail::ListedSocket::ListedSocket(const std::string& name) {
    if (!is_fit(name)) {
        throw Error{quote(name.substr(0, 2 * longest_name)) +
                    " is no name for a game: it takes 1 to 64 bytes of UTF-8, with no /, @ or control character"};
    }
    const fs::path folder = socket_folders().front();
    make_private_folder(folder);
    std::vector<RunningGame> others;
    list_folder(folder, others);

    // It gets its name only once it listens, or it could be taken for a dead game's and cleared away.
    static std::atomic<unsigned> made;
    const std::string process = std::to_string(process_id());
    const fs::path unnamed = folder / fmt::format(".{}-{}", process, ++made);
    std::error_code error;
    fs::remove(unnamed, error);
    socket_ = Socket::listen(unnamed);
    error = std::make_error_code(std::errc::file_exists);
    for (int number = 1; error == std::errc::file_exists; ++number) {
        path_ = folder / (name + '@' + process + (number > 1 ? '-' + std::to_string(number) : "") + extension);
        fs::create_hard_link(unnamed, path_, error);
    }
    std::error_code ignored;
    fs::remove(unnamed, ignored);
    if (error) {
        throw Error{"cannot listen in " + folder.string() + ": " + error.message()};
    }
}

detail::ListedSocket::~ListedSocket() {
    std::error_code ignored;
    fs::remove(path_, ignored);
}

std::vector<RunningGame> running_games() {
    std::vector<RunningGame> games;
    for (const fs::path& folder : socket_folders()) {
        list_folder(folder, games);
    }
    std::ranges::sort(games, {}, [](const RunningGame& game) { return std::tie(game.name, game.since, game.id); });
    return games;
}

RunningGame find_running_game(std::string_view name) {
    if (name.find('/') != std::string_view::npos) {
        const fs::path path{name};
        return {.name = path.stem().string(), .id = std::string{name}, .socket = path};
    }
    const std::vector<RunningGame> all = running_games();
    std::vector<RunningGame> found;
    std::vector<std::string_view> names;
    for (const RunningGame& game : all) {
        names.emplace_back(game.name);
        if (game.name == name || game.id == name) {
            found.push_back(game);
        }
    }
    if (found.size() > 1) {
        throw Error{
            fmt::format("{} running games are called {}; choose one of {}", found.size(), quote(name), ids_of(found))};
    }
    if (found.empty()) {
        const std::string nearest = detail::did_you_mean(name, names);
        throw Error{"no running game is called " + quote(name) +
                    (all.empty()       ? "; none has an oecs::Agent in " + socket_folders().front().string()
                     : nearest.empty() ? "; running are " + ids_of(all)
                                       : nearest)};
    }
    return found.front();
}

} // namespace oecs
