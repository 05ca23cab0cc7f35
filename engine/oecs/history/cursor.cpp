#include <oecs/history/cursor.hpp>

#include <oecs/history/replaying/follower.hpp>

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
    const Step& step = history_.step(moment_++);
    image_->apply(step);
    follower_->note(step, *image_->types());
    step.kind == StepKind::Load ? refill() : follower_->catch_up(*image_);
    return true;
}

void HistoryCursor::go_to(Moment moment) {
    *image_ = history_.image(moment);
    moment_ = moment;
    refill();
}

} // namespace oecs
