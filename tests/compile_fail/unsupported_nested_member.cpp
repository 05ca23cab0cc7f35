// Expect: the type of the member 'cells' is not supported
// One short error
#include <oecs/oecs.hpp>

#include <variant>

struct Cell {};
struct Board {
    std::map<int, std::variant<int, std::vector<Cell>>> cells;
};
OECS_COMPONENT(Board, cells);

void set_up(oecs::World& world) {
    world.add<Board>(world.create());
}
