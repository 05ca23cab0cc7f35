#include <oecs/history/step.hpp>

namespace oecs {

Writer gap_writer() {
    return {WriterKind::Edit, "gap"};
}

bool is_gap(const Step& step) {
    return step.kind == StepKind::Load && step.writer.name() == "gap";
}

std::string writer_text(const Step& step) {
    switch (step.kind) {
    case StepKind::Load:
        return is_gap(step) ? "gap" : "load";
    case StepKind::TickEnd:
        return "end of the tick";
    case StepKind::Call:
        if (step.call <= CallKind::Step) {
            return step.begins_tick() ? "start of the tick" : "next system";
        }
        return step.call == CallKind::Drain ? "drain" : "post";
    default:
        return std::string{step.writer.name()};
    }
}

} // namespace oecs
