#pragma once

#include <oecs/core/log.hpp>
#include <oecs/core/writer.hpp>
#include <oecs/schema/value.hpp>
#include <oecs/types/span.hpp>

namespace oecs {

namespace detail {
struct State;
}

/// A command that has been enqueued.
struct QueuedCommand {
    /// Counts a world's commands from 1. It is not saved: a load numbers the pending commands anew.
    std::uint64_t serial = 0;
    Value value{};
    /// The writer who enqueued the command. It is not saved either.
    Writer sender{};
};

/// How far a command has got.
enum class CommandStatus : std::uint8_t {
    Enqueued,
    Done,
    Failed,
    Removed, ///< taken out of the queue without being run
};

/// What `World::observe_commands` reports.
struct CommandReport {
    CommandStatus status = CommandStatus::Enqueued;
    QueuedCommand command{};
    /// If the command failed, this is the message of its exception.
    std::string message{};
};

/// A command that threw.
struct CommandError {
    Value command{};
    std::string message{};
    Writer sender{};
    /// The world's tick count when the command threw.
    std::uint64_t tick = 0;
};

/// A world's commands, first in, first out. `World::execute_commands` and every tick drain it.
class CommandQueue {
public:
    static constexpr std::size_t default_limit = 1'000'000;

    explicit CommandQueue(detail::State& state) : state_(state) {}
    CommandQueue(const CommandQueue&) = delete;
    CommandQueue& operator=(const CommandQueue&) = delete;

    /// Adds a command to the end of the queue. One that is enqueued during a drain runs in the same drain.
    template <class T> void enqueue(const T& command) {
        static_assert(Command<T>, "describe the command with OECS_COMMAND");
        enqueue(Value::of(command));
    }
    void enqueue(Value command);

    /// Counts the commands that wait to run.
    [[nodiscard]] std::size_t size() const { return pending().size(); }
    [[nodiscard]] bool empty() const { return pending().empty(); }
    /// Returns the commands that wait to run, in order. The span is valid until the queue changes.
    [[nodiscard]] Span<const QueuedCommand> pending() const;

    /// Takes a command out of the queue without running it. Returns false if no pending command has that serial.
    bool remove(std::uint64_t serial);
    /// Removes the pending commands without running them.
    void clear();

    /// The commands that threw.
    [[nodiscard]] const Log<CommandError>& errors() const { return errors_; }
    void clear_errors() { errors_.clear(); }

    /// How many commands may be enqueued during one drain. The rest are dropped, with one error.
    void set_limit(std::size_t limit) { limit_ = limit; }
    [[nodiscard]] std::size_t limit() const { return limit_; }

private:
    friend class World;
    friend struct detail::State;

    void drain();
    void run(const QueuedCommand& command);
    void fail(const QueuedCommand& command, std::string message);
    void report(CommandStatus status, const QueuedCommand& command, std::string message = {});

    detail::State& state_;
    Log<CommandError> errors_;
    std::size_t limit_ = default_limit;
    std::size_t done_ = 0; ///< how many at the front of the queue a drain has taken
    std::size_t enqueued_in_drain_ = 0;
};

} // namespace oecs
