#pragma once

// Drawing and logging from a game's code, for the tools that record it. docs/scene.md is the guide.

#include <oecs/types/vector.hpp>

#include <initializer_list>

namespace oecs {

/// A place for a Pen: `{x, y}`, `{x, y, z}`, or any value that has the members `x`, `y` and perhaps `z`.
struct PenPoint {
    template <class X, class Y, class Z = float>
    constexpr PenPoint(X x, Y y, Z z = 0) : at{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)} {}

    template <class Vector>
        requires requires(const Vector& vector) { vector.x, vector.y; }
    constexpr PenPoint(const Vector& vector) : PenPoint(vector.x, vector.y) {
        if constexpr (requires { vector.z; }) {
            at.z = static_cast<float>(vector.z);
        }
    }

    float3 at;
};

/// What one call of a Pen makes. A recording holds these numbers.
enum class DrawingKind : uint8_t { Line = 1, Circle, Box, Path, Text, Message, Warning };

struct Pen;

namespace detail {

/// How many of this process's worlds are being recorded.
extern int recorded_worlds;

/// One part of a text. It is a value if it has a type, and otherwise `size` bytes of text, or a C string.
struct Phrase {
    static constexpr size_t until_zero = ~size_t{0};

    template <class T> Phrase(const T& part) {
        if constexpr (is_same<T, char>) {
            data = &part;
            size = 1;
        } else if constexpr (requires(const char* text) { text = part; }) {
            data = static_cast<const char*>(part);
        } else if constexpr (requires(const char* text) { text = part.c_str(); }) {
            data = part.c_str();
        } else if constexpr (requires(const char* text) { text = part.substr(0).data(); }) {
            data = part.data();
            size = part.size();
        } else {
            data = &part;
            type = &type_of<T>();
        }
    }

    const void* data = nullptr;
    size_t size = until_zero;
    const Type* type = nullptr;
};

/// Returns what a Phrase is to point at. A small value is copied, so that the caller's own can stay in a register.
template <class T> OECS_DETAIL_INLINE decltype(auto) phrased(const T& part) {
    if constexpr (requires { part[0]; } && !Proxied<T>) {
        return (part);
    } else if constexpr (Proxied<T> || (sizeof(T) <= 16 && __is_trivially_copyable(T))) {
        return detail::to_saved(part);
    } else {
        return (part);
    }
}

/// Some points of any type, and how to read them.
struct PointList {
    const void* points = nullptr;
    size_t count = 0;
    float3 (*at)(const void* points, size_t index) = nullptr;
};

/// These give a drawing to the step that this thread is running, if that is being recorded.
void draw(Pen pen, DrawingKind kind, float3 first, float3 second);
void draw(Pen pen, PointList path);
void draw(Pen pen, DrawingKind kind, float3 place, std::initializer_list<Phrase> text);

} // namespace detail

/// Draws shapes and logs messages from a system, a behaviour, a command or a subscriber, as in
/// `oecs::Pen{"sight", guard}.circle(place, range)`. They are recorded with the step that is running, and change
/// nothing in the world. While nothing is recorded, a call costs one branch; outside a step it does nothing.
///
/// A text is given in parts, which are joined. Each is a string, or a value of any type that a component's field can
/// have. Texts are cut after 1,000 bytes and categories after 63, and one step keeps at most 4 MiB.
struct Pen {
    /// A name by which the tools show, hide and colour what is drawn.
    const char* category = "";
    /// The entity that it is about, if any.
    Entity entity{};
    /// The colour of shapes as 0xRRGGBB, or 0 for that of the category.
    uint32_t colour = 0;

    /// Whether anything is being recorded. Ask it before work that is done only to be drawn.
    [[nodiscard]] OECS_DETAIL_INLINE static bool is_recorded() {
#if defined(__GNUC__)
        return __builtin_expect(__atomic_load_n(&detail::recorded_worlds, __ATOMIC_RELAXED) != 0, 0) != 0;
#else
        return *static_cast<const volatile int*>(&detail::recorded_worlds) != 0;
#endif
    }

    OECS_DETAIL_INLINE void line(PenPoint from, PenPoint to) const {
        if (is_recorded()) {
            detail::draw(*this, DrawingKind::Line, from.at, to.at);
        }
    }

    OECS_DETAIL_INLINE void circle(PenPoint centre, float radius) const {
        if (is_recorded()) {
            detail::draw(*this, DrawingKind::Circle, centre.at, float3{radius});
        }
    }

    /// Draws the box between two opposite corners, with its sides along the axes.
    OECS_DETAIL_INLINE void box(PenPoint corner, PenPoint opposite) const {
        if (is_recorded()) {
            detail::draw(*this, DrawingKind::Box, corner.at, opposite.at);
        }
    }

    /// Joins points with lines. They may be in any container that has `size()` and `[]`.
    template <class Points> OECS_DETAIL_INLINE void path(const Points& points) const {
        if (is_recorded()) {
            const auto at = [](const void* all, size_t index) {
                return PenPoint{(*static_cast<const Points*>(all))[index]}.at;
            };
            detail::draw(*this, {&points, static_cast<size_t>(points.size()), at});
        }
    }
    OECS_DETAIL_INLINE void path(std::initializer_list<PenPoint> points) const {
        if (is_recorded()) {
            const auto at = [](const void* all, size_t index) { return static_cast<const PenPoint*>(all)[index].at; };
            detail::draw(*this, {points.begin(), points.size(), at});
        }
    }

    /// Writes a text at a place in the scene.
    template <class... Parts> OECS_DETAIL_INLINE void text(PenPoint place, const Parts&... parts) const {
        if (is_recorded()) {
            detail::draw(*this, DrawingKind::Text, place.at, {detail::phrased(parts)...});
        }
    }

    /// These two add a message to the log. A warning stands out there.
    template <class... Parts> OECS_DETAIL_INLINE void log(const Parts&... parts) const {
        if (is_recorded()) {
            detail::draw(*this, DrawingKind::Message, {}, {detail::phrased(parts)...});
        }
    }
    template <class... Parts> OECS_DETAIL_INLINE void warn(const Parts&... parts) const {
        if (is_recorded()) {
            detail::draw(*this, DrawingKind::Warning, {}, {detail::phrased(parts)...});
        }
    }
};

} // namespace oecs
