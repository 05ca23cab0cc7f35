#pragma once

// What a history says about where a value, an event or a command came from.

#include <oecs/history/history.hpp>
#include <oecs/io/progress.hpp>
#include <oecs/why/detail/messages.hpp>

namespace oecs::detail {

/// A write that changed one part of a component. The views are empty where there was no such part.
struct PartWrite {
    Moment step = 0;
    ValueView before;
    ValueView after;
};

/// Looks back through a history from one moment.
class LastWrites {
public:
    LastWrites(const History& history, Moment before, const Progress& progress);

    /// Calls `visit` for the writes that changed what a cause is about, from the newest back, until it returns false.
    /// The cause's kind is Value, Presence or Life.
    void visit(const Cause& subject, const std::function<bool(const PartWrite&)>& visit) const;

    /// Returns the line for something that the step at this moment read, without looking for its write.
    [[nodiscard]] static Cause line_for(const RerunInput& input);
    /// Gives such a line the step that wrote or sent it, if the history has that.
    [[nodiscard]] Cause complete(Cause line) const;
    /// Returns the line for a value that was asked about, as `Why::last_write` does.
    [[nodiscard]] Cause asked(Cause line) const;
    /// Makes a line stand for that write.
    void adopt(Cause& line, const PartWrite& write) const;

private:
    void find_emitter(Cause& line) const;
    void find_sender(Cause& line) const;

    const History& history_;
    Moment before_;
    const Progress& progress_;
};

/// Gives a line the number, tick and writer of a step.
void set_step(Cause& line, const History& history, Moment step);

} // namespace oecs::detail
