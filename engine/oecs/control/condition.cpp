// The text form of a Condition.

#include <oecs/control/condition.hpp>

#include <oecs/control/amounts.hpp>
#include <oecs/control/term.hpp>
#include <oecs/control/watch.hpp>
#include <oecs/core/state/state.hpp>
#include <oecs/core/world.hpp>
#include <oecs/schema/suggestion.hpp>

#include <algorithm>

namespace oecs {

namespace {

using detail::Scanner;
using ConditionKind = Condition::Kind;

/// Reads the keyword, if the text starts with one.
ConditionKind read_kind(Scanner& in) {
    const std::string_view word = in.word();
    for (const detail::ConditionKeyword& keyword : detail::condition_keywords) {
        if (keyword.word == word) {
            return keyword.kind;
        }
    }
    in.move_to(0);
    return ConditionKind::Match;
}

/// Whether a query whose first word is this keyword needs no brackets, because the keyword gives way to a component of
/// its name.
bool gives_way(ConditionKind kind) {
    return kind == ConditionKind::Event || kind == ConditionKind::Count || kind == ConditionKind::Slow;
}

bool is_query(const World& world, std::string_view text) {
    try {
        (void)detail::parse_query(world, text, UnknownNames::Refuse);
        return true;
    } catch (const TextError&) {
        return false;
    }
}

void read_count(Scanner& in, const World& world, std::string_view text, Condition& condition) {
    condition.bound = detail::read_count_bound(in);
    const std::size_t from = in.start();
    try {
        condition.subject = TextQuery{world, text.substr(from)}.text();
    } catch (const TextError& error) {
        throw TextError{text, from + error.offset(), error.length(), error.cause()};
    }
}

void read_change(Scanner& in, const World& world, Condition& condition) {
    const EntityResolver resolve = entity_resolver(world);
    if (Scanner ahead = in; detail::is_digit(ahead.peek()) || ahead.word() == "singleton") {
        condition.entity = detail::read_entity(in, resolve);
    }
    const TypeId type = detail::read_type(in, world.schema());
    condition.subject = world.schema().display_name(type);
    condition.field = FieldPath::read(in, world.schema().type(type), false, resolve).text();
}

// The world's records also name the systems of a recording whose game is absent.
std::string read_system(Scanner& in, const World& world) {
    const std::size_t from = in.start();
    std::string name = in.name("the name of a system");
    const std::vector<detail::SystemRecord> records = detail::state_of(world).system_records();
    std::vector<std::string_view> known;
    std::ranges::transform(records, std::back_inserter(known), &detail::SystemRecord::name);
    if (std::ranges::find(known, name) == known.end()) {
        in.fail(from, "there is no system " + quote(detail::shorten(name, 60)) + detail::did_you_mean(name, known));
    }
    return name;
}

} // namespace

Condition parse_condition(const World& world, std::string_view text) {
    Scanner in{text, true};
    if (in.at_end()) {
        in.fail_expecting("query text, or change, command, fail, event, count, system, slow or nan");
    }
    Condition condition{read_kind(in)};
    if (gives_way(condition.kind) && is_query(world, text)) {
        condition.kind = ConditionKind::Match;
    }
    switch (condition.kind) {
    case ConditionKind::Match:
        condition.subject = TextQuery{world, text}.text();
        return condition;
    case ConditionKind::Change:
        read_change(in, world, condition);
        break;
    case ConditionKind::Command:
    case ConditionKind::Failure:
    case ConditionKind::Event:
        if (!in.at_end()) {
            const Role role = condition.kind == ConditionKind::Event ? Role::Event : Role::Command;
            condition.subject = world.schema().display_name(detail::read_type(in, world.schema(), role));
        }
        break;
    case ConditionKind::Count:
        read_count(in, world, text, condition);
        return condition;
    case ConditionKind::Slow:
        condition.nanoseconds = detail::read_nanoseconds(in);
        condition.subject = in.at_end() ? "" : read_system(in, world);
        break;
    case ConditionKind::System:
        condition.subject = read_system(in, world);
        break;
    case ConditionKind::NotANumber:
        break;
    }
    in.expect_end();
    return condition;
}

std::string to_string(const Condition& condition) {
    if (condition.kind == ConditionKind::Match) {
        Scanner in{condition.subject};
        const ConditionKind kind = read_kind(in);
        return kind == ConditionKind::Match || gives_way(kind) ? condition.subject : '(' + condition.subject + ')';
    }
    std::string text{
        std::ranges::find(detail::condition_keywords, condition.kind, &detail::ConditionKeyword::kind)->word};
    if (condition.kind == ConditionKind::Count) {
        return text + ' ' + detail::bound_text(condition.bound) + (condition.subject.empty() ? "" : " ") +
               condition.subject;
    }
    if (condition.kind == ConditionKind::Slow) {
        text += ' ' + detail::nanoseconds_text(condition.nanoseconds);
    }
    if (condition.entity) {
        text += ' ' + detail::owner_text(condition.entity);
    }
    if (!condition.subject.empty()) {
        text += ' ' + quote_name(condition.subject);
    }
    return text + (condition.field.empty() || condition.field.front() == '[' ? "" : ".") + condition.field;
}

} // namespace oecs
