#include <oecs/remote/agent.hpp>

#include <oecs/history/capture/step_maker.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/remote/agent/detail/agent_parts.hpp>

#include <cmath>
#include <cstdio>

namespace oecs {

using detail::Scheduler;

namespace {

constexpr std::size_t most_unkept_bytes = std::size_t{16} << 20U;
// Where a tick hands the recorder less than this, the game sends each step itself, which takes microseconds and leaves
// nothing that a kill could lose. One larger tick counts for a while, since a small group may run between large ones.
constexpr std::uint64_t least_bytes_ahead = std::uint64_t{32} << 10U;
constexpr int ticks_after_large_one = 120;

} // namespace

Agent::Parts::Parts(World& game_world, std::string name, const AgentOptions& given,
                    std::shared_ptr<detail::AgentPlugin> extra)
    : world(game_world), state(detail::state_of(game_world).weak_from_this()), game_name(std::move(name)),
      options(given), plugin(extra ? std::move(extra) : std::make_shared<detail::AgentPlugin>()),
      runner(game_world,
             {.hit =
                  [this](Hit hit) {
                      plugin->explain(hit);
                      paused = true;
                      if (hits.size() < Log<Hit>::default_limit) {
                          hits.push_back(std::move(hit));
                      }
                  },
              .unfit = [this](std::uint64_t id, const std::string& reason) { unfit.emplace_back(id, reason); }}),
      server(std::make_unique<detail::Server>(game_name, given)) {
    plugin->stop_before = [this](std::uint64_t breakpoint, const std::string& system) {
        recorder->flush();
        hits.emplace_back(detail::system_hit(system, recorder->history().last(), world.tick() + 1)).breakpoint =
            breakpoint;
        paused = true;
    };
}

Agent::Parts::~Parts() {
    if (forks.is_in_child()) {
        leave_parent(false);
    }
    if (client && !state.expired()) {
        guarded([&] {
            recorder->flush();
            set_runs_ahead(false);
            client->stream->catch_up(true);
            tell_stacks(true);
            publish();
        });
    }
    client.reset();
    plugin->stop_before = {};
    if (!state.expired()) {
        detail::state_of(world).drawn_in_tick.reset();
    }
    for (Held& group : held) {
        if (!group.alive.expired()) {
            group.scheduler->keeps_error_in = {};
            group.scheduler->driver = {};
        }
    }
}

void Agent::Parts::hold(SystemGroup& systems) {
    if (state.expired() || &systems.world() != &world) {
        throw Error{"the group is of another world"};
    }
    Scheduler& group = *detail::find_group(detail::state_of(world), systems.name());
    if (group.driver) {
        throw Error{"an agent holds that group already"};
    }
    const auto alive = std::make_shared<Pace>();
    std::erase_if(held, [](const Held& other) { return other.alive.expired(); });
    held.push_back({&systems, &group, alive});
    // A replay keeps or throws each error as the recorded run did.
    group.keeps_error_in = [this](const void* code) { return !runner.replaying && plugin->survives(code); };
    group.driver = [this, &group, alive](Tick begin_with, bool one_system, const char* operation) {
        // A game that follows the clock may ask for anything while it is paused, and so keeps its last step.
        if (const float step = begin_with.delta_time; step != alive->step && step > 0 && std::isfinite(step) &&
                                                      (!paused || alive->step == 0) && !group.presents()) {
            alive->step = step;
            ++pace_revision;
        }
        return drive(group, begin_with, one_system, operation);
    };
}

std::vector<SystemGroup*> Agent::Parts::groups() const {
    std::vector<SystemGroup*> all;
    for (const Held& group : held) {
        if (!group.alive.expired()) {
            all.push_back(group.systems);
        }
    }
    return all;
}

std::vector<Scheduler*> Agent::Parts::schedulers() const {
    std::vector<Scheduler*> all;
    for (const SystemGroup* group : groups()) {
        all.push_back(detail::find_group(detail::state_of(world), group->name()));
    }
    return all;
}

void Agent::Parts::start_recording(const std::filesystem::path& file) {
    const std::size_t kept = options.history_bytes;
    recorder = std::make_unique<Recorder>(world, RecorderOptions{.max_bytes = kept > 0 ? kept : options.max_bytes,
                                                                 .left_out = options.left_out,
                                                                 .file = file,
                                                                 .light = options.light && keeps_history()});
    recorder->on_step([this](Moment number) {
        if (recorder->history().outline(number).error) {
            note_stack(number);
        }
        if (client) {
            guarded([&] { client->stream->attend(); });
            runner.check_step(recorder->history(), number);
            plugin->step_checked();
        }
    });
    recorder->on_failure([this](const Finding& finding) { keep_finding(finding); });
    recorder->tell_every_step(false, true);
    detail::StepStore& steps = recorder->history().store();
    steps.compresses = keeps_history();
    // A second instance of the game would share the first one's global variables.
    steps.make_game = nullptr;
}

void Agent::Parts::keep_finding(const Finding& finding) {
    // A value that cannot be recorded fails again in every tick, so only the first is printed.
    if (finding.kind == Finding::Kind::Failure && keeps_history() &&
        (finding.type == nullptr || !std::exchange(has_printed_value_failure, true))) {
        std::fprintf(stderr, "oecs: %s\n", finding.message.c_str());
    }
    detail::KeptFinding copy{finding, finding.type != nullptr ? finding.type->name() : ""};
    copy.finding.type = nullptr;
    findings.add(std::move(copy));
}

void Agent::Parts::set_runs_ahead(bool runs_ahead) {
    if (std::exchange(client->runs_ahead, runs_ahead) != runs_ahead) {
        recorder->tell_every_step(!runs_ahead, true);
        recorder->set_prompt(runs_ahead);
    }
}

void Agent::Parts::note_stack(Moment number) {
    const Step step = recorder->history().outline(number);
    std::string stack = step.kind == StepKind::Command ? plugin->take_command_stack() : "";
    for (const Scheduler* group : schedulers()) {
        if (step.kind == StepKind::System && !group->errors.empty() && group->errors.back().tick == step.tick &&
            group->errors.back().system == step.writer.name()) {
            stack = group->errors.back().stack;
        }
    }
    if (!stack.empty()) {
        stacks.add({number, std::move(stack)});
    }
}

bool Agent::Parts::run(Scheduler& group, Tick begin_with, Reach reach, const char* operation) {
    std::erase_if(interrupted, [&](const auto& tick) { return tick.first == group.group_name(); });
    const std::uint64_t hits_before = runner.hit_count();
    const bool ended = runner.run(group, recorder ? &recorder->history() : nullptr, begin_with, reach, operation);
    if (runner.hit_count() != hits_before) {
        stopped_group = group.group_name();
    }
    // A game that takes its ticks a system at a time goes on by itself.
    if (!ended && reach != Reach::System) {
        interrupted.emplace_back(group.group_name(), begin_with);
    }
    return ended;
}

bool Agent::Parts::drive(Scheduler& group, Tick begin_with, bool one_system, const char* operation) {
    // A group that is run from within a step of another is part of that step.
    const detail::State& inside = group.world();
    if (!client || group.presents() || inside.running_systems > 0 || inside.draining || inside.posting ||
        inside.holds > 0) {
        return group.advance(begin_with, one_system, operation);
    }
    // A breakpoint has to see each step before the next begins.
    set_runs_ahead(!paused && client->ticks_ahead > 0 && client->conditions.empty() && client->delayed_death);
    if (!client->runs_ahead) {
        recorder->flush();
    }
    if (paused) {
        return false;
    }
    const std::uint64_t handed_before = recorder->bytes_handed_over();
    const bool ended = run(group, begin_with, one_system ? Reach::System : Reach::Tick, operation);
    const bool is_large = recorder->bytes_handed_over() - handed_before >= least_bytes_ahead;
    client->ticks_ahead = is_large ? ticks_after_large_one : std::max(client->ticks_ahead - 1, 0);
    guarded([&] {
        update_past();
        publish();
    });
    if (!keeps_history() && !client->handed_told) {
        recorder->step_maker().pipe.history.forget_steps();
    }
    return ended;
}

// The game may be one that ticks only when its player moves, and would leave such a tick half done until then.
void Agent::Parts::finish_interrupted_ticks() {
    for (const auto& [name, tick] : paused ? decltype(interrupted){} : std::exchange(interrupted, {})) {
        for (Scheduler* group : schedulers()) {
            if (group->group_name() == name && !paused) {
                run(*group, tick, Reach::Tick, "poll");
            }
        }
    }
}

void Agent::Parts::poll() {
    follow_fork();
    if (draws_shapes.load(std::memory_order_relaxed) && !detail::state_of(world).drawn_in_tick) {
        detail::state_of(world).drawn_in_tick.emplace();
    }
    if (client && !recorder->step_maker().listens()) {
        client->connection->close("the game can no longer be recorded");
    }
    if (client && !client->connection->is_open()) {
        detach();
    }
    while (std::shared_ptr<detail::Connection> arrival = server->take_arrival()) {
        if (client && !client->connection->is_open()) {
            detach();
        }
        if (arrival->is_open()) {
            greet(std::move(arrival));
        }
    }
    if (recorder) {
        recorder->flush();
    } else if (interrupted.empty() && plugin->is_idle()) {
        return;
    }
    if (client) {
        guarded([&] { serve_requests(); });
    }
    finish_interrupted_ticks();
    // A replay runs one build of the scripts from its start to its end.
    if (auto scripts = client && client->replay ? std::nullopt : plugin->poll(groups(), client.has_value())) {
        reports["scripts"] = std::move(*scripts);
    }
    // An inspector that has gone counts as there until now, so that its last tick is finished as it began.
    plugin->set_attended(client.has_value());
    if (client) {
        guarded([&] {
            update_past();
            publish();
        });
        if (History& history = recorder->step_maker().pipe.history;
            !keeps_history() && !client->handed_told && history.bytes() > most_unkept_bytes) {
            history.forget_steps();
        }
    }
}

Agent::Agent(World& world, SystemGroup& systems, std::string name, AgentOptions options,
             std::shared_ptr<detail::AgentPlugin> plugin) {
    detail::with_context([] { return "Agent"; },
                         [&] {
                             parts_ = std::make_unique<Parts>(world, std::move(name), options, std::move(plugin));
                             parts_->hold(systems);
                             if (parts_->keeps_history()) {
                                 parts_->start_recording(options.file);
                             }
                         });
}

Agent::~Agent() = default;

void Agent::add(SystemGroup& systems) {
    detail::with_context([] { return "Agent::add"; }, [&] { parts_->hold(systems); });
}

void Agent::poll() {
    if (parts_->state.expired()) {
        throw Error{"poll: the agent's world is gone"};
    }
    detail::require_at_rest(parts_->world, "poll");
    parts_->poll();
}

std::vector<SystemGroup*> Agent::groups() const {
    return parts_->state.expired() ? std::vector<SystemGroup*>{} : parts_->groups();
}

detail::AgentPlugin& Agent::plugin() {
    parts_->follow_fork();
    return *parts_->plugin;
}

bool Agent::is_paused() const {
    return parts_->paused;
}

bool Agent::is_attached() const {
    return parts_->client.has_value();
}

const std::filesystem::path& Agent::socket() const {
    return parts_->server->path();
}

} // namespace oecs
