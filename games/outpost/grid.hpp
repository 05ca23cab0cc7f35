#pragma once

#include "components.hpp"

#include <algorithm>
#include <vector>

namespace outpost {

/// Sorts the bodies into square cells, to find those near a place. It is a cache, so it is never saved.
struct Grid {
    struct Entry {
        Entity entity;
        glm::vec2 position;
        Side side;
    };
    static constexpr int cells_across = 64;
    static constexpr float cell_size = 4;

    std::vector<std::vector<Entry>> cells;
    /// This is mutable because a subscriber clears it, and the world is read-only while a load tells its subscribers.
    mutable bool fresh = false;

    /// What is off the grid, or not a number, belongs to a cell at the edge.
    static int cell_of(float coordinate) {
        return coordinate > 0 ? static_cast<int>(std::min(coordinate / cell_size, float{cells_across - 1})) : 0;
    }

    /// Calls `visit` with each entry that is nearer to `place` than `radius`.
    template <class Visit> void near(glm::vec2 place, float radius, Visit visit) const {
        for (int row = cell_of(place.y - radius); row <= cell_of(place.y + radius); ++row) {
            for (int column = cell_of(place.x - radius); column <= cell_of(place.x + radius); ++column) {
                for (const Entry& entry : cells[row * cells_across + column]) {
                    const glm::vec2 apart = entry.position - place;
                    if (glm::dot(apart, apart) < radius * radius) {
                        visit(entry);
                    }
                }
            }
        }
    }
};
OECS_TRANSIENT_COMPONENT(Grid);

/// Returns the grid, which it first fills anew if a body has changed since or a load has emptied it.
const Grid& fresh_grid(oecs::World& world);

/// While the subscription lasts, any change to a body or its place makes the grid stale.
oecs::Subscription watch_bodies(oecs::World& world);

} // namespace outpost
