#pragma once

// Where a Pen draws. Each thread has a stack of canvases, one for each piece of a game's code that it is running, and
// a Pen draws on the top one.

#include <oecs/core/writer.hpp>

#include <string>

namespace oecs::detail {

struct State;

/// The most bytes that one step may draw. What follows is left out, and a warning says so.
inline constexpr std::size_t most_drawn_bytes = std::size_t{4} << 20U;

/// What a part of a system has drawn while others may have been running beside it.
struct HeldDrawings {
    /// Draws it all on this thread's top canvas, as if it had been drawn there in the first place.
    void commit() const;

    std::string bytes;
    /// Whether more was drawn than a step can keep.
    bool overflowed = false;
};

/// Opens a canvas for the step that has just begun. Given `held`, the drawings go there in place of what it had.
void open_canvas(State& world, HeldDrawings* held = nullptr) noexcept;
/// Opens a canvas for a read-only subscriber, which gets a step only if it draws. Given none, nothing is drawn.
void open_subscriber_canvas(State& world, const Writer* subscriber) noexcept;
/// Closes the canvas that this thread opened last.
void close_canvas() noexcept;

/// Notes that one more world is being recorded, or with -1 that one fewer is.
void count_recorded_worlds(int change) noexcept;

} // namespace oecs::detail
