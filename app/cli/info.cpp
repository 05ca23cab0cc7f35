#include "source.hpp"

#include <oecs/history/recording_file.hpp>
#include <oecs/schema/value_text.hpp>
#include <oecs/snapshot/snapshot.hpp>

#include <iostream>

#include <fmt/core.h>

namespace oecs::cli {

namespace {

std::string size_text(double bytes) {
    constexpr const char* units[] = {"B", "KB", "MB", "GB", "TB"};
    std::size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < std::size(units); ++unit) {
        bytes /= 1000;
    }
    return bytes < 1 ? fmt::format("{:.2f} B", bytes) : fmt::format("{:.3g} {}", bytes, units[unit]);
}

void print_line(std::string_view name, const std::string& text) {
    std::cout << fmt::format("{:<11}{}\n", name, text);
}

std::string game_text(const std::string& game) {
    return game.empty() ? "(none)" : game;
}

void print_written(const HistoryUsage& usage) {
    const auto ticks = static_cast<double>(std::max<std::uint64_t>(usage.ticks, 1));
    double all = 0;
    for (const HistoryUsage::Written& written : usage.written) {
        all += static_cast<double>(written.bytes);
    }
    std::cout << (all > 0 ? "\nWritten, before compression:\n     bytes     a tick  share  type\n" : "");
    for (const auto& [name, whole] : usage.written) {
        const auto bytes = static_cast<double>(whole);
        std::cout << fmt::format("{:>10} {:>10} {:>5.0f}%  {}\n", size_text(bytes), size_text(bytes / ticks),
                                 100 * bytes / all, name);
    }
}

Status describe_recording(const std::string& file, const std::string& game) {
    const History history = read_recording(file, game).history;
    const HistoryUsage usage = history.usage(progress_of("checking " + file), true);
    const std::uint64_t last = history.tick_at(history.last());
    const auto size = static_cast<double>(std::filesystem::file_size(file));
    print_line("game", game_text(history.game()));
    print_line("ticks", fmt::format("{} to {}", usage.least_tick, usage.most_tick) +
                            (last < usage.most_tick ? fmt::format("; it went back, and ends at {}", last) : ""));
    print_line("steps", std::to_string(history.last() - history.first()));
    // The file also holds the backlog, if it was not finished, and any branches.
    print_line("size", size_text(size));
    if (usage.tick_bytes > 0) {
        print_line("a tick", size_text(usage.tick_bytes));
    }
    print_line("keyframes",
               fmt::format("{}, which take {}", usage.keyframes, size_text(static_cast<double>(usage.keyframe_bytes))));
    for (const auto& [from, to] : history.light_parts()) {
        print_line("light", fmt::format("ticks {} to {}", history.tick_at(from), history.tick_at(to)));
    }
    for (const Bookmark& bookmark : history.bookmarks()) {
        print_line("bookmark", fmt::format("tick {}: {}", history.tick_at(bookmark.moment), quote(bookmark.note)));
    }
    print_written(usage);
    return warn_of_damage(history) ? Status::Finding : Status::Success;
}

Status describe_file(const Arguments& arguments) {
    const std::string file = arguments.value("FILE");
    if (is_recording(file)) {
        return describe_recording(file, arguments.value("--game"));
    }
    const SnapshotHeader header = read_snapshot_header(file);
    print_line("game", game_text(header.game));
    print_line("tick", std::to_string(header.tick));
    print_line("size", size_text(static_cast<double>(std::filesystem::file_size(file))));
    return Status::Success;
}

} // namespace

Subcommand info_subcommand() {
    return {"info",
            "Say what a recording holds, and which types take its bytes",
            {{"FILE", "", "A recording or a snapshot"}, game_parameter()},
            R"(Exit status: 0 if all of the file can be read; 1 if a part of it is damaged.

Example:
  oecs run outpost -e "tick 100 dt=1/60" --record colony.oecsrec
  oecs info colony.oecsrec)",
            describe_file};
}

} // namespace oecs::cli
