#pragma once

// Reads from a history what a game drew and logged with a Pen. A light part is run again for that, as by
// `History::step`, and so throws without the game's code.

#include <oecs/history/history.hpp>
#include <oecs/types/pen.hpp>

namespace oecs {

/// One shape or message.
struct Drawing {
    [[nodiscard]] bool is_message() const { return kind >= DrawingKind::Message; }

    DrawingKind kind = DrawingKind::Line;
    /// These three are the Pen's. The colour is 0xRRGGBB, or 0 if the game left it to the tool.
    std::string category{};
    Entity entity{};
    std::uint32_t colour = 0;
    /// A line's ends, a circle's centre, a box's opposite corners, a path's points or a text's place. They are as the
    /// game gave them, and so may not be finite.
    std::vector<float3> points{};
    float radius = 0;
    /// The words of a text or a message. They are UTF-8 if the game's were.
    std::string text{};

    /// The step that made it, with that step's tick and writer.
    Moment step = 0;
    std::uint64_t tick = 0;
    Writer writer{};

    friend bool operator==(const Drawing&, const Drawing&) = default;
};

/// Returns the shapes that belong to a moment, in the order in which they were drawn: those of the tick that is under
/// way or has last ended, up to that moment. A load wipes them. Throws if the recording is damaged there.
[[nodiscard]] std::vector<Drawing> shapes_at(const History& history, Moment moment);

/// Returns the messages and warnings of the steps between two moments, oldest first. Throws if the recording is damaged
/// there.
[[nodiscard]] std::vector<Drawing> messages_between(const History& history, Moment from, Moment to);

namespace detail {

struct DrawnContents {
    bool shapes = false;
    bool messages = false;
};

/// Says what a step's drawn bytes hold. Damaged bytes count as both, so that whoever reads either hears of the damage.
[[nodiscard]] DrawnContents drawn_contents(std::string_view packed) noexcept;

/// Appends the `wanted` kinds of drawing that a step holds. Throws, and appends none, if its bytes are damaged.
void unpack_drawings(const Step& step, Moment number, DrawnContents wanted, std::vector<Drawing>& drawings);

/// These carry drawings that were read from a history to another process, without their steps, ticks and writers.
/// Unpacking throws if the bytes are damaged.
[[nodiscard]] std::string pack_drawings(const std::vector<Drawing>& drawings);
[[nodiscard]] std::vector<Drawing> unpack_drawings(std::string_view packed);

} // namespace detail

} // namespace oecs
