#include <oecs/why/detail/last_writes.hpp>

#include <oecs/core/state/state.hpp>
#include <oecs/history/cursor.hpp>
#include <oecs/history/value_diff.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/field_path.hpp>
#include <oecs/why/detail/leaves.hpp>

namespace oecs::detail {

namespace {

ValueView part_at(const ValueView& whole, const std::string& field) {
    try {
        return whole ? FieldPath{whole.type(), field}.find(whole) : whole;
    } catch (const TextError&) {
        return {}; // the type had another shape then
    }
}

/// The path of the smallest part that holds all the differences between two values.
std::string changed_part(const ValueView& before, const ValueView& after) {
    const std::vector<FieldChange> changes = changed_fields(before, after);
    std::string common = changes.empty() ? "" : changes.front().field;
    const auto holds_all = [&] {
        return std::ranges::all_of(changes,
                                   [&](const FieldChange& change) { return fields_overlap(change.field, common); });
    };
    while (!holds_all()) {
        const std::size_t cut = common.find_last_of(".[");
        common.resize(cut == std::string::npos ? 0 : cut);
    }
    return common;
}

} // namespace

void set_step(Cause& line, const History& history, Moment step) {
    const Step outline = history.outline(step);
    line.step = step;
    line.tick = line.first_tick = outline.tick;
    line.writer = writer_text(outline);
}

LastWrites::LastWrites(const History& history, Moment before, const Progress& progress)
    : history_(history), before_(before), progress_(progress) {}

void LastWrites::visit(const Cause& subject, const std::function<bool(const PartWrite&)>& visit) const {
    const bool is_life = subject.kind == CauseKind::Life;
    const auto visit_if_changed = [&](const Write& write) {
        if (is_life != (write.type == nullptr)) {
            return true;
        }
        if (is_life) {
            const ValueView alive = ValueView::of(subject.entity);
            return visit(write.kind == ChangeKind::EntityAdded ? PartWrite{write.step, {}, alive}
                                                               : PartWrite{write.step, alive, {}});
        }
        const PartWrite part{write.step, part_at(write.before, subject.field), part_at(write.after, subject.field)};
        const bool is_same =
            (subject.kind == CauseKind::Presence && part.before && part.after) || is_unchanged(part.before, part.after);
        return is_same || visit(part);
    };
    history_.visit_writes(subject.entity, subject.type, visit_if_changed, {.to = before_, .progress = progress_});
}

void LastWrites::adopt(Cause& line, const PartWrite& write) const {
    set_step(line, history_, write.step);
    line.before = preview(write.before, longest_shown_value);
    line.after = preview(write.after, longest_shown_value);
    line.is_nan = write.after && has_nan(write.after);
}

Cause LastWrites::line_for(const RerunInput& input) {
    Cause line{input.kind, input.influence, input.entity, input.label, input.type, input.field};
    line.after = input.kind == CauseKind::Life ? entity_text(input.entity) : input.value;
    line.is_nan = input.is_nan;
    line.serial = input.serial;
    line.is_previous = input.is_previous;
    return line;
}

Cause LastWrites::complete(Cause line) const {
    if (line.kind == CauseKind::Event) {
        find_emitter(line);
    } else if (line.kind == CauseKind::Command) {
        find_sender(line);
    } else if (line.kind <= CauseKind::Life) {
        Moment read_at = before_;
        while (line.is_previous && read_at > history_.first() && !history_.outline(--read_at).begins_tick()) {
        }
        visit(line, [&](const PartWrite& write) {
            if (write.step < read_at) {
                adopt(line, write);
            }
            return !line.step;
        });
    }
    return line;
}

Cause LastWrites::asked(Cause line) const {
    visit(line, [&](const PartWrite& write) {
        // Nobody means all of a map, or all of a component of which one field has changed.
        const bool is_broad = write.before && write.after && (line.field.empty() || write.after.kind() > Kind::Struct);
        const std::string inner = is_broad ? changed_part(write.before, write.after) : "";
        line.field = join_fields(line.field, inner);
        adopt(line, {write.step, part_at(write.before, inner), part_at(write.after, inner)});
        return false;
    });
    if (line.step) {
        return line;
    }
    const HistoryCursor then{history_, before_};
    const TypeId type = then.world().schema().find(line.type);
    const bool is_alive = then.world().is_alive(line.entity);
    const ValueView value = line.kind == CauseKind::Life ? (is_alive ? ValueView::of(line.entity) : ValueView{})
                            : type                       ? part_at(then.world().try_read(line.entity, type), line.field)
                                                         : ValueView{};
    if (!value) {
        throw Error{entity_text(line.entity) + (is_alive ? " has no " + line.subject() : " has not been created") +
                    " by tick " + std::to_string(history_.tick_at(before_))};
    }
    line.after = preview(value, longest_shown_value);
    line.is_nan = has_nan(value);
    return line;
}

void LastWrites::find_emitter(Cause& line) const {
    const auto next_event_at = [&](Moment moment) {
        return moment > history_.first() ? history_.outline(moment - 1).next_event
                                         : state_of(HistoryCursor{history_, moment}.world()).progress.next_event;
    };
    // An event is read soon after it is emitted. Serials may fall at a load, which then has brought it.
    for (Moment step = before_; step-- > history_.first();) {
        if (history_.outline(step).kind == StepKind::Load || next_event_at(step) <= line.serial) {
            set_step(line, history_, step);
            line.sent_after = next_event_at(step + 1) - 1 - line.serial;
            return;
        }
    }
}

void LastWrites::find_sender(Cause& line) const {
    const Step ran = history_.outline(before_);
    line.writer = ran.sender.name();
    if (!ran.cause || *ran.cause < history_.first() || history_.outline(*ran.cause).writer != ran.sender) {
        return;
    }
    set_step(line, history_, *ran.cause);
    // The queue is first in, first out, so the others that the same step sent later run next.
    history_.visit_outlines(before_ + 1, history_.next_tick(before_ + 1), [&](Moment, const Step& later) {
        const bool is_command = later.kind == StepKind::Command && !later.continues;
        line.sent_after += is_command && later.cause == ran.cause ? 1 : 0;
        return !is_command || later.cause == ran.cause;
    });
}

} // namespace oecs::detail
