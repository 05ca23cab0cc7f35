// The text form of a Condition.

#include <oecs/control/condition.hpp>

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
        in.fail_expecting("query text, or change, command, fail, system or nan");
    }
    Condition condition{read_kind(in)};
    switch (condition.kind) {
    case ConditionKind::Match:
        condition.subject = TextQuery{world, text}.text();
        return condition;
    case ConditionKind::Change:
        read_change(in, world, condition);
        break;
    case ConditionKind::Command:
    case ConditionKind::Failure:
        if (!in.at_end()) {
            condition.subject = world.schema().display_name(detail::read_type(in, world.schema(), true));
        }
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
        return read_kind(in) == ConditionKind::Match ? condition.subject : '(' + condition.subject + ')';
    }
    std::string text{
        std::ranges::find(detail::condition_keywords, condition.kind, &detail::ConditionKeyword::kind)->word};
    if (condition.entity) {
        text += ' ' + detail::owner_text(condition.entity);
    }
    if (!condition.subject.empty()) {
        text += ' ' + quote_name(condition.subject);
    }
    return text + (condition.field.empty() || condition.field.front() == '[' ? "" : ".") + condition.field;
}

} // namespace oecs
