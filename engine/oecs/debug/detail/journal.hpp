#pragma once

#include <oecs/debug/detail/lineage.hpp>
#include <oecs/debug/log_entries.hpp>
#include <oecs/systems/system_group.hpp>

#include <unordered_map>

namespace oecs {
class FaultBarrier;
class Timeline;
struct Finding;
} // namespace oecs

namespace oecs::detail {

/// The tick that is part done or, between ticks, the last that has ended.
std::uint64_t log_tick(const World& world);

/// Whether a person changed the world in this step, other than by sending a command.
bool is_hand_edit(const Step& step);

/// Keeps a session's logs from what its world reports.
class Journal {
public:
    /// Starts with the commands that are pending.
    explicit Journal(SystemGroup& systems);
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;

    /// From now on entries carry their steps. Logs what the timeline's history holds already.
    void follow(const Timeline& timeline);
    /// Makes the logs those of the history that has just become the present one.
    void sort_out(const Lineage& lineage);

    /// Adds the new errors of systems and subscribers to `problems`.
    void collect_errors();
    /// Gives the stacks of `problems` their files and lines, as far as `barrier` has found them.
    void complete_stacks();
    void note(const Finding& finding);
    /// Logs a step if it is a hand edit, which was not made through this session's editor, and returns whether it is.
    bool note_edit(Moment number);
    /// Logs the commands, events and failure of a step that an attached game took.
    void note_followed(Moment number);
    /// If that step was a load that replaced the queue, which reports nothing, logs what left it and what came.
    void note_load(Moment number);
    /// Gives the failure of that step its stack.
    void note_stack(Moment number, std::string stack);
    /// The serial of the newest entry of the command with that number in the queue, or else `commands.end_serial()`.
    [[nodiscard]] std::uint64_t entry_of(std::uint64_t queue_serial) const;
    /// Lists the pending commands again if the log has been cleared, since only an entry can remove one.
    void keep_pending_listed();

    [[nodiscard]] std::uint64_t tick() const { return running_tick.value_or(log_tick(world_)); }
    /// Gives an entry the step that is under way, or with `ended` the one that has just ended.
    template <class Entry> Entry stamped(Entry entry, bool ended) const {
        stamp(entry.step, entry.generation, ended);
        return entry;
    }

    Log<CommandEntry> commands;
    Log<EventEntry> events;
    Log<Problem> problems;
    /// Set while the session runs a tick or a part of one.
    std::optional<std::uint64_t> running_tick;
    /// That of the world, if it has one.
    FaultBarrier* barrier = nullptr;

private:
    void stamp(std::optional<Moment>& step, std::uint64_t& generation, bool ended) const;
    void note(const CommandReport& report);
    void note_recorded(Moment number);
    void note_outcome(Moment number);
    void list_pending();

    const SystemGroup& systems_;
    World& world_;
    const Timeline* timeline_ = nullptr;
    /// The serials of the entries of pending commands, by their numbers in the queue.
    std::unordered_map<std::uint64_t, std::uint64_t> pending_;
    /// The first serial of `commands` after it was last cleared.
    std::uint64_t cleared_at_ = 0;
    /// The serials of the problems into which repeats are folded, by kind, writer, type and field.
    std::map<std::tuple<ProblemKind, std::string, TypeId, std::string>, std::uint64_t> folded_;
    /// The entries of other branches.
    std::vector<CommandEntry> commands_aside_;
    std::vector<EventEntry> events_aside_;
    std::vector<Problem> problems_aside_;
    /// The serial of the first problem whose stack may not be complete.
    std::uint64_t stacks_complete_ = 0;
    std::uint64_t system_errors_seen_ = 0;
    std::uint64_t subscriber_errors_seen_ = 0;
    Subscription command_watch_;
    Subscription event_watch_;
};

} // namespace oecs::detail
