// An input is a whole file, or the parts of one without their sizes and checksums. For version 1 those are the bodies
// of its records. For version 2 they are its types, and for each block an array of its head, outlines and details.
#include <fuzz/game.hpp>
#include <support/old_recording.hpp>

#include <oecs/debug/breakpoints.hpp>
#include <oecs/debug/history_search.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/history/rows/bytes.hpp>
#include <oecs/history/store/step_store.hpp>

#include <algorithm>

namespace fuzz {

namespace {

using oecs::History;
using oecs::Moment;
using oecs::detail::recording_magic;

constexpr std::size_t most_looked_at = 8;

bool is_block(std::string_view part) {
    return part.starts_with('\x93');
}

void append_block(std::string& file, std::string_view part) {
    const oecs::detail::PackDocument document{part};
    const auto piece = [&](std::size_t index) { return document.root().item(index).as_bytes(); };
    auto head = oecs::detail::ByteReader{piece(0)}.read<oecs::detail::BlockHead>();
    head.outlines = {piece(1).size(), piece(1).size(), oecs::detail::checksum(piece(1))};
    head.details = {piece(2).size(), piece(2).size(), oecs::detail::checksum(piece(2))};
    append_block_record(file, head);
    (file += piece(1)) += piece(2);
}

std::string sealed(std::string_view input) {
    if (input.starts_with(recording_magic)) {
        return std::string{input};
    }
    const auto parts = values_of(input);
    if (std::ranges::none_of(parts, is_block)) {
        return support::old_recording(parts);
    }
    std::string file = oecs::detail::recording_header();
    for (const std::string_view part : parts) {
        if (!is_block(part) || !succeeds([&] { append_block(file, part); })) {
            oecs::detail::append_record(file, part);
        }
    }
    return file;
}

std::string parts_of(const History& history) {
    oecs::detail::StepStore& steps = history.store();
    steps.close_block();
    std::string parts;
    {
        oecs::detail::MapWriter map{parts};
        write_types_and_names(parts, map, *steps.types, 1, 1);
    }
    for (const auto& block : steps.blocks()) {
        const oecs::detail::Outlines outlines = block->read_outlines();
        std::string encoded;
        outlines.encode(encoded);
        oecs::detail::PackWriter{parts}
            .array(3)
            .binary(oecs::detail::bytes_of(block->stored_head()))
            .binary(encoded)
            .binary(block->is_light() ? "" : block->read_details(outlines).bytes);
    }
    return parts;
}

std::string old_parts_of(const History& history) {
    std::vector<oecs::Step> steps{history.image(0).keyframe()};
    for (Moment number = 0; number < history.last(); ++number) {
        steps.push_back(history.step(number));
    }
    std::string parts;
    for (const std::string& body : support::old_bodies(*history.recorded_types(), steps)) {
        parts += body;
    }
    return parts;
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
        if (!succeeds([&] { read_step(*history, number); })) {
            break;
        }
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
    const auto played = [&](std::uint64_t animals, const std::vector<std::size_t>& play) {
        const auto session = open_game(animals);
        std::ranges::for_each(play, [&](std::size_t action) { actions()[action](*session); });
        oecs::save_recording(session->history(), file);
        return oecs::open_recording(file).history;
    };
    Inputs inputs{parts_of(played(many_animals, {0, 0, 5})), old_parts_of(played(few_animals, {0, 0}))};
    for (const auto& play : plays()) {
        inputs.push_back(parts_of(played(few_animals, play)));
    }
    inputs.push_back(read_file(file));
    {
        const auto session = open_game(few_animals);
        session->record_to(file, true);
        session->tick(0.5F);
        session->tick(0.5F);
    }
    inputs.push_back(parts_of(oecs::open_recording(file).history));
    return inputs;
}

} // namespace

const Reader recording_reader{"recording", read, seeds, true};

} // namespace fuzz
