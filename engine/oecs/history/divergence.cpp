#include <oecs/history/divergence.hpp>

#include <oecs/history/cursor.hpp>
#include <oecs/schema/value_text.hpp>
#include <oecs/snapshot/detail/frame.hpp>

#include <algorithm>
#include <set>

namespace oecs {

using detail::Stretch;

namespace {

template <class Wanted> std::vector<Moment> steps_in(const Stretch& stretch, Wanted wanted) {
    std::vector<Moment> numbers;
    for (Moment number = stretch.from; number < stretch.to; ++number) {
        if (wanted(stretch.history.step(number))) {
            numbers.push_back(number);
        }
    }
    return numbers;
}

std::optional<Moment> at(const std::vector<Moment>& numbers, std::size_t index) {
    return index < numbers.size() ? std::optional{numbers[index]} : std::nullopt;
}

std::string describe_input(const History& history, Moment number) {
    const Step& step = history.step(number);
    if (step.kind == StepKind::Call) {
        const bool timed = step.call_tick.type == TickType::Timed;
        return !step.begins_tick()
                   ? writer_text(step)
                   : (timed ? "tick dt=" + to_field_text(ValueView::of(step.call_tick.delta_time)) : "tick");
    }
    std::string text;
    const auto add = [&](const std::string& part) { (text += text.empty() ? "" : "; ") += part; };
    for (std::size_t group = 0; group < step.writes.size(); ++group) {
        const Write first = history.write(number, group, 0);
        const std::size_t others = step.writes[group].count - 1;
        const char* verbs[] = {"create ", "destroy ", "add ", "remove ", "set "};
        add(verbs[static_cast<std::size_t>(first.kind)] + entity_text(first.entity) +
            (first.type != nullptr ? ' ' + std::string{first.type->short_name()} : "") +
            (first.after ? ' ' + preview(first.after) : "") +
            (others > 0 ? " and " + std::to_string(others) + " more" : ""));
    }
    if (const auto& extras = step.extras; extras && !extras->reset) {
        for (const QueuedCommand& command : extras->enqueued) {
            add(std::string{command.value.type().short_name()} + ' ' + to_json(command.value));
        }
        for (const detail::StoredEvent& event : extras->emitted) {
            add("emit " + std::string{event.value.type().short_name()} + ' ' + to_json(event.value));
        }
        for (const detail::SystemRecord& system : extras->systems) {
            add("system " + system.name + (system.enabled ? " on " : " off ") + preview(system.state));
        }
        if (!extras->dequeued.empty()) {
            add("remove " + std::to_string(extras->dequeued.size()) + " pending");
        }
    }
    return text;
}

// Stepping through a tick is the same input as running it, and the game itself decides whether a post does anything.
std::string compare_inputs(const Stretch& a, const Stretch& b) {
    const auto counts = [](const Step& step) {
        return step.is_input && (step.kind != StepKind::Call || step.begins_tick() || step.call == CallKind::Drain);
    };
    const std::vector<Moment> in_a = steps_in(a, counts);
    const std::vector<Moment> in_b = steps_in(b, counts);
    for (std::size_t i = 0; i < std::max(in_a.size(), in_b.size()); ++i) {
        const std::string text_a = i < in_a.size() ? describe_input(a.history, in_a[i]) : "nothing";
        const std::string text_b = i < in_b.size() ? describe_input(b.history, in_b[i]) : "nothing";
        if (text_a != text_b || !std::ranges::equal(a.history.step(in_a[i]).writes, b.history.step(in_b[i]).writes, {},
                                                    &WriteGroup::count, &WriteGroup::count)) {
            return "after tick " + std::to_string(a.history.tick_at(a.from)) + ", A had " + text_a + " and B had " +
                   text_b;
        }
    }
    return {};
}

Divergence blame(const Stretch& a, std::optional<Moment> step_a, const Stretch& b, std::optional<Moment> step_b,
                 Difference difference) {
    Divergence found{a.history.tick_at(a.to), step_a, step_b, {}, std::move(difference)};
    const auto add = [&](const History& history, std::optional<Moment> number) {
        if (const std::string writer = number ? writer_text(history.step(*number)) : "";
            number && writer != found.writer) {
            found.writer += (found.writer.empty() ? "" : " in A and ") + writer + (found.writer.empty() ? "" : " in B");
            found.tick = history.step(*number).tick;
        }
    };
    add(a.history, step_a);
    add(b.history, step_b);
    return found;
}

std::optional<Divergence> compare_failures(const Stretch& a, const Stretch& b) {
    const auto failed = [](const Step& step) { return step.error.has_value(); };
    const std::vector<Moment> in_a = steps_in(a, failed);
    const std::vector<Moment> in_b = steps_in(b, failed);
    for (std::size_t i = 0; i < std::max(in_a.size(), in_b.size()); ++i) {
        const Step* step_a = i < in_a.size() ? &a.history.step(in_a[i]) : nullptr;
        const Step* step_b = i < in_b.size() ? &b.history.step(in_b[i]) : nullptr;
        // A reworded message is not another behaviour.
        if (step_a == nullptr || step_b == nullptr || step_a->writer != step_b->writer) {
            return blame(a, at(in_a, i), b, at(in_b, i),
                         {.subject = "failure",
                          .a = step_a != nullptr ? step_a->error : std::nullopt,
                          .b = step_b != nullptr ? step_b->error : std::nullopt});
        }
    }
    return std::nullopt;
}

bool writes_to(const History& history, Moment number, const Difference& difference) {
    const std::vector<WriteGroup>& writes = history.step(number).writes;
    for (std::size_t group = 0; group < writes.size(); ++group) {
        if ((writes[group].type != nullptr ? writes[group].type->name() : "") == difference.type &&
            history.index_of(number, group, difference.entity.id())) {
            return true;
        }
    }
    return false;
}

// Walks both stretches, one writing step at a time, to the first difference that lasts to their ends.
std::optional<Divergence> find_guilty_step(const Stretch& a, const Stretch& b, const std::vector<Difference>& lasting,
                                           const DiffOptions& options) {
    std::set<std::pair<std::uint32_t, std::string_view>> wanted;
    for (const Difference& difference : lasting) {
        if (difference.entity) {
            wanted.emplace(difference.entity.id(), difference.type);
        }
    }
    const auto writes = [](const Step& step) { return !step.writes.empty(); };
    const std::vector<Moment> in_a = steps_in(a, writes);
    const std::vector<Moment> in_b = steps_in(b, writes);
    HistoryCursor cursor_a{a.history, a.from};
    HistoryCursor cursor_b{b.history, b.from};
    const auto is_ahead = [](const History& history, Span<const Moment> numbers, Writer writer) {
        return std::ranges::any_of(numbers, [&](Moment number) { return history.step(number).writer == writer; });
    };
    for (std::size_t i = 0, j = 0; !wanted.empty() && (i < in_a.size() || j < in_b.size());) {
        std::optional<Moment> step_a = at(in_a, i);
        std::optional<Moment> step_b = at(in_b, j);
        // A writer that only one side has goes alone, so that the rest stay paired.
        if (step_a && step_b && a.history.step(*step_a).writer != b.history.step(*step_b).writer) {
            (is_ahead(b.history, {&in_b[j], in_b.size() - j}, a.history.step(*step_a).writer) ? step_a : step_b)
                .reset();
        }
        for (i += step_a ? 1 : 0; step_a && cursor_a.moment() <= *step_a; cursor_a.advance()) {
        }
        for (j += step_b ? 1 : 0; step_b && cursor_b.moment() <= *step_b; cursor_b.advance()) {
        }
        for (const Difference& difference : diff(cursor_a.world(), cursor_b.world(), options)) {
            const bool written = (step_a && writes_to(a.history, *step_a, difference)) ||
                                 (step_b && writes_to(b.history, *step_b, difference));
            if (written && wanted.contains({difference.entity.id(), difference.type})) {
                return blame(a, step_a, b, step_b, difference);
            }
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Divergence> detail::find_divergence(const Stretch& a, const World& end_a, const Stretch& b,
                                                  const World& end_b, const DiffOptions& options) {
    DiffOptions bounded = options;
    bounded.max_differences = 10'000;
    const std::vector<Difference> lasting = diff(end_a, end_b, bounded);
    std::optional<Divergence> failure = options.only.empty() ? compare_failures(a, b) : std::nullopt;
    if (lasting.empty()) {
        return failure;
    }
    std::optional<Divergence> guilty = find_guilty_step(a, b, lasting, bounded);
    const auto precedes = [](std::optional<Moment> x, std::optional<Moment> y) { return x && y && *x < *y; };
    if (guilty &&
        !(failure && !precedes(guilty->step_a, failure->step_a) && !precedes(guilty->step_b, failure->step_b))) {
        return guilty;
    }
    return failure ? failure : blame(a, {}, b, {}, lasting.front());
}

std::optional<Divergence> first_divergence(const History& a, const History& b, const DiffOptions& options,
                                           const Progress& progress) {
    const auto start_of = [tick = std::max(a.tick_at(a.first()), b.tick_at(b.first()))](const History& history) {
        Moment moment = history.first();
        while (moment < history.last() && history.tick_at(moment) < tick) {
            moment = history.next_tick(moment);
        }
        return moment;
    };
    HistoryCursor cursor_a{a, start_of(a)};
    HistoryCursor cursor_b{b, start_of(b)};
    std::string inputs;
    for (Moment from_a = cursor_a.moment(), from_b = cursor_b.moment();;) {
        const Stretch stretch_a{a, from_a, cursor_a.moment()};
        const Stretch stretch_b{b, from_b, cursor_b.moment()};
        inputs = inputs.empty() ? compare_inputs(stretch_a, stretch_b) : inputs;
        if (auto found = detail::find_divergence(stretch_a, cursor_a.world(), stretch_b, cursor_b.world(), options)) {
            found->inputs = inputs;
            return found;
        }
        from_a = cursor_a.moment();
        from_b = cursor_b.moment();
        if (from_a == a.last() && from_b == b.last()) {
            return std::nullopt;
        }
        if ((from_a == a.last() && b.tick_at(b.last()) > b.tick_at(from_b)) ||
            (from_b == b.last() && a.tick_at(a.last()) > a.tick_at(from_a))) {
            const Difference length{.subject = "last tick",
                                    .a = std::to_string(a.tick_at(a.last())),
                                    .b = std::to_string(b.tick_at(b.last()))};
            return Divergence{.tick = a.tick_at(from_a),
                              .difference = length,
                              .inputs = inputs.empty() ? "one run goes on where the other ends" : inputs};
        }
        detail::report_progress({.progress = progress}, static_cast<double>(from_a - a.first()) /
                                                            static_cast<double>(a.last() - a.first() + 1));
        for (const Moment end = a.next_tick(from_a); cursor_a.moment() < end; cursor_a.advance()) {
        }
        for (const Moment end = b.next_tick(from_b); cursor_b.moment() < end; cursor_b.advance()) {
        }
    }
}

std::string to_string(const Divergence& divergence) {
    return "tick " + std::to_string(divergence.tick) + (divergence.writer.empty() ? "" : ", " + divergence.writer) +
           ": " + to_string(divergence.difference) +
           (divergence.inputs.empty() ? "\nthe inputs were the same" : "\nthe inputs differed: " + divergence.inputs);
}

} // namespace oecs
