#include <oecs/debug/detail/verbs.hpp>

#include <oecs/control/amounts.hpp>
#include <oecs/control/term.hpp>
#include <oecs/core/world.hpp>
#include <oecs/io/output.hpp>

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace oecs::detail {

namespace {

template <class T> T read(Scanner& in) {
    T value{};
    read_value(in, ValueRef::of(value), {});
    return value;
}

/// A line that is only checked may name entities that earlier lines have yet to make.
EntityResolver resolver_of(const ConsoleLine& line) {
    if (line.runs) {
        return entity_resolver(line.session.world());
    }
    return [](std::uint32_t id, std::uint32_t version) { return make_entity(id, std::max(version, 1U)); };
}

Entity read_living_entity(ConsoleLine& line) {
    const std::size_t from = line.in.start();
    const Entity entity = read_entity(line.in, resolver_of(line));
    if (line.runs) {
        line.in.blame(from, [&] { require_alive(line.session.world(), entity); });
    }
    return entity;
}

/// Reads `=value` into the part of `whole` that `path`, which was read at `from`, leads to.
void read_part(ConsoleLine& line, ValueRef whole, const FieldPath& path, std::size_t from) {
    // How long a list is, and which keys a map has, is known only when the line runs.
    Value spare = line.runs ? Value{} : Value{path.type()};
    const ValueRef part = line.runs ? line.in.blame(from, [&] { return path.at(whole); }) : spare.ref();
    line.in.expect("=");
    read_value(line.in, part, resolver_of(line));
    // Flags end before a word that is none of them, since in a query the bar would begin another term.
    while (part.type().is_flags() && line.in.accept("|")) {
        const std::size_t word = line.in.start();
        try {
            parse_value(Value{part.type()}.ref(), quote(line.in.word()));
        } catch (const TextError& error) {
            line.in.fail(word, error.cause());
        }
    }
}

/// Reads `path=value` up to the end of the line.
void read_assignments(ConsoleLine& line, ValueRef to) {
    Scanner& in = line.in;
    std::set<std::string> given;
    while (!in.at_end()) {
        const std::size_t from = in.start();
        const FieldPath path = FieldPath::read(in, to.type(), true, resolver_of(line));
        if (!given.insert(path.text()).second) {
            in.fail(from, path.text() + " is given twice");
        }
        read_part(line, to, path, from);
    }
}

bool is_link(const Type& type) {
    return type.stored_type().role() == Role::Relationship && !type.many();
}

/// Reads what follows the name of a component: `.path=value`, `-> target` or nothing, then more assignments.
void read_component_values(ConsoleLine& line, ValueRef component) {
    Scanner& in = line.in;
    const std::size_t from = in.position();
    const FieldPath path = FieldPath::read(in, component.type(), false, resolver_of(line));
    if (!path.empty() || in.peek() == '=') {
        read_part(line, component, path, from);
    } else if (is_link(component.type()) && in.accept("->")) {
        component.field("target").set_entity(read_living_entity(line));
    }
    read_assignments(line, component);
}

/// Reads the values of an `add`. Of a `many` relationship they are one link, unless they name the list.
void read_added_values(ConsoleLine& line, ValueRef component) {
    Scanner ahead = line.in;
    ahead.accept(".");
    const bool is_one_link = component.type().many() && ahead.word() != "links";
    read_component_values(line, is_one_link ? component.field(0).append() : component);
}

/// A line that is only checked has no component to read into, and is given this.
Value spare_value(const ConsoleLine& line, TypeId type) {
    return Value{line.session.world().schema().type(type)};
}

/// Returns whether the line, which needs the game's code, is to be run. A check refuses it if there is no such code.
bool runs_game(const ConsoleLine& line) {
    if (!line.runs && !line.session.why_it_cannot_tick().empty()) {
        throw Error{line.session.why_it_cannot_tick()};
    }
    return line.runs;
}

void read_tick_length(ConsoleLine& line) {
    if (line.in.at_end()) {
        return;
    }
    if (!line.in.accept("dt")) {
        line.in.fail_expecting("dt=SECONDS or nothing more");
    }
    line.in.expect("=");
    line.delta_time = read_delta_time(line.in);
    line.in.expect_end();
}

void run_tick(ConsoleLine& line) {
    const char first = line.in.peek();
    line.ticks = is_digit(first) || first == '-' || first == '+' ? read<std::uint64_t>(line.in) : 1;
    read_tick_length(line);
    line.ticks = line.ticks > 0 && runs_game(line) ? line.ticks : 0;
}

void run_step(ConsoleLine& line) {
    read_tick_length(line);
    if (runs_game(line)) {
        line.session.step(line.delta_time);
    }
}

void run_drain(ConsoleLine& line) {
    line.in.expect_end();
    if (runs_game(line)) {
        line.session.drain();
    }
}

void run_set(ConsoleLine& line) {
    const Entity entity = read_living_entity(line);
    const TypeId type = read_type(line.in, line.session.world().schema());
    if (Scanner ahead = line.in; ahead.at_end()) {
        ahead.fail_expecting(".field=value");
    }
    if (!line.runs) {
        read_component_values(line, spare_value(line, type).ref());
        return;
    }
    line.session.edit().change({entity}, type, "", [&](ValueRef value) { read_component_values(line, value); });
}

void run_add(ConsoleLine& line) {
    const Entity entity = read_living_entity(line);
    const TypeId type = read_type(line.in, line.session.world().schema());
    if (!line.runs) {
        read_added_values(line, spare_value(line, type).ref());
        return;
    }
    line.session.edit().add({entity}, type, [&](ValueRef value) { read_added_values(line, value); });
}

void run_remove(ConsoleLine& line) {
    const Entity entity = read_living_entity(line);
    const Schema& schema = line.session.world().schema();
    const TypeId type = read_type(line.in, schema);
    const bool is_one_link = schema.type(type).role() == Role::Relationship && line.in.accept("->");
    const Entity target = is_one_link ? read_living_entity(line) : Entity::null;
    line.in.expect_end();
    Editor& editor = line.session.edit();
    if (line.runs && !(is_one_link ? editor.unlink({entity}, type, target) : editor.remove({entity}, type))) {
        line.result.output = to_string(entity) + " has no " + std::string{schema.display_name(type)} +
                             (is_one_link ? " -> " + entity_text(target) : "");
    }
}

void run_create(ConsoleLine& line) {
    const auto as_typed = [](std::uint32_t id, std::uint32_t version) {
        if (version == 0) {
            throw Error{"give the whole handle of a destroyed entity, such as 42:v3, or nothing for a new one"};
        }
        return make_entity(id, version);
    };
    const Entity destroyed = line.in.at_end() ? Entity::null : read_entity(line.in, as_typed);
    line.in.expect_end();
    if (line.runs) {
        line.result.entity = line.session.edit().create(destroyed);
        line.result.output = entity_text(line.result.entity);
    }
}

void run_destroy(ConsoleLine& line) {
    const Entity entity = read_living_entity(line);
    line.in.expect_end();
    if (line.runs) {
        line.session.edit().destroy({entity});
    }
}

/// Gives the rest of the line to a reader of its own, whose faults keep their places.
template <class Reader> void read_rest(ConsoleLine& line, Reader reader) {
    const std::size_t from = line.in.start();
    try {
        reader(line.text.substr(from));
    } catch (const TextError& error) {
        throw TextError{line.text, from + error.offset(), error.length(), error.cause()};
    }
}

void run_break(ConsoleLine& line) {
    Breakpoints& breakpoints = line.session.breakpoints();
    if (!line.in.at_end()) {
        read_rest(line, [&](std::string_view condition) {
            line.runs ? void(breakpoints.add(condition)) : void(parse_condition(line.session.world(), condition));
        });
        return;
    }
    std::string& list = line.result.output;
    for (const Breakpoint& breakpoint : breakpoints.all()) {
        list += fmt::format("{}break {}  # {}{} {}", list.empty() ? "" : "\n", to_string(breakpoint.condition),
                            breakpoint.enabled ? "" : "off, ", breakpoint.hits, breakpoint.hits == 1 ? "hit" : "hits");
    }
    list = list.empty() ? "there are no breakpoints" : list;
}

void run_goto(ConsoleLine& line) {
    const auto tick = read<std::uint64_t>(line.in);
    line.in.expect_end();
    if (line.runs) {
        line.session.go_to_tick(tick);
    }
}

void run_resume(ConsoleLine& line) {
    line.in.expect_end();
    if (line.runs) {
        line.session.resume();
    }
}

std::string entities_text(std::size_t count) {
    return fmt::format("{} {}", count, count == 1 ? "entity" : "entities");
}

void run_expect(ConsoleLine& line) {
    const CountBound wanted = read_count_bound(line.in);
    read_rest(line, [&](std::string_view text) {
        const TextQuery query{line.session.world(), text};
        if (!line.runs) {
            return;
        }
        const std::size_t found = query.count() + (singletons_meet(line.session.world(), query) ? 1 : 0);
        if (!wanted.admits(found)) {
            line.result.failure =
                fmt::format("expected {}{}{}, but found {}", bound_words(wanted), entities_text(wanted.count),
                            query.text().empty() ? "" : " to match " + query.text(), found);
        }
    });
}

/// Reads a file's name, which is in quotes or runs up to a space or a comment.
std::filesystem::path read_file_name(ConsoleLine& line) {
    Scanner& in = line.in;
    if (in.at_end()) {
        in.fail_expecting("the name of a file");
    }
    const std::size_t from = in.start();
    if (in.peek() != '"') {
        in.move_to(std::min(line.text.find_first_of(" \t\r\n#", from), line.text.size()));
    }
    const std::string name{line.text[from] == '"' ? in.string() : std::string{in.since(from)}};
    if (name.empty() || name.find('\0') != std::string::npos) {
        in.fail(from, "that is not the name of a file");
    }
    return name;
}

void run_merge(ConsoleLine& line) {
    const std::filesystem::path file = read_file_name(line);
    line.in.expect_end();
    if (line.runs) {
        const std::vector<Entity> made = line.session.merge(file);
        line.result.entity = made.empty() ? Entity::null : made.front();
        line.result.output = "merged " + entities_text(made.size()) +
                             (made.empty() ? "" : "; the first is " + entity_text(made.front()));
    } else if (std::ranges::none_of(*line.levels, [&](const auto& saved) { return is_same_file(saved, file); })) {
        line.session.check_merge(file);
    }
}

void run_save_level(ConsoleLine& line) {
    const std::filesystem::path file = read_file_name(line);
    if (!line.runs) {
        line.session.check_save_level(file);
        line.levels->push_back(file);
    }
    read_rest(line, [&](std::string_view text) {
        const TextQuery query{line.session.world(), text};
        if (line.runs) {
            const std::vector<Entity> matches = query.entities();
            line.session.save_level(file, matches);
            line.result.output = "saved " + entities_text(matches.size());
        }
    });
}

void run_help(ConsoleLine& line) {
    line.in.expect_end();
    line.result.output = Console::help();
}

} // namespace

std::span<const Verb> verbs() {
    static constexpr Verb table[] = {
        {"drain", "", "Run the pending commands and post, with no tick", Operands::None, run_drain},
        {"tick", "[N] [dt=SECONDS]", "Run logical ticks, or timed ones with dt", Operands::DeltaTime, run_tick},
        {"step", "[dt=SECONDS]", "Run one system", Operands::DeltaTime, run_step},
        {"set", "ENTITY Type.field=VALUE", "Change a component", Operands::PresentComponent, run_set},
        {"add", "ENTITY Type [field=VALUE]...", "Add a component or relationship", Operands::AbsentComponent, run_add},
        {"remove", "ENTITY Type [-> TARGET]", "Remove a component, or one link", Operands::PresentComponent,
         run_remove},
        {"create", "[ID:vN]", "Create an entity, or bring back a destroyed one, and print its handle", Operands::None,
         run_create},
        {"destroy", "ENTITY", "Destroy an entity", Operands::Entity, run_destroy},
        {"merge", "FILE", "Bring the entities of a saved level into the world", Operands::None, run_merge},
        {"save_level", "FILE [QUERY]", "Save the entities that match as a level", Operands::FileAndQuery,
         run_save_level},
        {"break", "[CONDITION]", "Stop at a new match, or a change, command, fail, event, count, system, slow or nan",
         Operands::Condition, run_break},
        {"goto", "TICK", "Show the world as a recorded tick ended", Operands::None, run_goto},
        {"resume", "", "Go on from the moment shown; an attached game is loaded with it", Operands::None, run_resume},
        {"expect", "[<|<=|>|>=|!=] N QUERY", "Fail unless this many entities match", Operands::CountAndQuery,
         run_expect},
        {"help", "", "List these lines", Operands::None, run_help},
    };
    return table;
}

Value read_command(ConsoleLine& line) {
    const Schema& schema = line.session.world().schema();
    Value command{schema.type(read_type(line.in, schema, Role::Command))};
    read_assignments(line, command.ref());
    return command;
}

void send_command(ConsoleLine& line) {
    const Value command = read_command(line);
    if (runs_game(line)) {
        line.session.send(command, "console");
    }
}

} // namespace oecs::detail
