#include <oecs/core/commands.hpp>

#include <oecs/core/state/guard.hpp>
#include <oecs/core/state/spy.hpp>
#include <oecs/core/state/state.hpp>

#include <algorithm>

namespace oecs {

void CommandQueue::enqueue(Value command) {
    const Type& type = command.type();
    const auto operation = [&] { return "enqueue<" + std::string{type.short_name()} + '>'; };
    if (type.role() != Role::Command) {
        throw Error{operation() + ": " + type.name() + " is not a command"};
    }
    if (state_.read_spy != nullptr) [[unlikely]] {
        state_.read_spy->sends(command);
    }
    if (state_.restricted) {
        detail::RunContext& context = state_.restricted_context("enqueue");
        if (!context.permissions->enqueues) {
            context.refuse(operation(), "that it enqueues commands");
        }
        context.commands.push_back(std::move(command));
        return;
    }
    state_.require_writable("enqueue", &type);
    state_.command_feed.require_room("enqueue");
    state_.bind(type);
    QueuedCommand queued{++state_.last_command, std::move(command), state_.writer};
    if (state_.draining && ++enqueued_in_drain_ > limit_) {
        if (enqueued_in_drain_ == limit_ + 1) {
            fail(queued, operation() + ": more than the limit of " + std::to_string(limit_) +
                             " commands were enqueued during one drain, so this one and the rest are dropped");
        }
        return;
    }
    state_.progress.commands.push_back(std::move(queued));
    report(CommandStatus::Enqueued, state_.progress.commands.back());
}

Span<const QueuedCommand> CommandQueue::pending() const {
    const std::vector<QueuedCommand>& commands = state_.progress.commands;
    return {commands.data() + done_, commands.size() - done_};
}

bool CommandQueue::remove(std::uint64_t serial) {
    state_.require_exclusive("commands().remove");
    std::vector<QueuedCommand>& commands = state_.progress.commands;
    const auto found = std::ranges::find(commands.begin() + static_cast<std::ptrdiff_t>(done_), commands.end(), serial,
                                         &QueuedCommand::serial);
    if (found == commands.end()) {
        return false;
    }
    const QueuedCommand removed = std::move(*found);
    commands.erase(found);
    report(CommandStatus::Removed, removed);
    return true;
}

void CommandQueue::clear() {
    state_.require_exclusive("commands().clear");
    const std::vector<QueuedCommand> removed{pending().begin(), pending().end()};
    state_.progress.commands.resize(done_);
    for (const QueuedCommand& command : removed) {
        report(CommandStatus::Removed, command);
    }
}

void CommandQueue::drain() {
    state_.require_exclusive("execute_commands");
    if (state_.draining) {
        throw Error{
            "execute_commands: the queue is already being drained; what a command enqueues runs in the same drain"};
    }
    std::vector<QueuedCommand>& commands = state_.progress.commands;
    state_.draining = true;
    enqueued_in_drain_ = 0;
    const detail::AtExit end{[&] {
        commands.erase(commands.begin(), commands.begin() + static_cast<std::ptrdiff_t>(std::exchange(done_, 0)));
        state_.draining = false;
    }};
    while (done_ < commands.size()) {
        if (state_.listener != nullptr) {
            state_.listener->command_begins(commands[done_]);
        }
        QueuedCommand command = std::move(commands[done_++]);
        if (state_.step_spy != nullptr) [[unlikely]] {
            state_.step_spy->command_begins(command.value.ref());
        }
        run(command);
    }
}

void CommandQueue::run(const QueuedCommand& command) {
    const Type& type = command.value.type();
    std::optional<std::string> failure;
    {
        const WriterScope scope{*state_.world, state_.command_writer(type)};
        try {
            if (!type.can_execute()) {
                throw Error{type.name() + " cannot run: it is known only from a file, without its game's code"};
            }
            const auto execute = [&] { type.detail().execute(command.value, *state_.world); };
            if (state_.guard != nullptr) {
                state_.guard->run({state_, detail::GuardedCall::Kind::Command, type.detail().compiled, execute});
            } else {
                execute();
            }
        } catch (...) {
            failure = detail::exception_message();
            if (state_.listener != nullptr) {
                state_.listener->step_fails(*failure);
            }
        }
    }
    if (failure) {
        fail(command, std::move(*failure));
    } else {
        report(CommandStatus::Done, command);
    }
}

void CommandQueue::fail(const QueuedCommand& command, std::string message) {
    errors_.add({command.value, message, command.sender, state_.progress.clock.tick});
    report(CommandStatus::Failed, command, std::move(message));
}

void CommandQueue::report(CommandStatus status, const QueuedCommand& command, std::string message) {
    if (state_.listener != nullptr) {
        state_.listener->queue_changes(status, command);
    }
    if (state_.command_feed.has_subscribers()) {
        state_.command_feed.publish({status, command, std::move(message)});
    }
}

} // namespace oecs
