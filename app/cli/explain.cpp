#include "source.hpp"

#include <oecs/control/text_query.hpp>
#include <oecs/schema/entity_text.hpp>

#include <iostream>

namespace oecs::cli {

namespace {

Status explain(const Arguments& arguments) {
    const auto session = open_source(arguments);
    const World& world = session->world();
    const Entity entity =
        parse_argument("ENTITY", [&] { return parse_entity(arguments.value("ENTITY"), entity_resolver(world)); });
    const TextQuery query = parse_argument("QUERY", [&] { return TextQuery{world, arguments.value("QUERY")}; });
    const Explanation explanation = query.explain(entity);
    std::cout << to_string(entity) << (explanation.matches ? " matches" : " does not match")
              << (explanation.obstacle.empty() ? "" : ": " + explanation.obstacle) << '\n';
    for (const TermVerdict& verdict : explanation.terms) {
        std::cout << std::string(2 * (verdict.depth + 1), ' ') << (verdict.holds ? "yes  " : "no   ") << verdict.term
                  << ": " << verdict.reason << '\n';
    }
    return Status::Success;
}

} // namespace

Subcommand explain_subcommand() {
    return {"explain", "Say term by term whether an entity matches a query",
            source_parameters({{"ENTITY", "", "Such as 42 or 42:v3"}, {"QUERY", "", "Query text"}}),
            R"(Example:
  oecs explain tictactoe 2 "Cell, Cell.row > 0")",
            explain};
}

} // namespace oecs::cli
