// What an agent costs a game, and how soon a game draws the moment scrubbed to. Each side has a process of its own.

#include <bench/measure.hpp>
#include <bench/socket_folder.hpp>
#include <bench/thread_time.hpp>

#include <oecs/history/recorder.hpp>
#include <oecs/oecs.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/attach.hpp>
#include <oecs/schema/value_text.hpp>

#include <array>
#include <atomic>
#include <cmath>
#include <csignal>
#include <ctime>
#include <thread>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

using namespace std::chrono_literals;
using bench::Goal;
using bench::thread_seconds;

constexpr float frame_time = 1.0F / 60;
constexpr int attached_ticks = 101;

/// A swarm of that many entities or, given 0, Outpost.
struct Sample : oecs::GameInstance {
    explicit Sample(int count)
        : GameInstance(count > 0 ? "swarm" : "outpost", 1),
          name(count > 0 ? "swarm of " + std::to_string(count) : "outpost") {
        if (count > 0) {
            world().patch(oecs::Entity::singleton, world().type_id("Population"), [count](oecs::ValueRef population) {
                oecs::parse_value(population.field("target"), std::to_string(count));
            });
        }
        for (int i = 0; i < 20; ++i) {
            tick();
        }
    }

    void tick() { systems().run_timed(frame_time); }

    const std::string name;
};

// Two worlds run the same ticks by turns. They differ by more than the goal, so each has the agent for half the time.
void measure_idle(int count) {
    Sample games[2]{Sample{count}, Sample{count}};
    std::vector<double> with;
    std::vector<double> without;
    std::vector<double> ratios[2];
    for (int phase = 0; phase < 8; ++phase) {
        Sample& attended = games[phase % 2];
        oecs::Agent agent{attended.world(), attended.systems(), "idle"};
        for (int tick = 0; tick < 100; ++tick) {
            for (Sample& game : games) {
                const bool has_agent = &game == &attended;
                (has_agent ? with : without).push_back(bench::thread_seconds_of([&] {
                    has_agent ? agent.poll() : void();
                    game.tick();
                    bench::check(&(has_agent ? agent.shown_world() : game.world()) == &game.world(),
                                 "an idle agent shows another world");
                }));
            }
            ratios[phase % 2].push_back(with.back() / without.back());
        }
    }
    bench::report("Nobody attached: added to a tick: " + games[0].name, bench::figure(bench::median(with) * 1e6, " us"),
                  bench::figure(bench::median(without) * 1e6, " us"),
                  100 * (std::sqrt(bench::median(ratios[0]) * bench::median(ratios[1])) - 1), "%", {Goal::AtMost, 1});
}

