// Finds how the inputs of two runs first differ.

#include <oecs/history/detail/verdict.hpp>

#include <oecs/history/recorder.hpp>
#include <oecs/history/rows/image.hpp>
#include <oecs/history/value_diff.hpp>
#include <oecs/schema/value_text.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

using Texts = std::pair<std::string, std::string>;

std::string value_text(const Value& value) {
    return value ? std::string{value.type().short_name()} + ' ' + to_json(value) : "nothing";
}

// An attached game begins a replay with a load that changes nothing, and new code with one that changes only layouts.
bool only_carries_over(const History& history, Moment number) {
    const Step step = history.step(number);
    std::vector<std::size_t> removed;
    std::vector<std::size_t> added;
    for (const WriteGroup& group : step.writes) {
        if (group.type == nullptr || group.kind == ChangeKind::ComponentModified) {
            return false;
        }
        (group.kind == ChangeKind::ComponentAdded ? added : removed).push_back(group.count);
    }
    if (!step.extras || step.clock.tick != history.tick_at(number) || !std::ranges::is_permutation(removed, added)) {
        return false;
    }
    const auto same = [](const QueuedCommand& command, const auto& entry) {
        return value_text(command.value) == value_text(entry.second.value);
    };
    return std::ranges::equal(step.extras->enqueued, history.image(number).commands(), same);
}

// Stepping through a tick is the same input as running it, and the game itself decides whether a post does anything.
std::vector<Moment> inputs_of(const Stretch& stretch) {
    std::vector<Moment> numbers = stretch.steps([](const Step& step) {
        return step.is_input && !step.is_reload() &&
               (step.kind != StepKind::Call || step.begins_tick() || step.call == CallKind::Drain);
    });
    std::erase_if(numbers, [&](Moment number) {
        return stretch.history.outline(number).kind == StepKind::Load && only_carries_over(stretch.history, number);
    });
    return numbers;
}

std::string write_text(const Write& write) {
    constexpr const char* verbs[] = {"create ", "destroy ", "add ", "remove ", "set "};
    std::string text = verbs[static_cast<std::size_t>(write.kind)] + entity_text(write.entity);
    if (write.kind == ChangeKind::ComponentModified) {
        for (const FieldChange& change : changed_fields(write.before, write.after)) {
            text += ' ' + field_text(*write.type, change.field) + '=' + (change.after ? to_json(change.after) : "none");
        }
    } else if (write.type != nullptr) {
        text += ' ' + (write.after ? value_text(write.after) : std::string{write.type->short_name()});
    }
    return text;
}

// All that an input does besides its writes.
std::vector<std::string> other_parts(const Step& step) {
    if (step.kind == StepKind::Call) {
        const bool timed = step.call_tick.type == TickType::Timed;
        const std::string time = timed ? " dt=" + to_field_text(ValueView::of(step.call_tick.delta_time)) : "";
        return {step.begins_tick() ? "tick" + time + (step.group.empty() ? "" : " of " + step.group) : "drain"};
    }
    std::vector<std::string> parts;
    if (step.kind == StepKind::Load) {
        parts.push_back("a load of tick " + std::to_string(step.clock.tick));
    }
    if (const auto& extras = step.extras) {
        for (const QueuedCommand& command : extras->enqueued) {
            parts.push_back(value_text(command.value));
        }
        for (const StoredEvent& event : extras->emitted) {
            parts.push_back("emit " + value_text(event.value));
        }
        for (const SystemRecord& system : extras->systems) {
            parts.push_back("system " + system.name + (system.enabled ? " on" : " off") +
                            (system.state ? ' ' + to_json(system.state) : ""));
        }
        if (!extras->dequeued.empty()) {
            parts.push_back("remove " + std::to_string(extras->dequeued.size()) + " pending");
        }
    }
    return parts;
}

/// Reads the inputs of a stretch part by part: each write, command, event, switch or call as a text of its own.
class InputParts {
public:
    explicit InputParts(const Stretch& stretch) : history_(stretch.history), inputs_(inputs_of(stretch)) {}

    /// The group of writes that the next part would begin, if it does begin one.
    [[nodiscard]] const WriteGroup* next_group() {
        settle();
        return others_.empty() && input_ < inputs_.size() && index_ == 0 ? &step().writes[group_] : nullptr;
    }
    void skip_group() { ++group_; }

