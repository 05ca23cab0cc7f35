#pragma once

#include <oecs/history/capture/write_finder.hpp>
#include <oecs/history/recorder.hpp>

namespace oecs::detail {

/// Spells out a finding that the step `holder` keeps. Returns nothing if the guilty step is no longer kept.
[[nodiscard]] std::optional<Finding> finding_of(const History& history, Moment holder, const StepFinding& kept);

/// Looks through each step for what a Finding reports.
class FindingWatch {
public:
    explicit FindingWatch(State& state) : state_(state) {}

    /// Remembers which rows have been marked. Call it before `state.touched` is cleared.
    void note_marks();
    /// What the step that is about to be appended must hold: its own NaNs, and the marks missed since the last step.
    [[nodiscard]] std::vector<StepFinding> take(const History& history, const Step& step,
                                                const WriteFinder::Notes& notes);
    void note_step(const History& history);
    /// A post begins, so a mark that has not come by now is forgotten.
    void note_post(const History& history);
    void fail(const History& history, const Type* type, const std::string& message) const;
    void reset();
    /// Whether there are findings that no step holds yet.
    [[nodiscard]] bool has_unrecorded() const { return !missed_.empty(); }

    std::function<void(const Finding&)> callback;

private:
    /// Whether a subscriber of the game, or a system that asks what has changed, depends on the marks of this type.
    [[nodiscard]] bool needs_marks(TypeId type) const;
    void find_nans(const Image& tip, const WriteGroup& group, const PageIds& suspects);
    void tell(const History& history, Moment holder, const StepFinding& kept) const;

    State& state_;
    /// The unmarked writes since the last post, each as a step's number and the index of its group.
    std::vector<std::pair<Moment, std::size_t>> unmarked_;
    /// The rows that have been marked since the last post, of the types that the game observes. Only `rows` is used.
    Touched marked_;
    /// Forgotten marks, for the next step to hold.
    std::vector<StepFinding> missed_;
    /// The NaNs that the step which is being appended has made, one for each type.
    std::vector<StepFinding> nans_;
};

} // namespace oecs::detail
