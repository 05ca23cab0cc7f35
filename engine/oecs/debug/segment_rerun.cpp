#include <oecs/debug/segment_rerun.hpp>

#include <oecs/history/store/step_store.hpp>

namespace oecs {

bool SegmentRerun::is_needed(const History& history, Moment step) {
    return step >= history.first() && step < history.last() && history.can_remake() &&
           history.store().step_to_remake(step).has_value();
}

void SegmentRerun::watch(const History& history, Progress progress) {
    history.store().remake_progress = std::move(progress);
}

SegmentRerun::SegmentRerun(const History& history, Moment step)
    : copy_(history.detached()), step_(history.store().step_to_remake(step).value_or(step)),
      block_(history.store().block_of(step_)->id()), code_(history.store().make_game) {}

void SegmentRerun::run(const Progress& progress) {
    const History copy = *std::exchange(copy_, std::nullopt);
    watch(copy, progress);
    copy.store().remake(step_);
    made_ = copy.store().remade;
}

bool SegmentRerun::serves(const History& history, Moment step) const {
    const detail::StepStore& steps = history.store();
    const detail::Block* block = step_ >= steps.first() ? steps.block_of(step_) : nullptr;
    return block != nullptr && block->id() == block_ && steps.make_game == code_ &&
           history.segment_start(step) == history.segment_start(step_);
}

void SegmentRerun::give_to(const History& history) const {
    history.store().remade = made_;
}

} // namespace oecs
