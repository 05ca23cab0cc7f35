#pragma once

// A game on EnTT that does at random all that a game can do to a registry. It is built as such a game is: as C++17,
// and with none of the engine's headers.

#include <oecs/foreign/debugger.hpp>

#include <atomic>
#include <map>

namespace entt_game {

/// The JSON of each component, under a key such as `5:v3 Health`. Each entity also has a key with no value.
using Picture = std::map<std::string, std::string>;

struct Setup {
    std::string name;
    oecs::foreign::Options options{};
    std::uint32_t seed = 1;
    /// If this is not set, only the orderly systems run: `wander`, `heal` in each third tick, and `score` by hand.
    bool is_wild = false;
    /// If this is given, a second registry is shown under this name, and the system `glow` writes to it.
    std::string second_name{};
    /// Is where the pointer in the component Handles points.
    std::uintptr_t address = 0x20;
    /// If this is set, each tick destroys the entity that the tick before made, and makes another with its id.
    bool churns = false;
    /// Is called on the game's thread after each system that ran while the game was recorded.
    std::function<void(const oecs::World& mirror, const Picture& registry)> after_system{};
};

/// The line of entt_game.cpp at which `heal` writes.
extern const int heal_line;

class Game {
public:
    explicit Game(Setup setup);
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game();

    /// Runs one frame, and returns whether that had a tick.
    bool frame();
    [[nodiscard]] Picture picture() const;

    /// Each of these makes the next tick write to the large pool Bulk in one more way: in a system that asks for the
    /// pool, in one that goes through a view that it has kept, or in no system.
    std::atomic<bool> writes_asking{false};
    std::atomic<bool> writes_through_view{false};
    std::atomic<bool> writes_in_no_system{false};
    /// The frames that the game was given while it was stopped within a tick, and the ticks that those ran.
    std::atomic<int> stopped_frames{0};
    std::atomic<int> stopped_ticks{0};
    /// Has the next tick change the pointer in Handles, and add to its map.
    std::atomic<bool> changes_handles{false};
    /// Has the next frame take the second registry from the debugger.
    std::atomic<bool> drops_second{false};

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace entt_game
