#include <bench/scripts/saves.hpp>

#include <games/swarm/flocks.hpp>

#include <oecs/history/diff.hpp>
#include <oecs/host/scripts.hpp>
#include <oecs/host/scripts/child_process.hpp>
#include <oecs/systems/game.hpp>

#include <fstream>
#include <sstream>

namespace bench {

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

double seconds(Clock::duration span) {
    return std::chrono::duration<double>{span}.count();
}

void insert_after(std::string& text, std::string_view place, const std::string& more) {
    const std::size_t at = text.find(place);
    check(at != std::string::npos, "steering.cpp no longer has a line that the benchmark edits");
    text.insert(at + place.size(), more);
}

} // namespace

Steering::Steering() {
    std::string name = fs::temp_directory_path() / "oecs-bench-XXXXXX";
    check(mkdtemp(name.data()) != nullptr, "there is no temporary folder");
    root_ = name;
    fs::create_directory(folder());
    const fs::path swarm = fs::path{OECS_SOURCE_DIR} / "games/swarm";
    fs::copy_file(swarm / "components.hpp", root_ / "components.hpp");
    original_ = (std::ostringstream{} << std::ifstream{swarm / "scripts/steering.cpp"}.rdbuf()).str();
    save(0);
}

Steering::~Steering() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
}

void Steering::save(int version) const {
    const char* const first[] = {"", "", "int32_t mood = 3;", "int64_t mood = 3;"};
    const char* const last[] = {"", "int32_t mood = 3;", "", ""};
    std::string text = original_;
    insert_after(text, "struct Steering {", first[version % 4]);
    insert_after(text, "float swirl = 1;", last[version % 4]);
    insert_after(text, "OECS_BEHAVIOUR(Steering", version % 4 != 0 ? ", mood" : "");
    insert_after(text, "velocity.y += (wanted.y - velocity.y) * turn;",
                 "if (temper.daring < 0) { velocity.x = " + std::to_string(version) + "; }");
    std::ofstream{folder() / "steering.cpp"} << text;
}

double Steering::seconds_to_compile() const {
    std::vector<std::string> command = oecs::detail::language_flags({.folder = folder()});
    command.insert(command.begin(),
                   {"c++", "-O1", "-g1", "-fPIC", "-shared", folder() / "steering.cpp", "-o", root_ / "plain.so"});
    return seconds_of([&] { check(oecs::detail::ChildProcess{command}.wait(), "the script does not compile"); });
}

oecs::Entity prepare(oecs::World& world) {
    const oecs::TypeId steering = world.type_id("swarm::Steering");
    const std::vector<oecs::Entity> all = world.entities();
    for (const oecs::Entity entity : all) {
        world.patch(entity, steering,
                    [&](oecs::ValueRef value) { value.field("speed").set_double(200 + entity.id() % 101); });
    }
    const oecs::Entity probe = all.at(swarm::flock_count);
    world.remove<swarm::Life>(probe);
    world.remove<swarm::Mover>(probe);
    world.set(probe, swarm::Temper{.daring = -1});
    world.post_changes();
    return probe;
}

int version_seen(const oecs::World& world, oecs::Entity probe) {
    return static_cast<int>(world.read<swarm::Velocity>(probe).x);
}

Saves::Saves(oecs::Session& session) : session_(session), probe_(prepare(session.world())) {
    session.watch_scripts(script_.folder())->wait_until_warm();
    session.poll_scripts();
    check(session.script_statuses().at(0).state == oecs::ScriptState::Running, "the script does not load");
    check(session.world().size() == 100'000, "the swarm is not of 100,000");
    started_ = last_tick_ = Clock::now();
    due_ = started_ + 5s;
}

void Saves::tick_ended() {
    const Clock::time_point now = Clock::now();
    const double gap = seconds(now - std::exchange(last_tick_, now));
    // The first second warms the caches, and the next four show the gaps that come without any save.
    double& longest = version_ > 0 ? timings_.longest_gap : timings_.longest_gap_without_saves;
    longest = now > started_ + 1s ? std::max(longest, gap) : 0;

    if (awaited_ && version_seen(session_.world(), probe_) == version_) {
        const oecs::ScriptStatus& status = session_.script_statuses().at(0);
        check(!status.changes.empty(), "a save changed no field");
        timings_.latencies.push_back(seconds(now - written_.load()));
        timings_.compiles.push_back(status.compile_seconds);
        timings_.swaps.push_back(status.swap_seconds);
        awaited_ = false;
        due_ = now + 300ms;
    } else if (!awaited_ && !done() && now >= due_) {
        awaited_ = true;
        // Each save comes at another point of the frame.
        writer_ = std::jthread{[this, version = ++version_] {
            std::this_thread::sleep_for(version * 7 % 17 * 1ms);
            written_ = Clock::now();
            script_.save(version);
        }};
    }
    check(now < due_ + 60s, "a save never took effect");
}

Timings Saves::finish() {
    oecs::GameInstance twin{"swarm", 1};
    prepare(twin.world());
    while (twin.world().tick() < session_.world().tick()) {
        twin.systems().run_timed(frame_seconds);
    }
    for (const oecs::Difference& difference : diff(session_.world(), twin.world(), {.across_versions = true})) {
        timings_.values_changed += difference.entity == probe_ && difference.type == "swarm::Velocity" ? 0 : 1;
    }
    return timings_;
}

Busy::Busy() {
    for (unsigned core = 0; core < std::thread::hardware_concurrency(); ++core) {
        threads_.emplace_back([](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
            }
        });
    }
}

void report_gaps_and_values(const Timings& timings, bool has_goals) {
    const auto milliseconds = [](double time) { return figure(time * 1e3, " ms"); };
    report("  of which compiling (median)", milliseconds(median(timings.compiles)), "", median(timings.compiles) * 1e3,
           " ms");
    report("  of which the swap and migration (median)", milliseconds(median(timings.swaps)), "",
           median(timings.swaps) * 1e3, " ms");
    report("  longest gap between ticks, in frames (peer: no saves)", milliseconds(timings.longest_gap),
           milliseconds(timings.longest_gap_without_saves), timings.longest_gap / frame_seconds, "",
           has_goals ? Goal{Goal::AtMost, 2} : Goal{});
    report("  values unlike those of a run without reloads", "", "", static_cast<double>(timings.values_changed), "",
           {Goal::AtMost, 0});
    check(timings.values_changed == 0, "a reload changed values");
}

} // namespace bench
