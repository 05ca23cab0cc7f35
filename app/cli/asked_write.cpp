#include "asked_write.hpp"

#include "load_scripts.hpp"
#include "recorded_part.hpp"

#include <fmt/core.h>

namespace oecs::cli {

namespace {

constexpr const char* asked_part = "Type.field";

std::unique_ptr<Session> open_scripts(const Arguments& arguments, const History& history) {
    if (!arguments.has("--scripts")) {
        return nullptr;
    }
    auto session = Session::open(
        {.name = arguments.find("--game").value_or(history.game()), .game = history.game(), .record = false});
    load_scripts(*session, arguments.value("--scripts"));
    return session;
}

} // namespace

TracedRecording::TracedRecording(const Arguments& arguments)
    : history_(read_recording(arguments.value("RECORDING"), arguments.value("--game")).history),
      scripted_(open_scripts(arguments, history_)),
      why_(history_, scripted_ ? game_code_of(*scripted_) : GameCode{history_.game(), arguments.value("--game")}) {}

Moment TracedRecording::end_of_tick(const Arguments& arguments) const {
    if (!arguments.has("--tick")) {
        return history_.last();
    }
    const std::uint64_t tick = count_argument(arguments, "--tick", 0, 0, ~std::uint64_t{0});
    if (const std::optional<Moment> end = history_.end_of_tick(tick)) {
        return *end;
    }
    // A recording that a crash has ended breaks off in its last tick.
    const bool is_cut_off = !history_.next_system_at(history_.last()).empty();
    const std::uint64_t last = history_.tick_at(history_.last()) + (is_cut_off ? 1 : 0);
    if (tick != last) {
        throw Error{fmt::format("--tick: the recording has no tick {}; it runs from tick {} to tick {}", tick,
                                history_.tick_at(history_.first()), last)};
    }
    return history_.last();
}

Cause TracedRecording::asked_write(const Arguments& arguments) const {
    const Moment before = end_of_tick(arguments);
    const std::string named = arguments.value("ENTITY");
    Entity entity = parse_argument("ENTITY", [&] { return find_entity(history_, named); });
    if (const Entity then = history_.entity_at(before, entity.id()); then && named.find(':') == std::string::npos) {
        entity = then;
    }
    const Part part = arguments.has(asked_part)
                          ? parse_argument(asked_part, [&] { return find_part(history_, arguments.value(asked_part)); })
                          : Part{};
    const std::string field = part.paths.empty() ? "" : part.paths.begin()->second.text();
    Cause write = why_.last_write(entity, part.type, field, before);
    if (const auto writer = arguments.find("--writer")) {
        while (write.step && write.writer != *writer && !write.before.empty()) {
            write = why_.last_write(entity, part.type, field, *write.step);
        }
        if (!write.step || write.writer != *writer) {
            throw Error{
                fmt::format("--writer: {} has made no such write by then; oecs history lists those that were made",
                            quote(*writer))};
        }
    }
    return write;
}

std::vector<Parameter> write_parameters(const std::vector<Parameter>& others) {
    std::vector<Parameter> all{
        {"RECORDING", "", "A recording"},
        {"ENTITY", "", "Such as 42:v3 or singleton; 42 is the last to have had that id by then"},
        {.name = asked_part,
         .help = "The field or component; without one, the entity's creation or destruction",
         .optional = true},
        {"--tick", "N", "Take the last write up to the end of this tick, and not of the recording"},
        {"--writer", "NAME", "Take the last write by this system, command or subscriber"},
        {"--game", "GAME", "The game's code: a name, or a module's path"},
        {"--scripts", "DIR", "The scripts that ran, if they differ from those that the game was built with"}};
    all.insert(all.end(), others.begin(), others.end());
    return all;
}

std::uint64_t count_argument(const Arguments& arguments, const std::string& option, std::uint64_t otherwise,
                             std::uint64_t least, std::uint64_t most) {
    std::uint64_t count = otherwise;
    if (const auto text = arguments.find(option)) {
        parse_argument(option, [&] { parse_value(ValueRef::of(count), *text); });
    }
    if (count < least || count > most) {
        throw Error{fmt::format("{} must be from {} to {}", option, least, most)};
    }
    return count;
}

} // namespace oecs::cli
