#pragma once

#include <oecs/control/condition.hpp>
#include <oecs/core/log.hpp>
#include <oecs/debug/log_entries.hpp>
#include <oecs/history/timeline.hpp>

#include <unordered_map>

namespace oecs::detail {

/// Returns the tick that is part done or, between ticks, the last that has ended.
std::uint64_t log_tick(const World& world);
/// Whether a person changed the world in this step, other than by sending a command.
bool is_hand_edit(const Step& step);
/// Returns the kind of problem that the failure of this step is.
ProblemKind failure_kind(const Step& step);
/// Returns a command as the source of a problem names it.
std::string source_text(const World& world, ValueView command);

/// A session's logs, which are views of its history. Their entries are read from its steps, and all are read again when
/// the history branches. What a step does not record, such as a stack, is kept as a note in the history, and so goes
/// with its branch. Only a problem that belongs to no step is kept here alone.
///
/// An entry stays listed after its step has made room for newer ones. Steps are read only when a log is asked for, and
/// of a long history only as many as the logs could hold.
class Logs {
public:
    explicit Logs(const World& world) : world_(world) {}

    /// Lists the whole of the timeline's history, in the place of what was read from it before. `is_news` goes to the
    /// problems.
    void read(Timeline& timeline, bool is_news);
    /// These list what the history has gained: its commands, edits and events, and its problems.
    void read_entries();
    void read_problems();

    void add(Problem problem);
    void add(const Finding& finding);
    void add(Hit hit);
    /// Gives the failure of a step its stack.
    void add_stack(Moment number, std::string stack);
    /// Gives the first hand edit from that step on the words and the entity of the request that made it.
    void describe_edit(Moment number, std::string text, Entity entity);

    /// Returns the serial of the newest entry for the command with this serial in the world's queue, or else
    /// `commands.end_serial()`.
    [[nodiscard]] std::uint64_t entry_of(std::uint64_t queue_serial);

    Log<CommandEntry> commands;
    Log<EventEntry> events;
    Log<Problem> problems;
    Log<Hit> hits;

private:
    struct Stack {
        std::string text;
    };
    struct EditWords {
        std::string text;
        Entity entity;
    };

    void note(Moment number, std::any note);
    void read_note(Moment number, const std::any& note);
    void read_step_entries(Moment number);
    void read_step_problems(Moment number);
    void read_queue(const Step& step, std::optional<Moment> number);
    void list(Problem problem);
    [[nodiscard]] Problem problem_of(const Finding& finding) const;
    [[nodiscard]] Value runnable(const Value& command) const;

    const World& world_;
    Timeline* timeline_ = nullptr;
    bool is_news_ = true;
    /// The moments up to which the steps have been read for entries, if that has begun, and for problems.
    std::optional<Moment> entries_read_;
    Moment problems_read_ = 0;
    /// The history's notes about the steps that have not been read yet.
    std::multimap<Moment, std::any> waiting_words_;
    std::multimap<Moment, std::any> waiting_problems_;
    /// The serials of the entries of pending commands, by the commands' serials in the world's queue.
    std::unordered_map<std::uint64_t, std::uint64_t> pending_;
    /// The serials of the problems into which repeats are folded, by kind, writer, type and field.
    std::map<std::tuple<ProblemKind, std::string, TypeId, std::string>, std::uint64_t> folded_;
};

} // namespace oecs::detail
