#include <oecs/debug/console.hpp>

#include <oecs/control/amounts.hpp>
#include <oecs/control/completer.hpp>
#include <oecs/control/term.hpp>
#include <oecs/control/watch.hpp>
#include <oecs/core/foreign.hpp>
#include <oecs/core/state/state.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/detail/verbs.hpp>
#include <oecs/history/history.hpp>
#include <oecs/schema/module.hpp>
#include <oecs/schema/suggestion.hpp>

#include <algorithm>
#include <charconv>

namespace oecs {

namespace {

using detail::Completer;
using detail::Operands;
using detail::Scanner;
using detail::Verb;

const Verb* find_verb(std::string_view name) {
    const auto found = std::ranges::find(detail::verbs(), name, &Verb::name);
    return found == detail::verbs().end() ? nullptr : &*found;
}

void require_known(const Scanner& in, std::size_t from, const std::string& name, const Schema& schema) {
    std::vector<std::string_view> known;
    for (const TypeId id : schema.ids()) {
        const Type& type = schema.type(id);
        if (type.name() == name || type.short_name() == name) {
            return;
        }
        if (type.role() == Role::Command) {
            known.push_back(schema.display_name(id));
        }
    }
    for (const Verb& verb : detail::verbs()) {
        // In quotes, a verb's name means a command of the game.
        if (verb.name != name) {
            known.push_back(verb.name);
        }
    }
    const std::string nearest = detail::did_you_mean(name, known);
    in.fail(from, "there is no command " + quote(detail::shorten(name, 60)) +
                      (nearest.empty() ? "; \"help\" lists the kinds of line" : nearest));
}

void offer_assignments(Completer& completer, const Type& type) {
    if (!completer.offer_after_path(&type)) {
        completer.offer_fields(type);
    }
}

// `in` has the text before the word being typed, and has read the verb.
void offer_operands(Completer& completer, Scanner& in, const Verb& verb, const World& world) {
    if (verb.operands == Operands::DeltaTime && completer.before().find('=') == std::string_view::npos) {
        completer.offer("dt=", "seconds of a timed tick");
    }
    if (verb.operands != Operands::PresentComponent && verb.operands != Operands::AbsentComponent) {
        return;
    }
    if (in.at_end()) {
        completer.offer("singleton", "the entity that carries the singletons");
        return;
    }
    const Entity entity = detail::read_entity(in, entity_resolver(world));
    const Schema& schema = world.schema();
    if (in.at_end()) {
        const bool present = verb.operands == Operands::PresentComponent;
        completer.offer_types([&](const Type& type) {
            return type.is_component() &&
                   (world.has(entity, schema.find(type.name())) == present || (type.many() && !present));
        });
        return;
    }
    const std::size_t from = in.start();
    const Type& type = schema.type(detail::read_type(in, schema));
    if (completer.before().find(' ', from) == std::string_view::npos) {
        completer.offer_after_path();
    } else if (verb.name != "remove") {
        offer_assignments(completer, type);
    }
}

/// Completes the query that follows a bound such as `< 100`, once that has been typed.
Completions complete_counted(Completer& completer, Scanner& in, std::string_view line, const World& world) {
    (void)detail::read_count_bound(in);
    const std::size_t from = in.position();
    Completions completions = from < completer.before().size()
                                  ? TextQuery::complete(world, line.substr(from), line.size() - from)
                                  : Completions{};
    completions.start += from;
    return completions;
}

Completions complete_condition(Completer& completer, Scanner& in, std::string_view line, const World& world) {
    const bool first_word = in.at_end();
    const std::string_view keyword = in.word();
    if (first_word) {
        completer.offer_types([](const Type& type) { return type.is_component(); });
        for (const detail::ConditionKeyword& known : detail::condition_keywords) {
            completer.offer(std::string{known.word}, std::string{known.help});
        }
    } else if (keyword == "command" || keyword == "fail") {
        completer.offer_types([](const Type& type) { return type.role() == Role::Command; });
    } else if (keyword == "event") {
        completer.offer_types([](const Type& type) { return type.role() == Role::Event; });
    } else if (keyword == "count") {
        return complete_counted(completer, in, line, world);
    } else if (keyword == "slow" && in.at_end()) {
        completer.offer("5ms", "a time in s, ms, us or ns");
    } else if (keyword == "system" || keyword == "slow") {
        for (const detail::SystemRecord& system : detail::state_of(world).system_records()) {
            completer.offer(quote_name(system.name), "system");
        }
    } else {
        return TextQuery::complete(world, line, line.size());
    }
    return completer.finish();
}

void read_and_run(detail::ConsoleLine& line) {
    detail::number_entities_as(line.session.world());
    const std::size_t from = line.in.start();
    line.in.blame(from, [&] {
        const std::string name = line.in.name("a command");
        if (const Verb* verb = find_verb(line.in.since(from))) {
            verb->run(line);
        } else {
            require_known(line.in, from, name, line.session.world().schema());
            line.in.move_to(from);
            detail::send_command(line);
        }
    });
}

/// Whether `word` names an entity or a type that the world lacks, and may have gained by the time that a line runs.
bool may_appear(const World& world, std::string_view word) {
    std::uint32_t id = 0;
    if (const auto [end, fault] = std::from_chars(word.data(), word.data() + word.size(), id);
        fault == std::errc{} && end == word.data() + word.size()) {
        return id <= Entity::max_id && !world.find(id);
    }
    return std::ranges::any_of(described_types(), [&](const Type* type) {
        return (type->name() == word || type->short_name() == word) && !world.schema().find(type->name());
    });
}

} // namespace

ConsoleResult Console::run(std::string_view text, Duration budget) {
    detail::ConsoleLine line{session_, text};
    if (line.in.at_end()) {
        return {};
    }
    const std::size_t from = line.in.start();
    read_and_run(line);
    if (line.ticks > 0) {
        ticks_left_ = line.ticks;
        delta_time_ = line.delta_time;
        line.in.blame(from, [&] { resume(budget); });
    }
    return std::move(line.result);
}

void Console::check(std::string_view text) {
    detail::ConsoleLine line{.session = session_, .text = text, .runs = false, .levels = &checked_outputs_};
    if (line.in.at_end()) {
        return;
    }
    const Verb* verb = find_verb(Scanner{line.in}.word());
    const Operands operands = verb != nullptr ? verb->operands : Operands::None;
    const bool has_query =
        operands == Operands::CountAndQuery || operands == Operands::FileAndQuery || operands == Operands::Condition;
    const bool names_components =
        has_query || operands == Operands::PresentComponent || operands == Operands::AbsentComponent;
    try {
        read_and_run(line);
    } catch (const TextError& error) {
        const bool types_may_change = checked_new_types_ || !session_.traits().knows_all_types;
        const std::string_view word = text.substr(std::min(error.offset(), text.size()), error.length());
        const bool may_be_entity = has_query || word.empty() || !detail::is_digit(word[0]);
        if (!(names_components && types_may_change) && !(may_be_entity && may_appear(session_.world(), word))) {
            throw;
        }
    }
    const std::string_view name = verb != nullptr ? verb->name : "";
    if (name == "merge" || (name == "goto" && session_.is_recording() && session_.history().was_opened())) {
        checked_new_types_ = true;
    }
}

void Console::resume(Duration budget) {
    const auto start = std::chrono::steady_clock::now();
    while (ticks_left_ > 0) {
        // A refusal leaves no ticks to run.
        const std::uint64_t left = std::exchange(ticks_left_, 0);
        session_.tick(delta_time_);
        ticks_left_ = session_.stopping_hit() != nullptr ? 0 : left - 1;
        if (std::chrono::steady_clock::now() - start >= budget) {
            return;
        }
    }
}

Completions Console::complete(std::string_view line, std::size_t cursor) const {
    const World& world = session_.world();
    line = line.substr(0, cursor);
    Completer completer{world.schema(), line};
    Scanner in{completer.before()};
    try {
        if (in.at_end()) {
            completer.offer_types([](const Type& type) { return type.role() == Role::Command; });
            for (const Verb& verb : detail::verbs()) {
                completer.offer(std::string{verb.name}, std::string{verb.help});
            }
        } else if (const Verb* verb = find_verb(in.word()); verb == nullptr) {
            in.move_to(0);
            offer_assignments(completer, world.schema().type(detail::read_type(in, world.schema(), Role::Command)));
        } else if (verb->operands == Operands::CountAndQuery) {
            return complete_counted(completer, in, line, world);
        } else if (verb->operands == Operands::FileAndQuery &&
                   completer.before().find(' ', in.start()) != std::string_view::npos) {
            return TextQuery::complete(world, line, line.size());
        } else if (verb->operands == Operands::Condition) {
            return complete_condition(completer, in, line, world);
        } else {
            offer_operands(completer, in, *verb, world);
        }
    } catch (const TextError&) {
        // A line that is wrong before the cursor has no way to go on.
    }
    return completer.finish();
}

Value parse_command(Session& session, std::string_view line) {
    detail::ConsoleLine read{session, line};
    return detail::read_command(read);
}

std::string Console::help() {
    static constexpr std::size_t usage_width = 38;
    const auto row = [](std::string usage, std::string_view help) {
        usage.resize(std::max(usage_width, usage.size() + 2), ' ');
        return "  " + usage + std::string{help};
    };
    std::string text = row("Command [field=VALUE]...", "Enqueue a command, which runs at the next drain");
    for (const Verb& verb : detail::verbs()) {
        text += '\n' + row(std::string{verb.name} + ' ' + std::string{verb.usage}, verb.help);
    }
    return text;
}

} // namespace oecs
