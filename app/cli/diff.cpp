#include "source.hpp"

#include <oecs/core/foreign.hpp>
#include <oecs/history/divergence.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/snapshot/snapshot.hpp>

#include <iostream>

namespace oecs::cli {

namespace {

Status diff_recordings(const std::string& a, const std::string& b, const std::string& game) {
    const History first = read_recording(a, game).history;
    const History second = read_recording(b, game).history;
    const std::optional<Divergence> divergence = first_divergence(first, second, {}, progress_of("comparing"));
    if (divergence) {
        std::cout << to_string(*divergence) << '\n';
    }
    return divergence ? Status::Finding : Status::Success;
}

// Neither goes through its game, which would migrate away the differences between two versions.
void read_snapshot(World& world, const std::string& file) {
    load(world, file, {.progress = progress_of("reading " + file)});
    detail::number_entities_as(world);
}

Status diff_files(const Arguments& arguments) {
    const std::string a = arguments.value("A");
    const std::string b = arguments.value("B");
    const bool a_is_recording = is_recording(a);
    if (a_is_recording && is_recording(b)) {
        return diff_recordings(a, b, arguments.value("--game"));
    }
    World first;
    if (a_is_recording || is_recording(b)) {
        const auto& [recording, other] = a_is_recording ? std::tie(a, b) : std::tie(b, a);
        read_snapshot(first, other);
        throw Error{recording + " is a recording and " + other +
                    " is a snapshot; to compare its last moment, save that with oecs run --save"};
    }
    World second;
    read_snapshot(first, a);
    read_snapshot(second, b);
    Status status = Status::Success;
    const auto print = [&](const Difference& difference) {
        status = Status::Finding;
        return static_cast<bool>(std::cout << to_string(difference) << '\n');
    };
    visit_differences(first, second, print, {}, progress_of("comparing"));
    return status;
}

} // namespace

Subcommand diff_subcommand() {
    return {"diff",
            "List every difference of two snapshots, or find the first of two recordings",
            {{"A", "", "A snapshot or a recording"}, {"B", "", "Another of the same kind"}, game_parameter()},
            R"(Exit status: 0 if they are the same; 1 if they differ, or if part of a recording could not be compared.

Example, which checks that a game is deterministic:
  oecs run blackjack -e "PlaceBet amount=10" -e "tick 5" --record a.oecsrec
  oecs run blackjack -e "PlaceBet amount=10" -e "tick 5" --record b.oecsrec
  oecs diff a.oecsrec b.oecsrec)",
            diff_files};
}

} // namespace oecs::cli
