#include <oecs/history/step.hpp>

namespace oecs {

std::string writer_text(const Step& step) {
    switch (step.kind) {
    case StepKind::Load:
        return "load";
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
