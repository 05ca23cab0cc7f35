#include <oecs/history/detail/verdict.hpp>

#include <oecs/history/cursor.hpp>
#include <oecs/history/store/step_store.hpp>

#include <algorithm>
#include <cstring>
#include <set>

namespace oecs::detail {

namespace {

/// A difference, and the step that made it on each side.
struct Culprit {
    std::optional<Moment> step_a;
    std::optional<Moment> step_b;
    Difference difference;
};

std::optional<Moment> at(const std::vector<Moment>& numbers, std::size_t index) {
    return index < numbers.size() ? std::optional{numbers[index]} : std::nullopt;
}

std::optional<Culprit> compare_failures(const Stretch& a, const Stretch& b) {
    const auto failed = [](const Step& step) { return step.error.has_value(); };
    const std::vector<Moment> in_a = a.steps(failed);
    const std::vector<Moment> in_b = b.steps(failed);
    for (std::size_t i = 0; i < std::max(in_a.size(), in_b.size()); ++i) {
        const std::optional<Step> step_a = i < in_a.size() ? std::optional{a.history.outline(in_a[i])} : std::nullopt;
        const std::optional<Step> step_b = i < in_b.size() ? std::optional{b.history.outline(in_b[i])} : std::nullopt;
        // A reworded message is not another behaviour.
        if (!step_a || !step_b || step_a->writer != step_b->writer) {
            return Culprit{at(in_a, i),
                           at(in_b, i),
                           {.subject = "failure",
                            .a = step_a ? step_a->error : std::nullopt,
                            .b = step_b ? step_b->error : std::nullopt}};
        }
    }
    return std::nullopt;
}

bool writes_to(const History& history, Moment number, const Difference& difference) {
    const std::vector<WriteGroup> writes = history.outline(number).writes;
    for (std::size_t group = 0; group < writes.size(); ++group) {
        if ((writes[group].type != nullptr ? writes[group].type->name() : "") == difference.type &&
            history.index_of(number, group, difference.entity.id())) {
            return true;
        }
    }
    return false;
}

// Walks both stretches, one writing step at a time, to the first difference that lasts to their ends.
std::optional<Culprit> find_guilty_step(const Stretch& a, const Stretch& b, const std::vector<Difference>& lasting,
                                        const DiffOptions& options) {
    std::set<std::pair<std::uint32_t, std::string_view>> wanted;
    for (const Difference& difference : lasting) {
        // A history keeps no former names, so its cursors cannot pair the rows of a type that has been renamed.
        const bool is_renamed =
            difference.a && !difference.type.empty() && a.history.tip().types()->named(difference.type).empty();
        if (difference.entity && !is_renamed) {
            wanted.emplace(difference.entity.id(), difference.type);
        }
    }
    const auto writes = [](const Step& step) { return !step.writes.empty(); };
    const std::vector<Moment> in_a = a.steps(writes);
    const std::vector<Moment> in_b = b.steps(writes);
    HistoryCursor cursor_a{a.history, a.from};
    HistoryCursor cursor_b{b.history, b.from};
    const auto is_ahead = [](const History& history, Span<const Moment> numbers, Writer writer) {
        return std::ranges::any_of(numbers, [&](Moment number) { return history.outline(number).writer == writer; });
    };
    for (std::size_t i = 0, j = 0; !wanted.empty() && (i < in_a.size() || j < in_b.size());) {
        std::optional<Moment> step_a = at(in_a, i);
        std::optional<Moment> step_b = at(in_b, j);
        // A writer that only one side has goes alone, so that the rest stay paired.
        if (step_a && step_b && a.history.outline(*step_a).writer != b.history.outline(*step_b).writer) {
            (is_ahead(b.history, {&in_b[j], in_b.size() - j}, a.history.outline(*step_a).writer) ? step_a : step_b)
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
                return Culprit{step_a, step_b, difference};
            }
        }
    }
    return std::nullopt;
}

} // namespace

