#include <oecs/core/state/canvas.hpp>

#include <oecs/core/state/drawn_record.hpp>
#include <oecs/core/state/state.hpp>
#include <oecs/schema/value_text.hpp>

#include <array>
#include <atomic>

namespace oecs::detail {

int recorded_worlds = 0;

namespace {

struct Canvas {
    /// Whether a record of this size fits. The first that does not ends the drawing, so that what is kept is the same
    /// however a system is cut into parts.
    bool has_room(std::uint64_t bytes);
    void overflow();
    void add(std::string_view record);

    /// This is null if nothing may be drawn.
    State* world;
    HeldDrawings* held;
    /// The read-only subscriber that is being called, if any.
    const Writer* subscriber;
    std::uint32_t used;
    bool full;
};

// It has no destructor, so worlds with static lifetime can use it to the end. Steps that nest deeper draw nothing.
struct CanvasStack {
    std::array<Canvas, 32> open;
    std::size_t depth;
};
thread_local CanvasStack canvases;

void push_canvas(State* world, HeldDrawings* held, const Writer* subscriber) noexcept {
    CanvasStack& stack = canvases;
    if (stack.depth < stack.open.size()) {
        stack.open[stack.depth] = {world, held, subscriber, 0, false};
    }
    ++stack.depth;
}

Canvas* top_canvas() {
    CanvasStack& stack = canvases;
    return stack.depth - 1 < stack.open.size() ? &stack.open[stack.depth - 1] : nullptr;
}

/// Returns the top canvas if what is drawn on it is still recorded, and otherwise null.
Canvas* recorded_canvas() {
    Canvas* const top = top_canvas();
    return top != nullptr && top->world != nullptr && top->world->listener != nullptr && !top->world->presenting &&
                   !top->full
               ? top
               : nullptr;
}

/// Returns up to `most` bytes of a text, without cutting a character in two.
std::string_view first_bytes(std::string_view text, std::size_t most) {
    while (most > 0 && most < text.size() && (static_cast<std::uint8_t>(text[most]) & 0xC0U) == 0x80U) {
        --most;
    }
    return text.substr(0, most);
}

/// Reads a C string, which may be null, no further than it takes to cut it after `most` bytes.
std::string_view bounded_text(const char* text, std::size_t most) {
    std::size_t size = 0;
    while (text != nullptr && size <= most && text[size] != 0) {
        ++size;
    }
    return {text, size};
}

struct DrawnRecord {
    DrawnRecord(Pen pen, DrawingKind kind, PointList list, std::string_view words = {})
        : points(list), category(first_bytes(bounded_text(pen.category, DrawnHeader::most_category_bytes),
                                             DrawnHeader::most_category_bytes)),
          text(words), header{kind,
                              static_cast<std::uint8_t>(category.size()),
                              static_cast<std::uint16_t>(text.size()),
                              static_cast<std::uint32_t>(std::min(points.count, most_drawn_bytes)),
                              pen.entity.bits(),
                              pen.colour & 0xFFFFFFU} {}

    // The record is whole before the canvas sees it, since a game's bad pointer may end this call at any point.
    void add_to(Canvas& canvas) const {
        std::array<char, 256> small;
        const auto size = static_cast<std::size_t>(header.record_size());
        std::string large(size > small.size() ? size : 0, '\0');
        char* const start = large.empty() ? small.data() : large.data();
        char* end = std::copy_n(reinterpret_cast<const char*>(&header), sizeof header, start);
        for (std::size_t index = 0; index < points.count; ++index) {
            const float3 point = points.at(points.points, index);
            end = std::copy_n(reinterpret_cast<const char*>(&point), sizeof point, end);
        }
        std::ranges::copy(text, std::ranges::copy(category, end).out);
        canvas.add({start, size});
    }

    void draw_on(Canvas& canvas) const {
        if (canvas.has_room(header.record_size())) {
            add_to(canvas);
        }
    }

