// An input is the bodies of a recording's records, or else a whole file.
#include <fuzz/game.hpp>

#include <oecs/debug/breakpoints.hpp>
#include <oecs/debug/history_search.hpp>
#include <oecs/history/format/step_codec.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>

#include <algorithm>

namespace fuzz {

namespace {

using oecs::History;
using oecs::Moment;
using oecs::detail::recording_magic;

constexpr std::size_t most_looked_at = 8;

void append_number(std::string& bytes, std::uint64_t number) {
    bytes += '\xCF';
    for (unsigned shift = 64; shift > 0;) {
        bytes += static_cast<char>(number >> (shift -= 8));
    }
}

std::string sealed(std::string_view input) {
    if (input.starts_with(recording_magic)) {
        return std::string{input};
    }
    std::string bytes = std::string{recording_magic} + static_cast<char>(oecs::detail::recording_version);
    std::uint64_t position = 0;
    for (const std::string_view body : values_of(input)) {
        append_number(bytes += '\x93', body.size());
        append_number(bytes, oecs::detail::record_checksum(body, position++));
        bytes += body;
    }
    return bytes;
}

std::string bodies_of(std::string_view file) {
    std::string bodies;
    for (const std::string_view record : values_of(file.substr(recording_magic.size() + 1))) {
        bodies += record.substr(oecs::detail::record_head_bytes);
    }
    return bodies;
}

void read_step(const History& history, Moment number) {
    (void)(history.previous_stop(number) + history.next_stop(number) + history.rest_from(number));
    (void)history.end_of_tick(history.tick_at(history.next_tick(number)));
    const oecs::Step& step = history.step(number);
    (void)writer_text(step);
    for (std::size_t group = 0; group < std::min(step.writes.size(), most_looked_at); ++group) {
        succeeds([&] {
            const oecs::Write write = history.write(number, group, step.writes[group].count / 2);
            (void)history.index_of(number, group, write.entity.id());
            (void)history.ids(number, group);
        });
    }
}

void travel(oecs::Session& session) {
    const History& history = session.history();
    const Moment stride = (history.last() - history.first()) / 3 + 1;
    for (Moment moment = history.first(); moment < history.last(); moment += stride) {
        if (succeeds([&] { session.go_to(moment); })) {
            look_at(session.world());
        }
    }
    succeeds([&] { oecs::HistorySearch{session, "nan", history.last()}.run(); });
    if (succeeds([&] { session.tick(0.5F); })) {
        require_round_trip(session.world());
    }
}

bool read(std::string_view input) {
    const std::filesystem::path file = scratch_folder() / "input.oecsrec";
    write_file(file, sealed(input));
    std::optional<History> history;
    if (!succeeds([&] { history = oecs::open_recording(file).history; })) {
        return false;
    }
    for (Moment number = history->first(); number < history->last(); ++number) {
        read_step(*history, number);
    }
    for (const std::uint32_t id : {1, 2, 3}) {
        succeeds([&] { (void)history->writes_to(history->entity_at(history->last(), id)); });
    }
    oecs::GameInstance game{oecs::game_named(game_name)};
    succeeds([&] { (void)oecs::replay(*history, game); });

    std::unique_ptr<oecs::Session> session;
    if (!succeeds([&] { session = oecs::Session::open({.name = file, .game = game_name}); })) {
        return false;
    }
    travel(*session);
    return true;
}

Inputs seeds() {
    const std::filesystem::path file = scratch_folder() / "seed.oecsrec";
    const auto record = [&](std::uint64_t animals, const std::vector<std::size_t>& play) {
        const auto session = open_game(animals);
        std::ranges::for_each(play, [&](std::size_t action) { actions()[action](*session); });
        oecs::save_recording(session->history(), file);
        return read_file(file);
    };
    Inputs inputs{record(few_animals, plays()[0]), bodies_of(record(many_animals, {0, 0, 5}))};
    for (const auto& play : plays()) {
        inputs.push_back(bodies_of(record(few_animals, play)));
    }
    return inputs;
}

} // namespace

const Reader recording_reader{"recording", read, seeds, true};

} // namespace fuzz