// Succeeds if it saw every step, and ends up as a game that has run as long.
[[noreturn]] void inspect(int count) {
    try {
        while (oecs::running_games().empty()) {
            std::this_thread::sleep_for(10ms);
        }
        const auto session = oecs::attach("attached");
        while (session->attachment()->state() != oecs::Attachment::State::Ended) {
            session->attachment()->wait(1s);
        }
        Sample same{count};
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
    Sample plain{count};
    Sample recorded{count};
    Sample attached{count};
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
    bench::report_times("Attached, beside recording: " + plain.name, times[2] - times[0], times[1] - times[0],
                        {Goal::AtMost, 1.2});
    const auto report_added = [](const char* name, const std::vector<double>* samples) {
        const double alone = bench::median(samples[0]);
        bench::report_times(name, bench::median(samples[2]) - alone, bench::median(samples[1]) - alone);
    };
    bench::report_times("  the whole tick", times[2], times[1]);
    report_added("  in processor time of the game's thread", thread);
    report_added("  and with that of the agent's", processor);
}

/// What a game's process tells the benchmark's, through memory that they share.
struct Screen {
    /// The frames so far, and the tick that the last of them drew.
    std::atomic<std::uint64_t> frames = 0;
    std::atomic<std::uint64_t> tick = 0;
};

// The game plays 100 ticks and then only draws, at 60 frames a second.
[[noreturn]] void play(oecs::GameInstance& game, Screen& screen) {
    oecs::Agent agent{game.world(), game.systems(), "scrubbed"};
    const std::uint64_t last_tick = game.world().tick() + 100;
    for (const pid_t parent = ::getppid(); ::getppid() == parent;) {
        const auto start = std::chrono::steady_clock::now();
        agent.poll();
        if (agent.is_attached() && game.world().tick() < last_tick) {
            game.systems().run_timed(frame_time);
        }
        ++screen.frames;
        screen.tick = agent.shown_world().tick();
        std::this_thread::sleep_until(start + std::chrono::duration<float>{frame_time});
    }
    std::_Exit(1);
}

// A scrub is timed from before the inspector goes to the moment, so it includes the seek in the history. A drag
// goes back a tick at a time, and any other scrub jumps at random.
template <bool is_drag> void measure_scrub(int count) {
    Sample game{count};
    void* const memory = ::mmap(nullptr, sizeof(Screen), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bench::check(memory != MAP_FAILED, "there is no shared memory");
    Screen& screen = *new (memory) Screen;
    const pid_t child = ::fork();
    if (child == 0) {
        play(game, screen);
    }
    bench::check(child > 0, "there is no second process");
    while (screen.frames == 0) {
        std::this_thread::sleep_for(10ms);
    }
    const auto session = oecs::attach("scrubbed");
    const std::uint64_t first = game.world().tick();
    while (session->world().tick() < first + 100 && session->attachment()->descriptor() >= 0) {
        session->attachment()->wait(1s);
    }
    std::vector<double> frames;
    std::vector<double> seconds;
    oecs::Random random{1};
    for (int scrub = 0; scrub < 61; ++scrub) {
        std::this_thread::sleep_for(std::chrono::microseconds{random.next() % 17'000});
        const std::uint64_t tick =
            is_drag ? screen.tick - 1 : first + 1 + (screen.tick - first + 10 + random.next() % 70) % 99;
        if (!session->history().end_of_tick(tick)) {
            continue; // it fell into a gap
        }
        const std::uint64_t before = screen.frames;
        seconds.push_back(bench::seconds_of([&] {
            session->go_to_tick(tick);
            while (screen.tick != tick) {
                bench::check(session->attachment()->descriptor() >= 0, "the game has ended");
                session->attachment()->wait(1ms);
            }
        }));
        frames.push_back(static_cast<double>(screen.frames - before));
    }
    ::kill(child, SIGKILL);
    ::waitpid(child, nullptr, 0);
    ::munmap(memory, sizeof(Screen));
    std::ranges::sort(frames);
    std::ranges::sort(seconds);
    const auto report = [&](const std::string& label, std::size_t percentile) {
        const std::size_t index = frames.size() * percentile / 100;
        bench::report(label, bench::figure(seconds[index] * 1e3, " ms"), bench::figure(frame_time * 1e3, " ms"),
                      frames[index], " fr.", {Goal::AtMost, 2});
    };
    report((is_drag ? "From a drag until the game draws it: " : "From a jump until the game draws it: ") + game.name,
           50);
    report("  the 95th percentile", 95);
}

} // namespace

int main(int argc, char** argv) {
    const std::pair<const char*, void (*)(int)> groups[] = {{"idle", measure_idle},
                                                            {"attach", measure_attached},
                                                            {"drag", measure_scrub<true>},
                                                            {"jump", measure_scrub<false>}};
    try {
        const bench::SocketFolder folder;
        for (const auto& [name, measure] : groups) {
            if (argc == 1 || std::find(argv + 1, argv + argc, std::string_view{name}) != argv + argc) {
                bench::heading(name);
                std::ranges::for_each(std::array{0, 10'000, 100'000}, measure);
            }
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "oecs-bench-attach: %s\n", error.what());
        return 1;
    }
}
