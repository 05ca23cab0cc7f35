#pragma once

#include <oecs/history/detail/comparer.hpp>
#include <oecs/history/recorder.hpp>

namespace oecs::detail {

/// Looks through each step for what a Finding reports.
class FindingWatch {
public:
    explicit FindingWatch(State& state) : state_(state) {}

    /// To be called before `state.touched` is cleared.
    void note_marks();
    void note_step(const History& history, const Comparer::Notes& notes);
    /// A post begins, so a mark that has not come by now is forgotten.
    void note_post(const History& history);
    void fail(const History& history, const Type* type, const std::string& message) const;
    void reset();

    std::function<void(const Finding&)> callback;

private:
    void find_nans(const History& history, const Comparer::Notes& notes) const;

    State& state_;
    /// Steps, and their groups of unmarked writes.
    std::vector<std::pair<Moment, std::size_t>> unmarked_;
    /// In `rows`, what has been marked since the last post, of the types that the game observes.
    Touched marked_;
};

} // namespace oecs::detail
