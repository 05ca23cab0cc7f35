#include "source.hpp"

#include <oecs/history/value_diff.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/schema/field_path.hpp>
#include <oecs/schema/suggestion.hpp>

#include <iostream>
#include <map>

namespace oecs::cli {

namespace {

constexpr const char* part_argument = "Type[.field]";
constexpr std::size_t longest_value = std::size_t{1} << 20U;

/// What to list the writes of. A type has a path for each of its recorded shapes that has the field.
struct Part {
    std::string type;
    std::map<const Type*, FieldPath> paths;
};

EntityResolver resolver_of(const History& history) {
    return [&history](std::uint32_t id, std::uint32_t version) {
        const Entity latest = history.entity_at(history.last(), id);
        if (!latest) {
            throw Error{"no entity in the recording has had the id " + std::to_string(id)};
        }
        const Entity named = version == 0 ? latest : detail::make_entity(id, version);
        if (named != latest && history.writes_to(named).empty()) {
            throw Error{entity_text(named) + " is not in the recording; the last with its id is " +
                        entity_text(latest)};
        }
        return named;
    };
}

Entity find_entity(const History& history, const std::string& text) {
    const Entity entity = parse_entity(text, resolver_of(history));
    if (!entity) {
        throw Error{"ENTITY: null has no history"};
    }
    return entity;
}

Part find_part(const History& history, const std::string& text) {
    detail::Scanner in{text};
    const std::string name = in.name("the name of a component");
    Part part;
    std::vector<std::string_view> known;
    std::exception_ptr fault;
    for (const Type* type : history.types()) {
        if (!type->is_component()) {
            continue;
        }
        known.push_back(type->short_name());
        if (type->name() != name && type->short_name() != name) {
            continue;
        }
        if (!part.type.empty() && part.type != type->name()) {
            in.fail(0, quote(name) + " may be " + part.type + " or " + type->name());
        }
        part.type = type->name();
        try {
            detail::Scanner rest = in;
            FieldPath path = FieldPath::read(rest, *type, false, resolver_of(history));
            rest.expect_end();
            part.paths.emplace(type, std::move(path));
        } catch (const TextError&) {
            fault = std::current_exception();
        }
    }
    if (part.type.empty()) {
        in.fail(0, "the recording has no component " + quote(name) + detail::did_you_mean(name, known));
    }
    if (part.paths.empty()) {
        std::rethrow_exception(fault);
    }
    return part;
}

std::string change_text(const Type& type, std::string_view field, ValueView before, ValueView after) {
    const auto text = [](ValueView value) { return value ? preview(value, longest_value) : "(none)"; };
    return detail::field_text(type, field) + ": " + text(before) + " -> " + text(after);
}

/// Empty if the write leaves the part alone.
std::string write_text(const Write& write, const Part& part) {
    if (write.type == nullptr) {
        return write.kind == ChangeKind::EntityAdded ? "created" : "destroyed";
    }
    const auto path = part.paths.find(write.type);
    if (path == part.paths.end() && !part.type.empty()) {
        return {};
    }
    if (path != part.paths.end() && !path->second.empty()) {
        const ValueView before = write.before ? path->second.find(write.before) : ValueView{};
        const ValueView after = write.after ? path->second.find(write.after) : ValueView{};
        const bool same = before && after ? equal(before, after) : !before && !after;
        return same ? "" : change_text(*write.type, path->second.text(), before, after);
    }
    std::string text;
    for (const FieldChange& change : changed_fields(write.before, write.after)) {
        text += (text.empty() ? "" : "; ") + change_text(*write.type, change.field, change.before, change.after);
    }
    return text;
}

Status list_writes(const Arguments& arguments) {
    const History history = read_recording(arguments.value("RECORDING"));
    const Entity entity = parse_argument("ENTITY", [&] { return find_entity(history, arguments.value("ENTITY")); });
    const Part part =
        arguments.has(part_argument)
            ? parse_argument(part_argument, [&] { return find_part(history, arguments.value(part_argument)); })
            : Part{};
    for (const Write& write : history.writes_to(entity, part.type)) {
        if (const std::string text = write_text(write, part); !text.empty()) {
            const Step& step = history.step(write.step);
            std::cout << "tick " << std::to_string(step.tick) << ", " << writer_text(step) << ": " << text << '\n';
        }
    }
    return Status::Success;
}

} // namespace

Subcommand history_subcommand() {
    return {"history",
            "List an entity's writes: tick, writer, old value and new value",
            {{"RECORDING", "", "A recording"},
             {"ENTITY", "", "Such as 42:v3 or singleton, alive or dead; 42 is the last to have had that id"},
             {.name = part_argument, .help = "Only the writes to this component or field", .optional = true}},
            R"(Examples:
  oecs run tictactoe -e "PlaceMark row=1 column=1" -e tick --record game.oecsrec
  oecs history game.oecsrec 6
  oecs history game.oecsrec singleton Match.turn)",
            list_writes};
}

} // namespace oecs::cli
