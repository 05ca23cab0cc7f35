#pragma once

#include <oecs/core/world.hpp>
#include <oecs/history/history.hpp>

namespace oecs {

namespace detail {
class WorldFollower;
}

/// A world of its own that walks through a history, for searching and comparing. A step costs about what it wrote.
/// The history must outlast it, and keep the moments that it visits.
class HistoryCursor {
public:
    HistoryCursor(const History& history, Moment moment);
    ~HistoryCursor();

    /// The moment that the cursor's world holds.
    [[nodiscard]] Moment moment() const { return moment_; }
    /// The cursor's world, for reading. It numbers its types itself, and its subscribers hear of each move as a
    /// restored batch.
    [[nodiscard]] const World& world() const { return world_; }

    /// Takes one step. Returns false at the history's last moment.
    bool advance();
    /// Takes all steps up to that moment, and changes the world only once.
    void advance_to(Moment moment);
    /// Moves forwards or backwards to that moment. Throws if the history does not keep it.
    void go_to(Moment moment);

    // ---- For the engine's own use ----

    [[nodiscard]] const detail::Image& image() const { return *image_; }

private:
    void refill();

    const History& history_;
    Moment moment_;
    std::unique_ptr<detail::Image> image_;
    World world_;
    std::unique_ptr<detail::WorldFollower> follower_;
};

} // namespace oecs
