#include <oecs/why/detail/self_feeding.hpp>

#include <oecs/schema/value_text.hpp>
#include <oecs/why/detail/last_writes.hpp>
#include <oecs/why/detail/leaves.hpp>
#include <oecs/why/detail/rerun_job.hpp>

#include <algorithm>
#include <cmath>

namespace oecs::detail {

namespace {

constexpr std::size_t most_earlier_to_check = 500;

/// The oldest write of a run so far, and how many the run has down to it.
struct RunStart {
    Moment step = 0;
    std::uint64_t writes = 0;
    std::string before{};
};

/// Whether a write moved a number by `stride`, as exactly as its type can. Without a stride, it sets one.
bool keeps_stride(const PartWrite& write, std::optional<double>& stride) {
    if (!is_number(write.after.kind()) || write.before.kind() != write.after.kind()) {
        return false;
    }
    const double before = write.before.as_double();
    const double after = write.after.as_double();
    const double rounding = write.after.kind() == Kind::Float    ? 2.4e-7
                            : write.after.kind() == Kind::Double ? 4.5e-16
                                                                 : 0;
    const double tolerance = rounding * (std::max(std::abs(before), std::abs(after)) + std::abs(stride.value_or(0)));
    const bool keeps = stride && std::abs(after - before - *stride) <= tolerance;
    stride = after - before;
    return keeps;
}

} // namespace

void collapse_self_feeding(const History& history, const GameCode& code, const Progress& progress, WhyAnswer& result) {
    Cause& line = result.write;
    const auto is_itself = [&](const Cause& input) {
        return input.kind == CauseKind::Value && input.entity == line.entity && input.type == line.type &&
               input.field == line.field;
    };
    const auto self = std::ranges::find_if(result.inputs, is_itself);
    if (line.kind != CauseKind::Value || self == result.inputs.end() || self->influence != Influence::Value ||
        !result.is_complete || std::ranges::count(result.inputs, Influence::Value, &Cause::influence) > 1) {
        return;
    }

    // An earlier write that moved the value as far as the one after it is taken to have had the same cause. Any other
    // must come out the same when the traced step is given its old value. `starts` has the run's start before each.
    RerunRequest request{
        .task = RerunTask::CheckEarlier, .entity = line.entity, .type = line.type, .field = line.field};
    std::vector<RunStart> starts(1);
    std::optional<double> stride;
    std::uint64_t tick = line.tick;
    const LastWrites writes{history, *line.step + 1, progress};
    writes.visit(line, [&](const PartWrite& write) {
        const Step step = history.outline(write.step);
        if (writer_text(step) != line.writer || step.tick + 1 < std::exchange(tick, step.tick) || !write.before ||
            !write.after) {
            return false;
        }
        if (!keeps_stride(write, stride) && write.step != line.step) {
            if (request.earlier.size() == most_earlier_to_check) {
                return false;
            }
            request.earlier.emplace_back(to_json(write.before), to_json(write.after));
            starts.push_back(starts.back());
        }
        starts.back() = {write.step, starts.back().writes + 1, preview(write.before, longest_shown_value)};
        return true;
    });
    const std::uint64_t confirmed =
        request.earlier.empty() ? 0 : RerunJob{history, *line.step, code, request}.wait(progress).confirmed;
    const RunStart& start = starts.at(confirmed);
    if (start.writes < 2) {
        return;
    }
    line.writes = start.writes;
    line.first_tick = history.outline(start.step).tick;
    line.before = start.before;
    Cause earlier{line.kind, Influence::Value, line.entity, self->label, line.type, line.field};
    earlier.after = start.before;
    *self = LastWrites{history, start.step, progress}.complete(std::move(earlier));
}

} // namespace oecs::detail
