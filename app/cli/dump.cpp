#include "source.hpp"

#include <oecs/debug/world_json.hpp>
#include <oecs/tables/csv_export.hpp>

#include <iostream>

namespace oecs::cli {

namespace {

Status dump(const Arguments& arguments) {
    const auto session = open_source(arguments, arguments.has("--tick"));
    if (const auto text = arguments.find("--tick")) {
        std::uint64_t tick = 0;
        parse_argument("--tick", [&] { parse_value(ValueRef::of(tick), *text); });
        session->go_to_tick(tick);
    }
    const World& world = session->world();
    const TextQuery query = parse_argument("--query", [&] { return TextQuery{world, arguments.value("--query")}; });
    if (arguments.has("--csv")) {
        const std::vector<Entity> entities = query.entities();
        const std::vector<TypeId> named = query.shown_types();
        write_csv(std::cout, world, entities,
                  csv_columns(world, named.empty() ? components_of(world, entities) : named), progress_of("printing"));
    } else {
        write_world_json(std::cout, world, session->game_name(), query, progress_of("printing"));
    }
    return Status::Success;
}

} // namespace

Subcommand dump_subcommand() {
    return {"dump", "Print the world as JSON, or a query's table as CSV",
            source_parameters({{"--query", "QUERY", "Only the entities that match"},
                               {"--tick", "N", "The world of a recording as that tick ended"},
                               {"--csv", "", "A table of the fields of the query's components"}}),
            R"(Examples:
  oecs dump tictactoe
  oecs dump blackjack --query "Card, Card.rank >= 10" --csv
  oecs run blackjack -e "tick 20" --record table.oecsrec
  oecs dump table.oecsrec --tick 5)",
            dump};
}

} // namespace oecs::cli
