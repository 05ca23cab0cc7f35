#pragma once

#include <oecs/systems/system_group.hpp>

/// Registers a class derived from `oecs::Game` under the name by which snapshots and the command line know it. Write
/// it after the class, in its namespace.
#define OECS_GAME(Class, game_name)                                                                    \
    inline const ::oecs::detail::GameDescription& oecs_describe(::oecs::detail::Tag<Class> /*game*/) { \
        static constexpr ::oecs::detail::GameDescription oecs_game{                                    \
            game_name,                                                                                 \
            []() -> std::unique_ptr<::oecs::Game> { return std::make_unique<Class>(); },               \
            {.name = #Class, .signature = OECS_DETAIL_SIGNATURE}};                                     \
        return oecs_game;                                                                              \
    }                                                                                                  \
    static const ::oecs::detail::Registration OECS_DETAIL_JOIN(oecs_registration_, __COUNTER__) {      \
        &::oecs::detail::module_anchor, oecs_describe(::oecs::detail::Tag<Class>{})                    \
    }

namespace oecs {

class WorldSnapshot;

/// What the game's own executable, the inspector and its tests all start from. It holds no state of the game: that
/// lives in the world, or in systems described with OECS_SYSTEM.
class Game {
public:
    Game() = default;
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    virtual ~Game() = default;

    /// Adds the game's systems, and subscribes whatever the game must. Behaviours that this does not add are added
    /// afterwards.
    virtual void add_systems(SystemGroup& systems) = 0;
    /// Fills a new world. The same seed must give the same world.
    virtual void populate(World& world, std::uint64_t seed) = 0;

    /// The inspector's start page shows this title and description. Without a title, it shows the game's name.
    [[nodiscard]] virtual std::string title() const { return {}; }
    [[nodiscard]] virtual std::string description() const { return {}; }

    /// Returns the version of the game's saves. Raise it when old saves need more than matching fields by name.
    [[nodiscard]] virtual std::uint32_t save_version() const { return 0; }
    /// Brings a snapshot with a lower save version up to date, before it is loaded.
    virtual void upgrade(WorldSnapshot& /*snapshot*/) const {}
};

namespace detail {
struct GameDescription {
    const char* name;
    std::unique_ptr<Game> (*make)();
    TypeDescription game_class;
};
class GameReload;
} // namespace detail

/// A game that OECS_GAME has registered. If it is in a Library, it keeps that loaded.
class GameInfo {
public:
    GameInfo(const detail::GameDescription& described, Module module);

    /// Returns the name that OECS_GAME gave the game.
    [[nodiscard]] std::string_view name() const { return described_->name; }
    /// Returns the game's title, or its name if it has none.
    [[nodiscard]] std::string title() const;
    [[nodiscard]] std::string description() const { return make()->description(); }
    /// Returns the program or shared library that the game is in, which also has the game's view among its files.
    [[nodiscard]] Module module() const { return module_; }
    /// Returns the types of the game's module, except those in the namespace of another game there.
    [[nodiscard]] std::vector<const Type*> types() const;
    /// Makes a new object of the game's class, which must not outlast this GameInfo.
    [[nodiscard]] std::unique_ptr<Game> make() const { return described_->make(); }

private:
    [[nodiscard]] std::string scope() const;

    const detail::GameDescription* described_;
    Module module_;
    std::shared_ptr<const void> code_;
};

/// The games of one module, by name.
std::vector<GameInfo> games(Module module);
/// The games of all the modules that the program is linked with, by name.
std::vector<GameInfo> games();
/// Returns the linked game with that name, if there is one.
std::optional<GameInfo> find_game(std::string_view name);
/// Returns the linked game with that name. Throws if there is none, suggesting the nearest name.
GameInfo game_named(std::string_view name);

/// A game with a world and its systems.
class GameInstance {
public:
    /// Starts the game with its systems and an empty world, ready for a load.
    explicit GameInstance(const GameInfo& info);
    /// Starts the game with a new world, which it populates from the seed.
    GameInstance(const GameInfo& info, std::uint64_t seed);
    GameInstance(std::string_view name, std::uint64_t seed) : GameInstance(game_named(name), seed) {}

    /// What these return lasts as long as the instance.
    [[nodiscard]] const GameInfo& info() const { return info_; }
    [[nodiscard]] Game& game() const { return *game_; }
    [[nodiscard]] World& world() { return world_; }
    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] SystemGroup& systems() { return systems_; }
    [[nodiscard]] const SystemGroup& systems() const { return systems_; }

    // ---- For the engine's own use ----

    /// A load calls `Game::upgrade` through this, which a tool replaces in order to survive a crash there.
    void (*upgrade)(const GameInstance&, WorldSnapshot&) = [](const GameInstance& instance, WorldSnapshot& snapshot) {
        instance.game().upgrade(snapshot);
    };

private:
    friend class detail::GameReload;

    GameInfo info_;
    World world_;
    std::unique_ptr<Game> game_;
    /// What `Game::add_systems` subscribed, wherever it keeps the subscriptions.
    std::vector<std::weak_ptr<detail::Subscriber>> subscribers_;
    SystemGroup systems_{world_};
};

} // namespace oecs