std::vector<Moment> Stretch::steps(const std::function<bool(const Step&)>& wanted) const {
    std::vector<Moment> numbers;
    history.visit_outlines(from, to, [&](Moment number, const Step& step) {
        wanted(step) ? numbers.push_back(number) : void();
        return true;
    });
    return numbers;
}

std::optional<Moment> breaking_point(const Stretch& cut, const Stretch& whole) {
    const auto is_of_game = [](const Step& step) { return !step.is_input && step.kind != StepKind::Call; };
    const std::vector<Moment> in_cut = cut.steps(is_of_game);
    const std::vector<Moment> in_whole = whole.steps(is_of_game);
    const auto [left, rest] = std::ranges::mismatch(in_cut, in_whole, [&](Moment x, Moment y) {
        return cut.history.outline(x).writer == whole.history.outline(y).writer;
    });
    return left == in_cut.end() && rest != in_whole.end() ? std::optional{*rest} : std::nullopt;
}

bool repeats_exactly(const Stretch& a, const Stretch& b) {
    const StepStore& in_a = a.history.store();
    const StepStore& in_b = b.history.store();
    if (a.to - a.from != b.to - b.from || a.from == a.to) {
        return false;
    }
    for (Moment x = a.from, y = b.from; x < a.to; ++x, ++y) {
        const auto [outlines_a, i] = in_a.find(x);
        const auto [outlines_b, j] = in_b.find(y);
        const Outline& step = outlines_a[i];
        Outline other = outlines_b[j];
        // What a game draws is not compared.
        constexpr std::uint64_t drawing = Outline::Shapes | Outline::Messages;
        other.flags = (other.flags & ~drawing) | (step.flags & drawing);
        // The first checksum may be of steps before the stretch.
        if (std::memcmp(&step, &other, offsetof(Outline, cause)) != 0 || step.kind() == StepKind::Load ||
            (step.sum != other.sum && x > a.from) || outlines_a.notes(i) != outlines_b.notes(j) ||
            !std::ranges::equal(outlines_a.groups(i), outlines_b.groups(j)) ||
            (step.keeps_detail() && outlines_a.kept_detail(i).substr(0, step.detail_size) !=
                                        outlines_b.kept_detail(j).substr(0, step.detail_size))) {
            return false;
        }
    }
    const auto sum_at = [](const StepStore& steps, Moment moment) {
        const bool is_in_input = moment < steps.last() && steps.find(moment).outline().is(Outline::Input);
        return is_in_input ? steps.find(moment).outline().sum : steps.sum_at(moment);
    };
    return in_a.leading_to(a.to).ends_sum() || sum_at(in_a, a.to) == sum_at(in_b, b.to);
}

Verdict::Verdict(DiffOptions options, std::array<std::string, 2> names)
    : options_(std::move(options)), names_(std::move(names)) {
    options_.max_differences = 10'000;
}

void Verdict::omit(std::string what) {
    constexpr std::size_t most = 100;
    std::vector<std::string>& omitted = found_.not_compared;
    if (omitted.size() <= most && std::ranges::find(omitted, what) == omitted.end()) {
        omitted.push_back(omitted.size() < most ? std::move(what) : "more than is listed here");
    }
}

bool Verdict::omit_unrecorded(const Stretch& stretch, std::size_t side) {
    const History& history = stretch.history;
    const auto leave_out = [&](const std::vector<std::string>& types) {
        for (const std::string& type : types) {
            if (options_.compares(type)) {
                options_.ignore.push_back(type);
                omit(std::string{short_name_of(type)} + ", which was left out of " + names_.at(side));
            }
        }
    };
    if (!std::exchange(has_begun_.at(side), true)) {
        leave_out(history.left_out_at(stretch.from));
    }
    bool has_gap = false;
    for (Moment number = stretch.from; number < stretch.to; ++number) {
        if (!history.store().find(number).outline().is(Outline::LeavesOut)) {
            continue;
        }
        const Step step = history.summary(number);
        if (step.is_gap()) {
            has_gap = true;
            omit("the gap in " + names_.at(side) + " from tick " + std::to_string(history.tick_at(number)) +
                 " to tick " + std::to_string(step.clock.tick));
        }
        if (step.extras && step.extras->left_out) {
            leave_out(*step.extras->left_out);
        }
    }
    return has_gap;
}

