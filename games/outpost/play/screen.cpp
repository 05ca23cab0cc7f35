#include "screen.hpp"

#include "../singletons.hpp"

#include <SDL.h>

#include <array>
#include <cmath>
#include <numbers>

namespace outpost {

namespace {

constexpr int side = 768;
constexpr int largest_map = 255;
constexpr float click_reach = 2;
constexpr std::uint32_t selection_colour = 0x00FFFF;
constexpr std::uint32_t past_colour = 0xFFB020;
constexpr std::uint32_t shape_colour = 0xFF80D0;

// These are in the order of Ground.
constexpr auto ground_colours =
    std::to_array<std::uint32_t>({0x101F33, 0x183450, 0x595540, 0x2B4633, 0x394F35, 0x1E3628, 0x41454D, 0x5E4F38});

/// A thing is drawn as a square with this side, in tiles.
struct Mark {
    std::uint32_t colour;
    float size;
};
// These are in the order of Kind.
constexpr auto marks = std::to_array<Mark>({{0x38704C, 0.9F},
                                            {0x757B88, 0.9F},
                                            {0x86935A, 0.7F},
                                            {0x96754F, 0.7F},
                                            {0xFFE9A8, 0.7F},
                                            {0x72B8FF, 0.9F},
                                            {0xFF5D55, 0.9F},
                                            {0xD9A3FF, 1.2F},
                                            {0xFFFFFF, 0.35F},
                                            {0xC9CFD9, 0.35F},
                                            {0xF2F2F2, 3},
                                            {0xD9B38C, 2},
                                            {0xD6D65C, 2},
                                            {0x4D8FE0, 2},
                                            {0xB03AD9, 2.5F},
                                            {0x2F6BFF, 1.2F}});

// An edit in the inspector can give an enum any number.
template <class Table, class Enum> auto entry_for(const Table& table, Enum value) {
    return table[std::min<std::size_t>(static_cast<std::size_t>(value), table.size() - 1)];
}

template <class T> T* made(T* object) {
    return object != nullptr ? object : throw oecs::Error{std::string{"there can be no window: "} + SDL_GetError()};
}

// A bug may put a thing anywhere, or at a place that is not a number, and SDL draws every pixel of a line.
bool is_near_the_map(glm::vec2 place) {
    return std::abs(place.x) < 4 * largest_map && std::abs(place.y) < 4 * largest_map;
}

} // namespace

Screen::Screen()
    : window_(made(SDL_CreateWindow("Outpost", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, side, side,
                                    SDL_WINDOW_RESIZABLE)),
              SDL_DestroyWindow),
      renderer_(made(SDL_CreateRenderer(window_.get(), -1, 0)), SDL_DestroyRenderer),
      ground_(made(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING, largest_map,
                                     largest_map)),
              SDL_DestroyTexture) {
    SDL_RenderSetLogicalSize(renderer_.get(), side, side);
    // Otherwise the first click after one in the inspector would only raise this window.
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
}

void Screen::set_colour(std::uint32_t colour) {
    SDL_SetRenderDrawColor(renderer_.get(), static_cast<Uint8>(colour >> 16U), static_cast<Uint8>(colour >> 8U),
                           static_cast<Uint8>(colour), SDL_ALPHA_OPAQUE);
}

void Screen::draw_ground(const oecs::World& world) {
    set_colour(ground_colours.front());
    SDL_RenderClear(renderer_.get());
    const auto* terrain = world.try_read<Terrain>(Entity::singleton);
    if (terrain == nullptr || terrain->size == 0) {
        return;
    }
    const SDL_Rect map{0, 0, terrain->size, terrain->size};
    std::vector<std::uint32_t> pixels(std::size_t{terrain->size} * terrain->size);
    for (std::size_t i = 0; i < std::min(pixels.size(), terrain->tiles.size()); ++i) {
        pixels[i] = entry_for(ground_colours, terrain->tiles[i].ground);
    }
    SDL_UpdateTexture(ground_.get(), &map, pixels.data(), map.w * static_cast<int>(sizeof pixels[0]));
    SDL_RenderCopy(renderer_.get(), ground_.get(), &map, nullptr);
    tile_ = static_cast<float>(side) / static_cast<float>(terrain->size);
}

