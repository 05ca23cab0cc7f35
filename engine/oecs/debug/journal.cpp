#include <oecs/debug/detail/journal.hpp>

#include <oecs/debug/labels.hpp>

namespace oecs {

std::string to_string(const Problem& problem) {
    const std::string when = "tick " + std::to_string(problem.tick) + ": ";
    switch (problem.kind) {
    case ProblemKind::Command:
        return when + problem.source + " failed: " + problem.message;
    case ProblemKind::System:
        return when + "system " + quote(problem.source) + " failed and is disabled: " + problem.message;
    case ProblemKind::Subscriber:
        return when + "subscriber " + quote(problem.source) + " failed: " + problem.message;
    case ProblemKind::Load:
        return problem.source + ": warning: " + problem.message;
    default:
        return when + problem.source + ": " + problem.message;
    }
}

namespace detail {

namespace {

constexpr std::size_t longest_source = 200;

CommandState state_after(CommandStatus status) {
    switch (status) {
    case CommandStatus::Enqueued:
        return CommandState::Pending;
    case CommandStatus::Done:
        return CommandState::Done;
    case CommandStatus::Failed:
        return CommandState::Failed;
    default:
        return CommandState::Removed;
    }
}

template <class Entry, class Visit> void for_each_new(const BoundedLog<Entry>& log, std::uint64_t& seen, Visit visit) {
    const std::size_t fresh = std::min<std::uint64_t>(log.total() - std::exchange(seen, log.total()), log.size());
    for (std::size_t i = log.size() - fresh; i < log.size(); ++i) {
        visit(log[i]);
    }
}

} // namespace

std::uint64_t log_tick(const World& world) {
    return world.tick() + (world.next_system().empty() ? 0 : 1);
}

Journal::Journal(SystemGroup& systems) : systems_(systems), world_(systems.world()) {
    for (const QueuedCommand& command : world_.commands().pending()) {
        note({.command = command});
    }
    command_watch_ =
        world_.observe_commands().named("command log").as_tool().subscribe([this](const CommandReport& report) {
            note(report);
        });
    event_watch_ = world_.observe_events().named("event log").as_tool().subscribe([this](const EventReport& report) {
        events.add({tick(), std::string{report.sender.name()}, report.value});
    });
}

void Journal::note(const CommandReport& report) {
    const QueuedCommand& command = report.command;
    const auto known = pending_.extract(command.serial);
    CommandEntry* entry = known ? commands.amend(known.mapped()) : nullptr;
    if (entry == nullptr) {
        const std::uint64_t serial = commands.add(
            {.sender = std::string{command.sender.name()}, .value = command.value, .command_id = command.serial});
        if (report.status == CommandStatus::Enqueued) {
            pending_.emplace(command.serial, serial);
        }
        entry = commands.amend(serial);
    }
    entry->tick = tick();
    entry->state = state_after(report.status);
    entry->error = report.message;
    if (report.status == CommandStatus::Failed) {
        collect_errors(); // those that came first
        problems.add(
            {ProblemKind::Command, tick(), command_line(world_, command.value, longest_source), report.message});
    }
}

void Journal::collect_errors() {
    for_each_new(systems_.errors(), system_errors_seen_, [&](const SystemError& error) {
        problems.add({ProblemKind::System, error.tick, error.system, error.message, error.stack});
    });
    for_each_new(world_.subscriber_errors(), subscriber_errors_seen_, [&](const SubscriberError& error) {
        problems.add({ProblemKind::Subscriber, tick(), error.subscriber, error.message});
    });
}

} // namespace detail

} // namespace oecs