void Verdict::blame(const Stretch& a, std::optional<Moment> step_a, const Stretch& b, std::optional<Moment> step_b,
                    Difference difference) {
    found_ = {.tick = a.history.tick_at(a.to),
              .step_a = step_a,
              .step_b = step_b,
              .difference = std::move(difference),
              .not_compared = std::move(found_.not_compared),
              .end_a = a.to,
              .end_b = b.to};
    const auto add = [&](const History& history, std::optional<Moment> number) {
        if (const std::string writer = number ? writer_text(history.outline(*number)) : "";
            number && writer != found_.writer) {
            found_.writer += found_.writer.empty() ? writer : " in A and " + writer + " in B";
            found_.tick = history.outline(*number).tick;
        }
    };
    add(a.history, step_a);
    add(b.history, step_b);
}

void Verdict::blame_light(const Stretch& a, const Stretch& b) {
    const auto writes = [](const Step& step) { return !step.writes.empty() || step.error; };
    const std::vector<Moment> in_a = a.steps(writes);
    const std::vector<Moment> in_b = b.steps(writes);
    const auto [own, other] = std::ranges::mismatch(in_a, in_b, [&](Moment x, Moment y) {
        const Outline first = a.history.store().find(x).outline();
        const Outline second = b.history.store().find(y).outline();
        return first.writer == second.writer && first.detail_size == second.detail_size &&
               first.is(Outline::Failed) == second.is(Outline::Failed);
    });
    blame(a, own != in_a.end() ? std::optional{*own} : std::nullopt, b,
          other != in_b.end() ? std::optional{*other} : std::nullopt,
          {.subject = "what was written", .a = "as recorded", .b = "something else"});
    omit("the values in that tick, which a light recording keeps only as a checksum");
}

void Verdict::compare(const Stretch& a, const World& end_a, const Stretch& b, const World& end_b) {
    DiffOptions noting = options_;
    std::set<std::pair<bool, std::string>> skipped;
    noting.on_skip = [&](const std::string& subject, bool in_a) { skipped.emplace(!in_a, subject); };
    std::vector<Difference> lasting = diff(end_a, end_b, noting);
    // A world of no game, such as that of a program with its own `main`, is given these by the game that loads it.
    if (end_a.game().empty() || end_b.game().empty()) {
        std::erase_if(lasting, [](const Difference& one) {
            return !one.entity && (one.subject == "game" || one.subject == "save version");
        });
    }
    for (const auto& [in_b, subject] : skipped) {
        omit(subject + ", which only " + names_.at(in_b ? 1 : 0) + " has");
    }
    std::optional<Culprit> first = options_.only.empty() ? compare_failures(a, b) : std::nullopt;
    if (!lasting.empty()) {
        std::optional<Culprit> guilty = find_guilty_step(a, b, lasting, options_);
        const auto precedes = [](std::optional<Moment> x, std::optional<Moment> y) { return x && y && *x < *y; };
        if (guilty && (!first || precedes(guilty->step_a, first->step_a) || precedes(guilty->step_b, first->step_b))) {
            first = std::move(guilty);
        } else if (!first) {
            first = Culprit{{}, {}, lasting.front()};
        }
    }
    const Culprit culprit = first.value_or(Culprit{});
    blame(a, culprit.step_a, b, culprit.step_b, culprit.difference);
}

std::optional<Divergence> Verdict::result() const {
    return has_difference() || !found_.not_compared.empty() ? std::optional{found_} : std::nullopt;
}

} // namespace oecs::detail
