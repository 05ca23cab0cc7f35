#pragma once

#include <oecs/history/recorder.hpp>
#include <oecs/history/rows/image.hpp>

namespace oecs::detail {

/// Spells out a finding that the step `holder` keeps. Returns nothing if the guilty step is no longer kept.
[[nodiscard]] std::optional<Finding> finding_of(const History& history, Moment holder, const StepFinding& kept);

/// Looks through each step for NaNs and forgotten marks, on the recorder's thread.
class FindingWatch {
public:
    /// The image must outlast the watch.
    explicit FindingWatch(const Image& image) : image_(image) {}

    /// The step that is being made has left a NaN in a row, which may have been there `before`.
    void note_nan(std::uint32_t number, Entity entity, std::optional<std::string_view> before, std::string_view after);
    /// It has marked these rows of a type whose marks the game depends on.
    void note_marks(std::uint32_t number, const PageIds& marked);
    /// It was handed rows of a type whose marks the game does not depend on, or no longer does.
    void stop_watching(std::uint32_t number);
    /// It has become the step of that number, with these writes.
    void note_step(Moment number, Span<const WriteGroup> writes);
    /// A post begins, so a mark that has not come by now is forgotten. `next` is the number of the next step.
    void note_post(Moment next);
    void forget_marks();

    /// What the next step has to hold: the marks that were missed before it, and its own NaNs.
    std::vector<StepFinding> found;

private:
    /// Unpacks rows in a type that has none of the game's code, which must not run on this thread.
    const RowCodec& plain_codec(std::uint32_t number);
    [[nodiscard]] std::string changed_field(std::size_t index, std::uint32_t id);

    const Image& image_;
    std::map<std::uint32_t, RowCodec> plain_codecs_;
    /// The unmarked writes since the last post, each with the number of its step.
    std::vector<std::pair<Moment, WriteGroup>> unmarked_;
    std::size_t unmarked_bytes_ = 0;
    /// The rows that have been marked since the last post, of the types whose marks the game depends on.
    std::map<std::uint32_t, IdSet> marked_;
};

} // namespace oecs::detail
