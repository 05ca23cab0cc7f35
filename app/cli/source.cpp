#include "source.hpp"

#include <oecs/schema/value_text.hpp>

#include <iostream>

namespace oecs::cli {

std::vector<Parameter> source_parameters(const std::vector<Parameter>& others) {
    std::vector<Parameter> all{{"SOURCE", "", "A game's name or a snapshot"},
                               {"--game", "GAME", "The game to resume a snapshot with, if it names none"},
                               {"--seed", "N", "The seed of a new world; 1 if not given"}};
    all.insert(all.end(), others.begin(), others.end());
    return all;
}

std::unique_ptr<Session> open_source(const Arguments& arguments) {
    Source source{.name = arguments.value("SOURCE"), .game = arguments.value("--game")};
    if (const auto seed = arguments.find("--seed")) {
        parse_argument("--seed", [&] { parse_value(ValueRef::of(source.seed.emplace()), *seed); });
    }
    auto session = Session::open(source);
    for (const Problem& warning : session->problems()) {
        std::cerr << "oecs: " << to_string(warning) << '\n';
    }
    session->problems().clear();
    return session;
}

} // namespace oecs::cli
