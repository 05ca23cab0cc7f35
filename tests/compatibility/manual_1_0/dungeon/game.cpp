// The game class of games.md, with the types that the view of game-views.md reads.

#include <oecs/oecs.hpp>

struct Cell { int row = 0, column = 0; };
OECS_COMPONENT(Cell, row, column);
struct Position { float x = 0, y = 0; };
OECS_COMPONENT(Position, x, y);
struct Autoplay { bool enabled = false; };
OECS_COMPONENT(Autoplay, enabled);

static void open_doors(oecs::World& world) { world.create<Cell, Position>(); }

class Dungeon : public oecs::Game {
public:
    void add_systems(oecs::SystemGroup& systems) override { systems.add("OpenDoors", open_doors); }
    void populate(oecs::World& world, std::uint64_t seed) override { world.set_singleton(oecs::Random{seed}); }
};
OECS_GAME(Dungeon, "dungeon");
