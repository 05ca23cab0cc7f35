#include <oecs/history/step.hpp>

#include <oecs/core/state/retype.hpp>

namespace oecs {

Writer detail::gap_writer() {
    return {WriterKind::Edit, "gap"};
}

bool Step::is_gap() const {
    return kind == StepKind::Load && writer == detail::gap_writer();
}

Writer detail::reload_writer() {
    return {WriterKind::Edit, "reload"};
}

bool Step::is_reload() const {
    return kind == StepKind::Load && writer == detail::reload_writer();
}

std::string writer_text(const Step& step) {
    switch (step.kind) {
    case StepKind::Load:
        if (!detail::retyped_by(step.writer).empty()) {
            return "import";
        }
        return step.is_reload() || step.is_gap() ? std::string{step.writer.name()} : "load";
    case StepKind::TickEnd:
        return "end of the tick";
    case StepKind::Call:
        if (step.call <= CallKind::OneSystem) {
            return step.begins_tick() ? "start of the tick" : "next system";
        }
        return step.call == CallKind::Drain ? "drain" : "post";
    default:
        return std::string{step.writer.name()};
    }
}

} // namespace oecs
