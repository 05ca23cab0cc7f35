#pragma once

#include <oecs/history/divergence.hpp>

#include <array>

namespace oecs::detail {

/// The steps of a history from one moment up to another.
struct Stretch {
    const History& history;
    Moment from;
    Moment to;

    /// The numbers of the steps for whose outlines `wanted` is true.
    [[nodiscard]] std::vector<Moment> steps(const std::function<bool(const Step&)>& wanted) const;
};

/// If the game did in `cut` just what it did at the start of `whole`, and then `cut` breaks off, this is the moment of
/// `whole` at which it does.
[[nodiscard]] std::optional<Moment> breaking_point(const Stretch& cut, const Stretch& whole);

/// Whether two stretches are the same step for step, by their outlines and checksums alone. If they began with equal
/// worlds, they end with equal ones. The two histories must number their types and names alike.
[[nodiscard]] bool repeats_exactly(const Stretch& a, const Stretch& b);

/// Says how the inputs of two stretches first differ, or returns "". The two must begin with equal worlds.
[[nodiscard]] std::string compare_inputs(const Stretch& a, const Stretch& b);

/// Gathers what comparing two runs, stretch by stretch, has found: the first difference, and all that was left out.
class Verdict {
public:
    /// `names` are what its phrases call the runs A and B.
    Verdict(DiffOptions options, std::array<std::string, 2> names);

    /// Compares two stretches that began alike, given the worlds at their ends.
    void compare(const Stretch& a, const World& end_a, const Stretch& b, const World& end_b);
    /// Notes that two stretches do not repeat one another, where one is light and its values cannot be had.
    void blame_light(const Stretch& a, const Stretch& b);
    /// Notes a difference that the caller has found, and the steps that made it.
    void blame(const Stretch& a, std::optional<Moment> step_a, const Stretch& b, std::optional<Moment> step_b,
               Difference difference);
    /// Notes something that could not be compared.
    void omit(std::string what);
    /// Notes the gaps and the components left out in a stretch of run A (0) or B (1). Returns whether it has a gap.
    bool omit_unrecorded(const Stretch& stretch, std::size_t side);

    [[nodiscard]] bool has_difference() const { return found_.has_difference(); }
    /// Returns nothing if there is no difference and nothing was left out.
    [[nodiscard]] std::optional<Divergence> result() const;

private:
    DiffOptions options_;
    std::array<std::string, 2> names_;
    std::array<bool, 2> has_begun_{};
    Divergence found_;
};

} // namespace oecs::detail
