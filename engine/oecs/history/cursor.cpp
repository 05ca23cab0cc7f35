#include <oecs/history/cursor.hpp>

#include <oecs/history/replaying/follower.hpp>
#include <oecs/history/store/step_store.hpp>

namespace oecs {

HistoryCursor::HistoryCursor(const History& history, Moment moment)
    : history_(history), moment_(moment), image_(std::make_unique<detail::Image>(history.image(moment))),
      follower_(std::make_unique<detail::WorldFollower>(world_)) {
    refill();
}

HistoryCursor::~HistoryCursor() = default;

void HistoryCursor::refill() {
    // Every type is known from the start, so that a query can name one that no entity has yet.
    std::vector<std::uint32_t> numbers;
    for (std::uint32_t number = 1; number < image_->types()->size(); ++number) {
        const Type& type = image_->types()->codec(number).type();
        if (type.role() != Role::System && !world_.schema().find(type.name())) {
            numbers.push_back(number);
        }
    }
    follower_->set_types(std::move(numbers));
    follower_->start_afresh();
    follower_->catch_up(*image_);
}

bool HistoryCursor::advance() {
    if (moment_ == history_.last()) {
        return false;
    }
    advance_to(moment_ + 1);
    return true;
}

void HistoryCursor::advance_to(Moment moment) {
    const Moment start = moment > moment_ + 1 ? history_.segment_start(moment) : moment_;
    if (start > history_.segment_end(moment_) || (start > moment_ && history_.is_light(start - 1))) {
        go_to(moment);
        return;
    }
    bool has_load = false;
    for (; moment_ < moment; ++moment_) {
        const Step step = history_.step(moment_);
        history_.store().reading(moment_, [&] { image_->apply(step); });
        follower_->note(step, *image_->types());
        has_load = has_load || step.kind == StepKind::Load;
    }
    has_load ? refill() : follower_->catch_up(*image_);
}

void HistoryCursor::go_to(Moment moment) {
    *image_ = history_.image(moment);
    moment_ = moment;
    refill();
}

} // namespace oecs
