#include "recorded_part.hpp"
#include "source.hpp"

#include <oecs/history/value_diff.hpp>
#include <oecs/schema/compare.hpp>

#include <iostream>

namespace oecs::cli {

namespace {

constexpr const char* part_argument = "Type[.field]";
constexpr std::size_t longest_value = std::size_t{1} << 20U;

std::string change_text(const Type& type, std::string_view field, ValueView before, ValueView after) {
    const auto text = [](ValueView value) { return value ? preview(value, longest_value) : "(none)"; };
    return detail::field_text(type, field) + ": " + text(before) + " -> " + text(after);
}

/// Empty if the write leaves the part alone.
std::string write_text(const Write& write, const Part& part) {
    if (write.type == nullptr) {
        return write.kind == ChangeKind::EntityAdded ? "created" : "destroyed";
    }
    const auto path_in = [&](const Value& value) {
        const auto found = value ? part.paths.find(&value.type()) : part.paths.end();
        return found != part.paths.end() ? &found->second : nullptr;
    };
    const FieldPath* const old_path = path_in(write.before);
    const FieldPath* const new_path = path_in(write.after);
    const FieldPath* const path = new_path != nullptr ? new_path : old_path;
    if (path == nullptr && !part.type.empty()) {
        return {};
    }
    if (path != nullptr && !path->empty()) {
        const ValueView before = old_path != nullptr ? old_path->find(write.before) : ValueView{};
        const ValueView after = new_path != nullptr ? new_path->find(write.after) : ValueView{};
        return detail::is_unchanged(before, after) ? "" : change_text(*write.type, path->text(), before, after);
    }
    std::string text;
    for (const FieldChange& change : changed_fields(write.before, write.after)) {
        text += (text.empty() ? "" : "; ") + change_text(*write.type, change.field, change.before, change.after);
    }
    return text;
}

Status list_writes(const Arguments& arguments) {
    const History history = read_recording(arguments.value("RECORDING"), arguments.value("--game")).history;
    const Entity entity = parse_argument("ENTITY", [&] { return find_entity(history, arguments.value("ENTITY")); });
    const Part part =
        arguments.has(part_argument)
            ? parse_argument(part_argument, [&] { return find_part(history, arguments.value(part_argument)); })
            : Part{};
    const auto print = [&](const Write& write) {
        if (const std::string text = write_text(write, part); !text.empty()) {
            const Step step = history.outline(write.step);
            std::cout << "tick " << std::to_string(step.tick) << ", " << writer_text(step) << ": " << text << '\n';
        }
        return static_cast<bool>(std::cout);
    };
    history.visit_writes(entity, part.type, print, {.oldest_first = true, .progress = progress_of("searching")});
    return warn_of_damage(history) ? Status::Finding : Status::Success;
}

} // namespace

Subcommand history_subcommand() {
    return {"history",
            "List an entity's writes: tick, writer, old value and new value",
            {{"RECORDING", "", "A recording"},
             {"ENTITY", "", "Such as 42:v3 or singleton, alive or dead; 42 is the last to have had that id"},
             {.name = part_argument, .help = "Only the writes to this component or field", .optional = true},
             game_parameter()},
            R"(Examples:
  oecs run tictactoe -e "PlaceMark row=1 column=1" -e tick --record game.oecsrec
  oecs history game.oecsrec 6
  oecs history game.oecsrec singleton Match.turn)",
            list_writes};
}

} // namespace oecs::cli