void Screen::draw_island(const oecs::World& world) {
    draw_ground(world);
    std::array<std::vector<SDL_FRect>, marks.size()> squares;
    world.for_each<const Look, const Transform>([&](const Look& look, const Transform& transform) {
        if (const auto kind = static_cast<std::size_t>(look.kind);
            kind < marks.size() && is_near_the_map(transform.position)) {
            const float size = marks[kind].size * tile_;
            const glm::vec2 corner = transform.position * tile_ - size / 2;
            squares[kind].push_back({corner.x, corner.y, size, size});
        }
    });
    for (std::size_t kind = 0; kind < marks.size(); ++kind) {
        set_colour(marks[kind].colour);
        SDL_RenderFillRectsF(renderer_.get(), squares[kind].data(), static_cast<int>(squares[kind].size()));
    }
}

void Screen::draw_path(const std::vector<glm::vec2>& places) {
    for (std::size_t i = 1; i < places.size(); ++i) {
        if (is_near_the_map(places[i - 1]) && is_near_the_map(places[i])) {
            const glm::vec2 from = places[i - 1] * tile_;
            const glm::vec2 to = places[i] * tile_;
            SDL_RenderDrawLineF(renderer_.get(), from.x, from.y, to.x, to.y);
        }
    }
}

void Screen::draw_circle(glm::vec2 centre, float radius) {
    constexpr int corners = 32;
    std::vector<glm::vec2> places;
    for (int corner = 0; corner <= corners; ++corner) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(corner) / corners;
        places.push_back(centre + radius * glm::vec2{std::cos(angle), std::sin(angle)});
    }
    draw_path(places);
}

void Screen::draw_shapes(const std::vector<oecs::Drawing>& shapes) {
    for (const oecs::Drawing& shape : shapes) {
        set_colour(shape.colour != 0 ? shape.colour : shape_colour);
        std::vector<glm::vec2> places;
        for (const oecs::float3& point : shape.points) {
            places.emplace_back(point.x, point.y);
        }
        if (shape.kind == oecs::DrawingKind::Circle) {
            draw_circle(places[0], shape.radius);
        } else if (shape.kind == oecs::DrawingKind::Box) {
            draw_path({places[0], {places[1].x, places[0].y}, places[1], {places[0].x, places[1].y}, places[0]});
        } else {
            draw_path(places); // a text has one place, and this window has no font
        }
    }
}

void Screen::draw_selection(const oecs::World& world, Entity selected) {
    if (const auto* transform = world.try_read<Transform>(selected)) {
        set_colour(selection_colour);
        draw_circle(transform->position, click_reach);
        draw_circle(transform->position, click_reach + 1 / tile_);
    }
}

void Screen::show(const std::string& title, bool is_past) {
    set_colour(past_colour);
    for (int inset = 0; is_past && inset < 4; ++inset) {
        const SDL_Rect border{inset, inset, side - 2 * inset, side - 2 * inset};
        SDL_RenderDrawRect(renderer_.get(), &border);
    }
    if (title != SDL_GetWindowTitle(window_.get())) {
        SDL_SetWindowTitle(window_.get(), title.c_str());
    }
    SDL_RenderPresent(renderer_.get());
}

glm::vec2 Screen::place_at(int x, int y) const {
    return glm::vec2{x, y} / tile_;
}

Entity Screen::thing_at(const oecs::World& world, glm::vec2 place) {
    Entity nearest;
    float reach = click_reach;
    world.for_each<const Transform>([&](Entity thing, const Transform& transform) {
        if (const float distance = glm::distance(place, transform.position); distance < reach) {
            nearest = thing;
            reach = distance;
        }
    });
    return nearest;
}

} // namespace outpost