    PointList points;
    std::string_view category;
    std::string_view text;
    DrawnHeader header;
};

PointList listed_points(const float3* points, std::size_t count) {
    return {points, count, [](const void* all, std::size_t index) { return static_cast<const float3*>(all)[index]; }};
}

bool Canvas::has_room(std::uint64_t bytes) {
    if (!full && used + bytes > most_drawn_bytes) {
        overflow();
    }
    return !full;
}

void Canvas::overflow() {
    full = true;
    if (held != nullptr) {
        held->overflowed = true;
    } else {
        DrawnRecord{{"oecs"}, DrawingKind::Warning, {}, "This step drew and logged over 4 MiB; the rest is left out"}
            .add_to(*this);
    }
}

void Canvas::add(std::string_view record) {
    if (held != nullptr) {
        held->bytes += record;
    } else {
        if (subscriber != nullptr && used == 0) {
            // The listener may have to finish the step that this one interrupts, which it will not in a read-only
            // world.
            const char* const reason = std::exchange(world->read_only, nullptr);
            const AtExit end{[&] { world->read_only = reason; }};
            world->listener->step_begins(*subscriber);
            used = 1; // the step has to be ended even if the record cannot be kept
        }
        world->listener->drawn(record);
        if (std::optional<std::string>& copy = world->drawn_in_tick; copy && copy->size() < 4 * most_drawn_bytes) {
            *copy += record;
        }
    }
    used += static_cast<std::uint32_t>(record.size());
}

std::string joined_phrases(std::initializer_list<Phrase> parts) {
    constexpr std::size_t most = DrawnHeader::most_text_bytes;
    std::string text;
    for (const auto* part = parts.begin(); part != parts.end() && text.size() <= most; ++part) {
        const auto* const bytes = static_cast<const char*>(part->data);
        if (part->type != nullptr) {
            text += preview({*part->type, part->data}, most);
        } else {
            text += part->size == Phrase::until_zero ? bounded_text(bytes, most)
                                                     : std::string_view{bytes, std::min(part->size, most + 1)};
        }
    }
    if (text.size() > most) {
        constexpr std::string_view ellipsis = "\xE2\x80\xA6";
        text.resize(first_bytes(text, most - ellipsis.size()).size());
        text += ellipsis;
    }
    return text;
}

} // namespace

void HeldDrawings::commit() const {
    Canvas* const canvas = bytes.empty() && !overflowed ? nullptr : recorded_canvas();
    if (canvas == nullptr) {
        return;
    }
    std::size_t fitting = canvas->used + bytes.size() <= most_drawn_bytes ? bytes.size() : 0;
    while (fitting < bytes.size()) {
        const std::size_t end = fitting + value_at<DrawnHeader>(&bytes[fitting]).record_size();
        if (canvas->used + end > most_drawn_bytes) {
            break;
        }
        fitting = end;
    }
    canvas->add({bytes.data(), fitting});
    if (overflowed || fitting < bytes.size()) {
        canvas->overflow();
    }
}

void open_canvas(State& world, HeldDrawings* held) noexcept {
    if (held != nullptr) {
        held->bytes.clear();
        held->overflowed = false;
    }
    push_canvas(&world, held, nullptr);
}

void open_subscriber_canvas(State& world, const Writer* subscriber) noexcept {
    push_canvas(subscriber != nullptr ? &world : nullptr, nullptr, subscriber);
}

void close_canvas() noexcept {
    const Canvas* const top = top_canvas();
    if (top != nullptr && top->subscriber != nullptr && top->used > 0 && top->world->listener != nullptr) {
        top->world->listener->step_ends();
    }
    --canvases.depth;
}

void count_recorded_worlds(int change) noexcept {
    std::atomic_ref{recorded_worlds}.fetch_add(change, std::memory_order_relaxed);
}

void draw(Pen pen, DrawingKind kind, float3 first, float3 second) {
    if (Canvas* const canvas = recorded_canvas()) {
        const float3 points[] = {first, second};
        DrawnRecord{pen, kind, listed_points(points, 2)}.draw_on(*canvas);
    }
}

void draw(Pen pen, PointList path) {
    if (Canvas* const canvas = recorded_canvas(); canvas != nullptr && path.count > 0) {
        DrawnRecord{pen, DrawingKind::Path, path}.draw_on(*canvas);
    }
}

void draw(Pen pen, DrawingKind kind, float3 place, std::initializer_list<Phrase> text) {
    if (Canvas* const canvas = recorded_canvas()) {
        const std::string joined = joined_phrases(text);
        DrawnRecord{pen, kind, listed_points(&place, kind == DrawingKind::Text ? 1 : 0), joined}.draw_on(*canvas);
    }
}

} // namespace oecs::detail
