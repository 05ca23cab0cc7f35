#pragma once

#include <oecs/history/drawn/drawings.hpp>
#include <oecs/oecs.hpp>

#include <glm/glm.hpp>

#include <memory>

struct SDL_Renderer;
struct SDL_Texture;
struct SDL_Window;

namespace outpost {

/// An SDL2 window that shows the whole island. It only reads the worlds that it is given, and remembers nothing of
/// them, so it draws a moment of the past as well as the present.
class Screen {
public:
    /// Throws if there can be no window.
    Screen();

    /// These make up one frame, in this order.
    void draw_island(const oecs::World& world);
    void draw_shapes(const std::vector<oecs::Drawing>& shapes);
    void draw_selection(const oecs::World& world, oecs::Entity selected);
    void show(const std::string& title, bool is_past);

    /// Returns the place on the island that was last drawn at that pixel.
    [[nodiscard]] glm::vec2 place_at(int x, int y) const;
    /// Returns the nearest thing within reach of a click at that place, or null.
    [[nodiscard]] static oecs::Entity thing_at(const oecs::World& world, glm::vec2 place);

private:
    template <class T> using Owned = std::unique_ptr<T, void (*)(T*)>;

    void set_colour(std::uint32_t colour);
    void draw_ground(const oecs::World& world);
    void draw_path(const std::vector<glm::vec2>& places);
    void draw_circle(glm::vec2 centre, float radius);

    Owned<SDL_Window> window_;
    Owned<SDL_Renderer> renderer_;
    Owned<SDL_Texture> ground_;
    /// The side of a tile in pixels.
    float tile_ = 1;
};

} // namespace outpost
