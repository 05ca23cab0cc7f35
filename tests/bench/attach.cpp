// What an agent costs the swarm. The inspector is a process of its own.

#include <bench/measure.hpp>
#include <bench/socket_folder.hpp>

#include <oecs/history/recorder.hpp>
#include <oecs/oecs.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/attach.hpp>
#include <oecs/schema/value_text.hpp>

#include <ctime>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

namespace {

using namespace std::chrono_literals;
using bench::Goal;

constexpr float frame_time = 1.0F / 60;
constexpr int attached_ticks = 101;

struct Swarm : oecs::GameInstance {
    explicit Swarm(int count) : GameInstance("swarm", 1) {
        world().patch(oecs::Entity::singleton, world().type_id("Population"), [count](oecs::ValueRef population) {
            oecs::parse_value(population.field("target"), std::to_string(count));
        });
        for (int i = 0; i < 20; ++i) {
            tick();
        }
    }

    void tick() { systems().run_timed(frame_time); }
};

double thread_seconds() {
    timespec used{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

// One world with and without an agent by turns, since two worlds differ by more than the goal.
void measure_idle(int count) {
    constexpr int ticks = 7;
    Swarm game{count};
    const auto ticks_with = [&](bool has_agent) {
        std::optional<oecs::Agent> agent;
        if (has_agent) {
            agent.emplace(game.world(), game.systems(), "idle");
        }
        return bench::interleave(ticks, {bench::timed([&] {
                                     agent ? agent->poll() : void();
                                     game.tick();
                                 })})[0];
    };
    std::vector<double> with;
    std::vector<double> without;
    std::vector<double> shares;
    for (int round = 0; round < (count < 100'000 ? 201 : 41); ++round) {
        const bool agent_first = round % 2 == 0;
        (agent_first ? with : without).push_back(ticks_with(agent_first));
        (agent_first ? without : with).push_back(ticks_with(!agent_first));
        shares.push_back(100 * (with.back() / without.back() - 1));
    }
    bench::report("Nobody attached: added to a tick of " + std::to_string(count),
                  bench::figure(bench::median(with) * 1e6, " us"), bench::figure(bench::median(without) * 1e6, " us"),
                  bench::median(shares), "%", {Goal::AtMost, 1});
}

// Succeeds if it saw every step, and ends up as a swarm that has run as long.
[[noreturn]] void inspect(int count) {
    try {
        while (oecs::running_games().empty()) {
            std::this_thread::sleep_for(10ms);
        }
        const auto session = oecs::attach("attached");
        while (session->attachment()->state() != oecs::Attachment::State::Ended) {
            session->attachment()->wait(1s);
        }
        Swarm same{count};
        for (int i = 0; i < attached_ticks; ++i) {
            same.tick();
        }
        std::_Exit(session->attachment()->gaps() == 0 && save_to_bytes(session->world()) == save_to_bytes(same.world())
                       ? 0
                       : 1);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs-bench-attach: %s\n", error.what());
        std::_Exit(1);
    }
}

void measure_attached(int count) {
    Swarm plain{count};
    Swarm recorded{count};
    Swarm attached{count};
    const pid_t inspector = ::fork();
    if (inspector == 0) {
        inspect(count);
    }
    bench::check(inspector > 0, "there is no second process");
    const oecs::Recorder recorder{recorded.world()};
    std::optional<oecs::Agent> agent{std::in_place, attached.world(), attached.systems(), "attached"};
    for (int waits = 0; !agent->is_attached(); ++waits) {
        bench::check(waits < 3000, "the inspector did not attach");
        std::this_thread::sleep_for(10ms);
        agent->poll();
    }
    std::this_thread::sleep_for(500ms);

    // Each has a frame to itself, so that the inspector's work does not fall into another's time.
    std::vector<double> processor[3];
    std::vector<double> thread[3];
    const auto frame = [&](int index, const std::function<void()>& tick) {
        return [&processor, &thread, index, tick] {
            const std::clock_t start = std::clock();
            const double before = thread_seconds();
            const double seconds = bench::seconds_of(tick);
            thread[index].push_back(thread_seconds() - before);
            std::this_thread::sleep_for(10ms);
            processor[index].push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
            return seconds;
        };
    };
    const std::vector<double> times = bench::interleave(
        attached_ticks, {frame(0, [&] { plain.tick(); }), frame(1, [&] { recorded.tick(); }), frame(2, [&] {
                             agent->poll();
                             attached.tick();
                         })});
    agent.reset();
    int status = 1;
    ::waitpid(inspector, &status, 0);
    bench::check(status == 0, "the mirror missed steps, or is not the game");
    bench::report_times("Attached: added to a tick of " + std::to_string(count) + ", beside recording",
                        times[2] - times[0], times[1] - times[0], {Goal::AtMost, 1.5});
    const auto report_added = [](const char* name, const std::vector<double>* samples) {
        const double alone = bench::median(samples[0]);
        bench::report_times(name, bench::median(samples[2]) - alone, bench::median(samples[1]) - alone);
    };
    report_added("  in processor time of the game's thread", thread);
    report_added("  and with that of the agent's", processor);
}

} // namespace

int main(int argc, char** argv) {
    if (argc > 1 && std::find(argv + 1, argv + argc, std::string_view("attach")) == argv + argc) {
        return 0;
    }
    try {
        const bench::SocketFolder folder;
        bench::heading("attach");
        for (const int count : {100'000, 10'000}) {
            measure_idle(count);
            measure_attached(count);
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs-bench-attach: %s\n", error.what());
        return 1;
    }
}
