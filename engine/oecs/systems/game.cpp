#include <oecs/systems/game.hpp>

#include <oecs/core/state/state.hpp>
#include <oecs/schema/loaded_code.hpp>
#include <oecs/schema/suggestion.hpp>

#include <algorithm>

namespace oecs {

namespace {

std::vector<GameInfo> games_among(std::vector<detail::RegisteredRow> rows) {
    // The newest row comes first. A game named in a header has several, and the module that was loaded first has it.
    std::vector<GameInfo> found;
    std::ranges::reverse(rows);
    for (const detail::RegisteredRow& row : rows) {
        if (row.game != nullptr &&
            std::ranges::find(found, std::string_view{row.game->name}, &GameInfo::name) == found.end()) {
            found.emplace_back(*row.game, Module::at(row.module));
        }
    }
    std::ranges::sort(found, {}, &GameInfo::name);
    return found;
}

} // namespace

GameInfo::GameInfo(const detail::GameDescription& described, Module module)
    : described_(&described), module_(module), code_(detail::code_at(module.detail())) {}

std::string GameInfo::title() const {
    std::string given = make()->title();
    return given.empty() ? std::string{name()} : given;
}

std::string GameInfo::scope() const {
    const std::string game_class = detail::qualified_name(described_->game_class);
    return game_class.substr(0, game_class.size() - detail::short_name_of(game_class).size());
}

std::vector<const Type*> GameInfo::types() const {
    std::vector<const Type*> own = module_.types();
    const std::string mine = scope();
    for (const GameInfo& other : games(module_)) {
        // Of two namespaces that a type is in, the inner one has it.
        const std::string theirs = other.scope();
        std::erase_if(own, [&](const Type* type) {
            const std::size_t my_claim = type->name().starts_with(mine) ? mine.size() : 0;
            return type->name().starts_with(theirs) && theirs.size() > my_claim;
        });
    }
    return own;
}

std::vector<GameInfo> games(Module module) {
    std::vector<detail::RegisteredRow> rows = detail::rows_near(module.detail());
    std::erase_if(rows, [&](const detail::RegisteredRow& row) { return row.module != module.detail(); });
    return games_among(std::move(rows));
}

std::vector<GameInfo> games() {
    return games_among(detail::rows_near(nullptr));
}

std::optional<GameInfo> find_game(std::string_view name) {
    const std::vector<GameInfo> all = games();
    const auto found = std::ranges::find(all, name, &GameInfo::name);
    return found != all.end() ? std::optional{*found} : std::nullopt;
}

GameInfo game_named(std::string_view name) {
    if (const auto found = find_game(name)) {
        return *found;
    }
    std::vector<std::string_view> known;
    for (const GameInfo& game : games()) {
        known.push_back(game.name());
    }
    throw Error{"there is no game \"" + std::string{name} + '"' + detail::did_you_mean(name, known)};
}

GameInstance::GameInstance(const GameInfo& info) : info_(info), game_(info.make()) {
    const std::vector<const Type*> types = info.types();
    world_.adopt(types);
    world_.set_game(std::string{info.name()}, game_->save_version());
    game_->add_systems(systems_);
    systems_.add_behaviours(types);
    const auto& subscribed = detail::state_of(world_).subscribers;
    subscribers_.assign(subscribed.begin(), subscribed.end());
}

GameInstance::GameInstance(const GameInfo& info, std::uint64_t seed) : GameInstance(info) {
    game_->populate(world_, seed);
    // Nothing that a snapshot cannot hold is left waiting, so a new world goes on as its save would.
    world_.post_changes();
}

} // namespace oecs
