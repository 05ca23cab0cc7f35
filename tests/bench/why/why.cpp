// How long does one level of an answer take? The peer is the same step run again once, untraced.

#include <bench/measure.hpp>

#include <oecs/control/text_query.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/console.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/why/why.hpp>

namespace {

constexpr int rounds = 3;

std::unique_ptr<oecs::Session> play(const char* game, const std::vector<std::string>& lines) {
    auto session = oecs::Session::open({.name = game});
    oecs::Console console{*session};
    for (const std::string& line : lines) {
        console.run(line);
    }
    return session;
}

/// The last match, because a write late in a loop has the most reads before it.
oecs::Entity last_match(const oecs::Session& session, const char* query) {
    const std::vector<oecs::Entity> matches = oecs::TextQuery{session.world(), query}.entities();
    bench::check(!matches.empty(), query);
    return matches.back();
}

/// A level is a write with its inputs, and the line of code of each of those.
void time_level(const oecs::Session& session, const char* query, const std::string& type, const char* field,
                bench::Goal goal) {
    const oecs::Why why{session.history(), oecs::game_code_of(session)};
    const oecs::Cause write = why.last_write(last_match(session, query), type, field, session.history().last());
    oecs::WhyAnswer answer;
    const std::vector<double> seconds =
        bench::interleave(rounds, {bench::timed([&] {
                                       answer = why.explain(write);
                                       (void)why.explain(answer.inputs, oecs::Why::Reach::Place);
                                   }),
                                   bench::timed([&] { (void)why.repeat(write.step.value(), 1); })});
    bench::check(answer.obstacle == oecs::TraceObstacle::None && answer.place() != nullptr && !answer.inputs.empty(),
                 field);
    bench::report(write.subject() + " by " + write.writer + ", " + std::to_string(answer.inputs.size()) + " inputs" +
                      (answer.is_complete ? "" : ", cut short"),
                  bench::figure(seconds[0] * 1e3, " ms"), bench::figure(seconds[1] * 1e3, " ms"), seconds[0], " s",
                  goal);
}

void time_trail() {
    const auto session = play("outpost", {"set singleton Bugs.spreading_nan=true", "tick 600"});
    const oecs::Why why{session->history(), oecs::game_code_of(*session)};
    const oecs::Problem& latest = session->problems()[session->problems().size() - 1];
    const oecs::Cause write = why.last_write(latest.entity, session->world().schema().type(latest.type).name(),
                                             latest.field, latest.step.value() + 1);
    std::vector<oecs::WhyAnswer> trail;
    const double seconds = bench::seconds_of([&] { trail = why.follow_nan(write); });
    bench::check(trail.back().is_origin() && trail.back().write.writer == "separate", "the origin of the NaN");
    bench::report("a NaN followed back through " + std::to_string(trail.size()) + " writes",
                  bench::figure(seconds * 1e3, " ms"), "", seconds, " s");
}

} // namespace

int main(int argc, char** argv) {
    if (argc > 1 && std::find(argv + 1, argv + argc, std::string_view{"why"}) == argv + argc) {
        return 0;
    }
    constexpr bench::Goal a_second{bench::Goal::AtMost, 1};
    bench::heading("One level of why, on outpost, beside one untraced re-run");
    const auto colony =
        play("outpost", {"set singleton Bugs.negative_health=true", "set singleton Autoplay.enabled=true", "tick 450"});
    time_level(*colony, "Curse", "outpost::Curse", "damage", a_second);
    oecs::Console{*colony}.run("tick 60");
    time_level(*colony, "Health.hp < 0", "outpost::Health", "hp", a_second);
    time_level(*colony, "Shaman.power > 100", "outpost::Shaman", "power", a_second);
    time_level(*colony, "Totem.charges > 100", "outpost::Totem", "charges", a_second);
    oecs::Console{*colony}.run("tick 1500");
    time_level(*colony, "Inventory, Motion.velocity.x > 1", "outpost::Transform", "position", a_second);
    time_level(*colony, "Inventory, Motion.velocity.x > 1", "outpost::Motion", "velocity", a_second);
    time_level(*colony, "InHerd", "outpost::Brain", "state", a_second);
    time_level(*colony, "Herd", "outpost::Herd", "centre", a_second);
    time_trail();

    bench::heading("The same on the swarm");
    const auto swarm = play("swarm", {"tick 5 dt=0.016"});
    time_level(*swarm, "Position", "swarm::Position", "", {});
}
