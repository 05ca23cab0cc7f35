// The inputs of a history as console lines.

#include <oecs/debug/detail/input_lines.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/core/state/retype.hpp>
#include <oecs/core/world.hpp>
#include <oecs/history/capture/write_order.hpp>
#include <oecs/history/recorder.hpp>
#include <oecs/history/rows/image.hpp>
#include <oecs/history/value_diff.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/link_list.hpp>

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace oecs::detail {

namespace {

[[noreturn]] void refuse(const Step& step, const std::string& what) {
    throw Error{
        fmt::format("tick {}: no console line can {}; export this range as a recording instead", step.tick, what)};
}

class LineWriter {
public:
    /// `tell` is given the number of a step, with the share of it that is done as its fraction.
    LineWriter(const History& history, const World& world, std::set<std::string> undefined,
               std::function<void(double)> tell)
        : history_(history), world_(world), undefined_(std::move(undefined)), tell_(std::move(tell)) {}

    void add_input(Moment number) {
        tell_(static_cast<double>(number));
        const Step& step = history_.step(number);
        if (step.kind == StepKind::Call) {
            add_call(step);
            return;
        }
        if (step.is_reload()) {
            return;
        }
        if (step.kind != StepKind::Edit && step.kind != StepKind::Outside) {
            refuse(step, "repeat " + quote(writer_text(step)));
        }
        const StepExtras none;
        const StepExtras& extras = step.extras ? *step.extras : none;
        if (!extras.systems.empty() || !extras.removed_systems.empty()) {
            refuse(step, "change a system");
        }
        if (!extras.dequeued.empty() || !extras.emitted.empty()) {
            refuse(step, extras.dequeued.empty() ? "emit an event" : "remove a pending command");
        }
        add_writes(number);
        for (const QueuedCommand& command : extras.enqueued) {
            add(command_line(world_, command.value));
        }
    }

    std::string finish() {
        end_ticks();
        return std::move(text_);
    }

private:
    void end_ticks() {
        if (const std::size_t count = std::exchange(ticks_, 0); count > 0) {
            text_ += "tick" + (count > 1 ? ' ' + std::to_string(count) : "") + tick_time_ + '\n';
        }
    }

    void add(const std::string& line) {
        end_ticks();
        text_ += line + '\n';
    }

    // A post needs no line: every edit and drain ends with one.
    void add_call(const Step& step) {
        if (!step.group.empty()) {
            refuse(step, "run the group " + quote(step.group));
        }
        const std::string time =
            step.call_tick.type == TickType::Timed ? " dt=" + to_json(ValueView::of(step.call_tick.delta_time)) : "";
        if (step.call == CallKind::Tick) {
            if (time != tick_time_) {
                end_ticks();
            }
            tick_time_ = time;
            ++ticks_;
        } else if (step.call != CallKind::Post) {
            add(step.call == CallKind::OneSystem ? "step" + time : "drain");
        }
    }

    void add_writes(Moment number) {
        std::vector<Write> writes;
        const std::vector<WriteGroup>& groups = history_.step(number).writes;
        // One import may be most of the work. Each write is visited twice.
        double visits = 0;
        for (const WriteGroup& group : groups) {
            visits += 2 * static_cast<double>(group.count);
        }
        auto note_visit = [&, done = 0.0]() mutable { tell_(static_cast<double>(number) + done++ / visits); };
        for (std::size_t group = 0; group < groups.size(); ++group) {
            for (std::size_t index = 0; index < groups[group].count; ++index) {
                note_visit();
                writes.push_back(history_.write(number, group, index));
            }
        }
        std::set<Entity> destroyed;
        for (const Write& write : writes) {
            if (write.kind == ChangeKind::EntityRemoved) {
                destroyed.insert(write.entity);
            }
        }
        if (!sort_as_made(writes, history_, number)) {
            refuse(history_.step(number), "repeat a write that the same step took back");
        }
        for (const Write& write : writes) {
            note_visit();
            if (write.type != nullptr && undefined_.contains(write.type->name())) {
                refuse(history_.step(number),
                       "define the type " + quote(write.type->name()) + ", which came with a table");
            }
            if (write.kind == ChangeKind::EntityAdded) {
                const bool comes_back = history_.entity_at(number, write.entity.id()) == write.entity;
                add((comes_back ? "create " : "create # ") + entity_text(write.entity));
            } else if (write.type == nullptr) {
                add("destroy " + entity_text(write.entity));
            } else if (write.after) {
                add((write.before ? "set " : "add ") + subject(write) + values(write));
                // That line alone sends a retargeted link to the end.
                if (Value after = write.after; write.before && unplace_retargeted(write.before, after.ref())) {
                    const Field& last = write.type->fields().back();
                    add("set " + subject(write) + ' ' + last.name + '=' + to_json(write.after.field(last.name)));
                }
            } else if (!destroyed.contains(write.entity) || write.type->role() == Role::Relationship) {
                add("remove " + subject(write));
            }
        }
    }

    [[nodiscard]] std::string subject(const Write& write) const {
        const TypeId id = world_.schema().find(write.type->name());
        return owner_text(write.entity) + ' ' + quote_name(id ? world_.schema().display_name(id) : write.type->name());
    }

    static std::string values(const Write& write) {
        const ValueView after = write.after;
        if (after.kind() != Kind::Struct) {
            return '=' + to_json(after);
        }
        std::string text;
        for (std::size_t i = 0; i < after.type().fields().size(); ++i) {
            if (!write.before || !equal(write.before.view().field(i), after.field(i))) {
                text += ' ' + quote_name(after.type().fields()[i].name) + '=' + to_json(after.field(i));
            }
        }
        return text;
    }

    const History& history_;
    const World& world_;
    std::set<std::string> undefined_;
    std::function<void(double)> tell_;
    std::string text_;
    /// Ticks of one kind that have no line yet.
    std::size_t ticks_ = 0;
    std::string tick_time_;
};

} // namespace

std::string input_lines(const History& history, const World& world, Moment from, Moment to,
                        std::set<std::string> foreign, const oecs::Progress& progress) {
    if (!foreign.empty()) {
        const Image start = history.image(from);
        std::erase_if(foreign, [&](const std::string& name) {
            return std::ranges::any_of(start.types()->named(name), [&](std::uint32_t number) {
                return start.find(number) != nullptr && start.find(number)->rows().size() > 0;
            });
        });
    }
    const auto tell = [&](double place) {
        if (progress && !progress((place - static_cast<double>(from)) / static_cast<double>(to - from))) {
            throw Cancelled{};
        }
    };
    LineWriter lines{history, world, std::move(foreign), tell};
    for (Moment number = from; number < to; ++number) {
        const Step step = history.outline(number);
        if (step.kind == StepKind::Command && step.sender == Recorder::amended_sender()) {
            refuse(step, "change or skip a command that is in the queue");
        }
        if (const std::string_view type = retyped_by(step.writer); step.kind == StepKind::Load && !type.empty()) {
            refuse(step, "change the fields of " + quote(type) + ", as an import has");
        }
        if (step.is_input) {
            lines.add_input(number);
        }
    }
    return lines.finish();
}

std::string input_summary(const History& history, Moment number) {
    const Step step = history.outline(number);
    std::size_t count = 0;
    std::size_t main = 0;
    for (std::size_t group = 0; group < step.writes.size(); ++group) {
        count += step.writes[group].count;
        main = step.writes[group].type == nullptr ? group : main;
    }
    if (count == 0) {
        return "change to the systems or the queue";
    }
    const Write write = history.write(number, main, 0);
    const std::string more = count > 1 ? fmt::format(" ({} writes)", count) : "";
    if (write.type == nullptr) {
        return (write.kind == ChangeKind::EntityAdded ? "create " : "destroy ") + owner_text(write.entity) + more;
    }
    if (write.kind != ChangeKind::ComponentModified) {
        return (write.after ? "add " : "remove ") + owner_text(write.entity) + ' ' +
               std::string{write.type->short_name()} + more;
    }
    std::string text = "set " + owner_text(write.entity);
    for (const FieldChange& change : changed_fields(write.before, write.after, 1)) {
        text += ' ' + field_text(*write.type, change.field) + '=' + preview(change.after);
    }
    return text + more;
}

} // namespace oecs::detail
