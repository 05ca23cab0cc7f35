#include <oecs/history/drawn/drawings.hpp>

#include <oecs/core/state/drawn_record.hpp>

namespace oecs {

namespace detail {

namespace {

bool fits_its_kind(const DrawnHeader& header) {
    switch (header.kind) {
    case DrawingKind::Line:
    case DrawingKind::Circle:
    case DrawingKind::Box:
        return header.points == 2 && header.text_bytes == 0;
    case DrawingKind::Path:
        return header.points > 0 && header.text_bytes == 0;
    case DrawingKind::Text:
        return header.points == 1;
    case DrawingKind::Message:
    case DrawingKind::Warning:
        return header.points == 0;
    }
    return false;
}

/// Calls `visit(header, body)` for each record, and returns how many bytes were sound.
template <class Visit> std::size_t visit_drawn_records(std::string_view packed, const Visit& visit) {
    std::size_t at = 0;
    while (packed.size() - at >= sizeof(DrawnHeader)) {
        const auto header = value_at<DrawnHeader>(&packed[at]);
        if (!fits_its_kind(header) || header.category_bytes > DrawnHeader::most_category_bytes ||
            header.text_bytes > DrawnHeader::most_text_bytes || header.colour > 0xFFFFFFU ||
            header.record_size() > packed.size() - at) {
            break;
        }
        visit(header, packed.data() + at + sizeof header);
        at += static_cast<std::size_t>(header.record_size());
    }
    return at;
}

/// Appends the `wanted` drawings of the steps between two moments.
void read_drawings(const History& history, Moment from, Moment to, DrawnContents wanted,
                   std::vector<Drawing>& drawings) {
    std::vector<Moment> numbers;
    history.visit_outlines(from, to, [&](Moment number, const Step& outline) {
        if ((wanted.shapes && outline.has_shapes) || (wanted.messages && outline.has_messages)) {
            numbers.push_back(number);
        }
        return true;
    });
    for (const Moment number : numbers) {
        unpack_drawings(history.step(number), number, wanted, drawings);
    }
}

} // namespace

DrawnContents drawn_contents(std::string_view packed) noexcept {
    DrawnContents found;
    const std::size_t sound = visit_drawn_records(packed, [&](const DrawnHeader& header, const char* /*body*/) {
        (header.kind >= DrawingKind::Message ? found.messages : found.shapes) = true;
    });
    return sound == packed.size() ? found : DrawnContents{true, true};
}

void unpack_drawings(const Step& step, Moment number, DrawnContents wanted, std::vector<Drawing>& drawings) {
    const std::size_t before = drawings.size();
    const std::size_t sound = visit_drawn_records(step.drawn, [&](const DrawnHeader& header, const char* body) {
        if (!(header.kind >= DrawingKind::Message ? wanted.messages : wanted.shapes)) {
            return;
        }
        const char* const category = body + std::size_t{header.points} * sizeof(float3);
        Drawing& drawing = drawings.emplace_back(Drawing{.kind = header.kind,
                                                         .category = {category, header.category_bytes},
                                                         .entity = entity_from_bits(header.entity),
                                                         .colour = header.colour,
                                                         .text = {category + header.category_bytes, header.text_bytes},
                                                         .step = number,
                                                         .tick = step.tick,
                                                         .writer = step.writer});
        drawing.points.resize(header.points);
        std::copy(body, category, reinterpret_cast<char*>(drawing.points.data()));
        if (header.kind == DrawingKind::Circle) {
            drawing.radius = drawing.points.back().x;
            drawing.points.pop_back();
        }
    });
    if (sound != step.drawn.size()) {
        drawings.resize(before);
        throw Error{"what " + writer_text(step) + " drew and logged in tick " + std::to_string(step.tick) +
                    " is damaged at byte " + std::to_string(sound)};
    }
}

std::string pack_drawings(const std::vector<Drawing>& drawings) {
    std::string packed;
    for (const Drawing& drawing : drawings) {
        std::vector<float3> points = drawing.points;
        if (drawing.kind == DrawingKind::Circle) {
            points.push_back({drawing.radius});
        }
        const DrawnHeader header{drawing.kind,
                                 static_cast<std::uint8_t>(drawing.category.size()),
                                 static_cast<std::uint16_t>(drawing.text.size()),
                                 static_cast<std::uint32_t>(points.size()),
                                 drawing.entity.bits(),
                                 drawing.colour};
        packed.append(reinterpret_cast<const char*>(&header), sizeof header)
            .append(reinterpret_cast<const char*>(points.data()), points.size() * sizeof(float3))
            .append(drawing.category)
            .append(drawing.text);
    }
    return packed;
}

std::vector<Drawing> unpack_drawings(std::string_view packed) {
    Step step;
    step.drawn = packed;
    std::vector<Drawing> drawings;
    unpack_drawings(step, 0, {.shapes = true, .messages = true}, drawings);
    return drawings;
}

} // namespace detail

std::vector<Drawing> shapes_at(const History& history, Moment moment) {
    (void)history.tick_at(moment); // refuses a moment that is not kept
    Moment from = moment;
    for (std::optional<std::uint64_t> tick; from > history.first(); --from) {
        const Step outline = history.outline(from - 1);
        if (outline.kind == StepKind::Load || outline.tick != tick.value_or(outline.tick)) {
            break;
        }
        tick = outline.tick;
    }
    std::vector<Drawing> shapes;
    detail::read_drawings(history, from, moment, {.shapes = true}, shapes);
    return shapes;
}

std::vector<Drawing> messages_between(const History& history, Moment from, Moment to) {
    std::vector<Drawing> messages;
    detail::read_drawings(history, from, to, {.messages = true}, messages);
    return messages;
}

} // namespace oecs
