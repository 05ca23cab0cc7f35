#include <oecs/remote/agent.hpp>

#include <oecs/history/capture/step_maker.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/remote/agent/detail/agent_parts.hpp>

#include <cstdio>

namespace oecs {

using detail::MapWriter;
using detail::Scheduler;
using detail::write_message;

namespace {

// A client that hears nothing for longer than this knows that the game has stopped polling.
constexpr std::chrono::milliseconds heartbeat{250};
// Times and counts of systems are sent no more often than a window draws.
constexpr std::chrono::milliseconds systems_interval{15};
constexpr std::size_t most_unkept_bytes = std::size_t{16} << 20U;

} // namespace

Agent::Parts::Parts(World& game_world, std::string name, const AgentOptions& given)
    : world(game_world), state(detail::state_of(game_world).weak_from_this()), game_name(std::move(name)),
      options(given), server(std::make_unique<detail::Server>(game_name, given)) {}

Agent::Parts::~Parts() {
    if (forks.is_in_child()) {
        leave_parent();
    }
    if (client && !state.expired()) {
        guarded([&] {
            recorder->flush();
            client->stream->catch_up(true);
            publish();
        });
    }
    client.reset();
    barrier.reset();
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
    const auto alive = std::make_shared<bool>();
    std::erase_if(held, [](const Held& other) { return other.alive.expired(); });
    held.push_back({&systems, &group, alive, group.errors.end_serial()});
    // A replay keeps or throws each error as the recorded run did.
    group.keeps_error_in = [this](const void* code) { return !pilot.replaying && survives(code); };
    group.driver = [this, &group, alive](Tick begin_with, bool one_system, const char* operation) {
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

void Agent::Parts::start_recording() {
    const std::size_t kept = options.history_bytes;
    recorder =
        std::make_unique<Recorder>(world, RecorderOptions{.max_bytes = kept > 0 ? kept : History::default_max_bytes});
    recorder->on_step([this](Moment number) {
        if (recorder->history().step(number).error) {
            note_stack(number);
        }
        if (client) {
            guarded([&] { client->stream->note_step(number); });
            pilot.note_step(recorder->history(), number);
        }
    });
    recorder->on_finding([this](const Finding& finding) {
        detail::KeptFinding copy{finding, finding.type != nullptr ? finding.type->name() : ""};
        copy.finding.type = nullptr;
        findings.add(std::move(copy));
    });
}

void Agent::Parts::note_stack(Moment number) {
    const Step& step = recorder->history().step(number);
    FaultBarrier* const guard = FaultBarrier::of(world);
    std::string stack = guard != nullptr && step.kind == StepKind::Command ? guard->take_command_stack() : "";
    command_stack = stack.empty() || client ? command_stack : stack;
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

bool Agent::Parts::survives(const void* code) const {
    return is_attended || (scripts && scripts->has_code(code));
}

void Agent::Parts::update_barrier() {
    const bool is_wanted = is_attended || (scripts && !scripts_group.expired());
    if (barrier && (!is_wanted || FaultBarrier::of(world) != &*barrier)) {
        barrier.reset();
    }
    if (is_wanted && FaultBarrier::of(world) == nullptr) {
        barrier.emplace(world, [this](const void* code) { return survives(code); });
    }
}

// A game whose system had stopped without a word would be harder to mend than one that had crashed.
void Agent::Parts::print_failures() {
    if (!barrier) {
        return;
    }
    barrier->set_waits_for_stacks(!client);
    barrier->complete_errors();
    if (client) {
        return;
    }
    const auto print = [&](const std::string& failure, std::string stack) {
        barrier->complete(stack);
        std::fprintf(stderr, "oecs: %s\n", (stack.empty() ? failure : failure + '\n' + stack).c_str());
    };
    for (Held& group : held) {
        if (group.alive.expired() || group.scheduler->keeps_errors) {
            continue;
        }
        group.scheduler->errors.for_each_new(group.errors_printed, [&](const SystemError& error) {
            if (const detail::SystemSlot* system = group.scheduler->find(error.system); system && !system->enabled) {
                print(to_string(Problem{ProblemKind::System, error.tick, error.system, error.message}), error.stack);
            }
        });
    }
    if (command_stack.empty()) {
        command_stack = barrier->take_command_stack();
    }
    if (!command_stack.empty()) {
        print("a command has crashed, and the game goes on", std::exchange(command_stack, {}));
    }
}

void Agent::Parts::leave_parent() {
    if (server) {
        detail::Server::abandon(std::move(server), client ? client->connection.get() : nullptr);
    }
    if (client && !state.expired()) {
        detach();
    }
    // The threads of the scripts are gone, so nothing could wait for them to end.
    [[maybe_unused]] const Scripts* const abandoned = scripts.release();
}

void Agent::Parts::follow_fork() {
    if (!forks.is_in_child()) {
        return;
    }
    if (scripts) {
        std::fputs("oecs: the game has forked, and its scripts are watched no more; call watch_scripts after fork\n",
                   stderr);
    }
    leave_parent();
    server = std::make_unique<detail::Server>(game_name, options);
    forks = {};
}

bool Agent::Parts::drive(Scheduler& group, Tick begin_with, bool one_system, const char* operation) {
    // A group that is run from within a step of another is part of that step.
    const detail::State& inside = group.world();
    if (!client || inside.running_systems > 0 || inside.draining || inside.posting || inside.holds > 0) {
        return group.advance(begin_with, one_system, operation);
    }
    recorder->flush();
    if (pilot.paused) {
        return false;
    }
    const bool ended = pilot.run(group, &recorder->history(), begin_with, one_system, operation, false);
    guarded([&] { publish(); });
    if (options.history_bytes == 0) {
        recorder->step_maker().history.forget_steps();
    }
    return ended;
}

// The game may be one that ticks only when its player moves, and would leave such a tick half done until then.
void Agent::Parts::finish_interrupted_ticks() {
    for (const auto& [name, tick] : pilot.paused ? decltype(pilot.take_interrupted()){} : pilot.take_interrupted()) {
        for (Scheduler* group : schedulers()) {
            if (group->group_name() == name && !pilot.paused) {
                pilot.run(*group, recorder ? &recorder->history() : nullptr, tick, false, "poll", false);
            }
        }
    }
}

void Agent::Parts::greet(std::shared_ptr<detail::Connection> connection) {
    try {
        const std::string bytes = connection->take().value_or("");
        const detail::Message first{bytes};
        if (first.kind() != "attach") {
            throw Error{"the first message must be \"attach\""};
        }
        if (const std::uint64_t version = first.body().at("protocol").as_unsigned();
            version != detail::protocol_version) {
            throw Error{"the game speaks version " + std::to_string(detail::protocol_version) +
                        " of the protocol, and not " + std::to_string(version)};
        }
        const auto pause = first.body().find("pause");
        const bool pauses = pause && pause->as_bool();
        if (client) {
            throw Error{"another inspector is attached to it"};
        }
        if (recorder && !recorder->step_maker().listens()) {
            recorder.reset();
        }
        is_attended = true;
        update_barrier();
        recorder ? recorder->flush() : start_recording();
        auto stream = std::make_unique<detail::StepStream>(recorder->history(), *connection, options.backlog_bytes,
                                                           options.history_bytes > 0);
        client = Client{std::move(connection), std::move(stream)};
        pilot.paused = pauses;
    } catch (const std::exception& error) {
        connection->close(error.what());
        is_attended = client.has_value();
        if (!client && options.history_bytes == 0) {
            recorder.reset();
        }
    }
}

void Agent::Parts::detach() {
    client.reset();
    pilot.set_breakpoints(world, {});
    pilot.paused = false;
    pilot.hits.clear();
    pilot.unfit.clear();
    pilot.stopped_group.reset();
    if (options.history_bytes == 0) {
        recorder.reset();
        findings.clear();
        stacks.clear();
    } else if (!recorder->left_out().empty() && recorder->step_maker().listens()) {
        recorder->leave_out({});
    }
}

// Another thread finds their files and lines, so a stack follows its step by some polls.
void Agent::Parts::tell_stacks() {
    const std::uint64_t first = stacks.first_serial();
    for (std::uint64_t& next = client->stacks_told = std::max(client->stacks_told, first); next < stacks.end_serial();
         ++next) {
        std::string text = stacks[next - first].second;
        if (FaultBarrier* guard = FaultBarrier::of(world); guard != nullptr && !guard->complete(text, false)) {
            return;
        }
        if (const auto step = client->stream->place(stacks[next - first].first)) {
            write_message(client->stream->out(), "stack", [&](MapWriter& body) {
                body.key("step").unsigned_integer(*step);
                body.key("text").text_or_binary(text);
            });
        }
    }
}

void Agent::Parts::tell_news() {
    tell_stacks();
    detail::StepStream& stream = *client->stream;
    std::string& out = stream.out();
    const auto place = [&](Moment moment) { return stream.place(moment).value_or(0); };
    findings.for_each_new(client->findings_told,
                          [&](const detail::KeptFinding& kept) { write_finding(out, kept, place(kept.finding.step)); });
    for (const Hit& hit : std::exchange(pilot.hits, {})) {
        detail::write_hit(out, hit, place(hit.step), place(hit.moment));
    }
    for (const auto& unfit : std::exchange(pilot.unfit, {})) {
        write_message(out, "unfit", [&](MapWriter& body) {
            body.key("breakpoint").unsigned_integer(unfit.first);
            body.key("reason").text_or_binary(unfit.second);
        });
    }
    for (const auto& latest : reports) {
        if (std::string& told = client->reports_told[latest.first]; told != latest.second) {
            told = latest.second;
            write_message(out, "report", [&](MapWriter& body) {
                body.key("topic").text(latest.first);
                body.key("value").binary(latest.second);
            });
        }
    }
}

void Agent::Parts::publish(std::string_view answer) {
    detail::StepStream& stream = *client->stream;
    if (!stream.catch_up(!answer.empty())) {
        return;
    }
    std::string& out = stream.out();
    const std::size_t before = out.size();
    stream.note_schema(world.schema());
    tell_news();
    out += answer;
    const Clock::time_point now = Clock::now();
    const bool is_urgent =
        out.size() > before || client->paused_told != pilot.paused || client->removals_told != stream.removals();
    const bool is_due = now - client->state_told_at >= heartbeat && client->connection->backlog() == 0;
    if (!is_urgent && !is_due && client->revision_told == stream.revision()) {
        return;
    }
    if (is_urgent || now - client->systems_told_at >= systems_interval) {
        detail::write_systems(out, world, schedulers());
        client->systems_told_at = now;
    }
    write_message(out, "state", [&](MapWriter& body) {
        body.key("paused").boolean(pilot.paused);
        body.key("tick").unsigned_integer(world.tick());
        if (const auto group = std::exchange(pilot.stopped_group, std::nullopt)) {
            body.key("stopped_group").text_or_binary(*group);
        }
    });
    client->revision_told = stream.revision();
    client->removals_told = stream.removals();
    client->paused_told = pilot.paused;
    client->state_told_at = now;
    stream.flush();
}

void Agent::Parts::poll() {
    follow_fork();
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
    }
    if (client) {
        guarded([&] { serve_requests(); });
    }
    finish_interrupted_ticks();
    print_failures();
    is_attended = client.has_value();
    update_barrier();
    poll_scripts();
    if (client) {
        guarded([&] { publish(); });
        if (History& history = recorder->step_maker().history;
            options.history_bytes == 0 && history.bytes() > most_unkept_bytes) {
            history.forget_steps();
        }
    }
}

Agent::Agent(World& world, SystemGroup& systems, std::string name, AgentOptions options) {
    detail::with_context([] { return "Agent"; },
                         [&] {
                             parts_ = std::make_unique<Parts>(world, std::move(name), options);
                             parts_->hold(systems);
                             if (options.history_bytes > 0) {
                                 parts_->start_recording();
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

bool Agent::is_paused() const {
    return parts_->pilot.paused;
}

bool Agent::is_attached() const {
    return parts_->client.has_value();
}

const std::filesystem::path& Agent::socket() const {
    return parts_->server->path();
}

} // namespace oecs