    /// Returns "nothing" at the end.
    std::string next() {
        settle();
        if (!others_.empty()) {
            std::string part = std::move(others_.front());
            others_.pop_front();
            return part;
        }
        return input_ < inputs_.size() ? write_text(history_.write(inputs_[input_], group_, index_++)) : "nothing";
    }

private:
    [[nodiscard]] const Step& step() {
        if (std::exchange(read_, input_) != input_) {
            step_ = history_.step(inputs_[input_]);
        }
        return step_;
    }

    void settle() {
        while (others_.empty() && input_ < inputs_.size()) {
            if (group_ == step().writes.size()) {
                std::ranges::move(other_parts(step()), std::back_inserter(others_));
                ++input_;
                group_ = 0;
            } else if (index_ == step().writes[group_].count) {
                ++group_;
                index_ = 0;
            } else {
                return;
            }
        }
    }

    const History& history_;
    std::vector<Moment> inputs_;
    std::size_t input_ = 0;
    /// The input that was last read, and its index.
    Step step_;
    std::size_t read_ = ~std::size_t{0};
    std::size_t group_ = 0;
    std::size_t index_ = 0;
    std::deque<std::string> others_;
};

bool same_groups(const WriteGroup* a, const WriteGroup* b) {
    const auto name = [](const WriteGroup* group) { return group->type != nullptr ? group->type->name() : ""; };
    return a != nullptr && b != nullptr && a->kind == b->kind && name(a) == name(b) && a->bytes == b->bytes &&
           std::ranges::equal(a->chunks, b->chunks, {}, &Chunk::page, &Chunk::page);
}

std::optional<Texts> compare_parts(const Stretch& a, const Stretch& b) {
    InputParts in_a{a};
    InputParts in_b{b};
    for (;;) {
        if (same_groups(in_a.next_group(), in_b.next_group())) {
            in_a.skip_group();
            in_b.skip_group();
        } else if (Texts texts{in_a.next(), in_b.next()}; texts.first != texts.second) {
            return texts;
        } else if (texts.first == "nothing") {
            return std::nullopt;
        }
    }
}

// A command that was changed or skipped by hand is an input too, although the game's own code may have enqueued it.
std::optional<Texts> compare_amendments(const Stretch& a, const Stretch& b) {
    const auto is_command = [](const Step& step) { return step.kind == StepKind::Command && !step.continues; };
    const std::vector<Moment> in_a = a.steps(is_command);
    const std::vector<Moment> in_b = b.steps(is_command);
    for (std::size_t i = 0; i < std::min(in_a.size(), in_b.size()); ++i) {
        const Step step_a = a.history.outline(in_a[i]);
        const Step step_b = b.history.outline(in_b[i]);
        if (step_a.sender == Recorder::amended_sender() || step_b.sender == Recorder::amended_sender()) {
            if (Texts texts{value_text(step_a.command), value_text(step_b.command)}; texts.first != texts.second) {
                return texts;
            }
        }
    }
    return std::nullopt;
}

// A run whose subscribers heard nothing, or whose recording does not say, has no order to compare.
std::optional<Texts> compare_order(const Stretch& a, const Stretch& b) {
    const auto order_of = [](const Stretch& stretch) {
        std::vector<std::pair<ChangeKind, Entity>> order;
        for (const Moment number : stretch.steps([](const Step& step) { return step.is_input; })) {
            const Step step = stretch.history.summary(number);
            for (const UnpostedRun& run :
                 step.extras ? Span<const UnpostedRun>{step.extras->unposted} : Span<const UnpostedRun>{}) {
                run.for_each_entity([&](Entity entity) { order.emplace_back(run.kind, entity); });
            }
        }
        return order;
    };
    const auto in_a = order_of(a);
    const auto in_b = order_of(b);
    const auto [first_a, first_b] = std::ranges::mismatch(in_a, in_b);
    if (in_a.size() != in_b.size() || first_a == in_a.end()) {
        return std::nullopt;
    }
    return Texts{"the write to " + entity_text(first_a->second) + " first",
                 "the one to " + entity_text(first_b->second)};
}

std::string shortened(const std::string& text) {
    constexpr std::size_t longest = 400;
    return text.size() <= longest ? text : preview(ValueView::of(text), longest);
}

} // namespace

std::string compare_inputs(const Stretch& a, const Stretch& b) {
    for (const auto compare : {compare_parts, compare_amendments, compare_order}) {
        if (const std::optional<Texts> texts = compare(a, b)) {
            return "after tick " + std::to_string(a.history.tick_at(a.from)) + ", A had " + shortened(texts->first) +
                   " and B had " + shortened(texts->second);
        }
    }
    return {};
}

} // namespace oecs::detail
