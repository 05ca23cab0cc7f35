#include "grid.hpp"

namespace outpost {

const Grid& fresh_grid(oecs::World& world) {
    if (!world.has_singleton<Grid>()) {
        world.set_singleton(Grid{});
    }
    if (!world.read_singleton<Grid>().fresh) {
        Grid& grid = world.get_singleton<Grid>();
        grid.cells.resize(std::size_t{Grid::cells_across} * Grid::cells_across);
        for (auto& cell : grid.cells) {
            cell.clear();
        }
        for (auto [entity, transform, body] : world.select<const Transform, const Body>()) {
            const glm::vec2 at = transform.position;
            grid.cells[Grid::cell_of(at.y) * Grid::cells_across + Grid::cell_of(at.x)].push_back(
                {entity, at, body.side});
        }
        grid.fresh = true;
    }
    return world.read_singleton<Grid>();
}

oecs::Subscription watch_bodies(oecs::World& world) {
    return world.observe(world.query().with<Transform, Body>().build())
        .named("watch_bodies")
        .subscribe_batch([&world](const auto& /*changes*/) {
            if (world.has_singleton<Grid>()) {
                world.read_singleton<Grid>().fresh = false;
            }
        });
}

} // namespace outpost
