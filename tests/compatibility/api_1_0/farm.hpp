#pragma once

#include <oecs/oecs.hpp>

namespace farm {

enum class Crop : std::uint8_t { Wheat, Barley };
OECS_ENUM(Crop, Wheat, OECS_FORMERLY(Barley, "Bere"));

struct Plant {
    int height = 0;
    Crop crop = Crop::Wheat;
};
OECS_COMPONENT(Plant, OECS_FORMERLY(height, "size"), crop);

struct Ripe {};
OECS_COMPONENT(Ripe);

struct Weather {
    float rain = 0;
};
OECS_COMPONENT(Weather, rain);

struct Shades {
    oecs::Entity source{}, target{};
    float depth = 0;
};
OECS_RELATIONSHIP(Shades, depth);

class Shed {
public:
    int tools = 0;
};
OECS_MANAGED(Shed, tools);

struct Watered {
    int amount = 0;
};
OECS_EVENT(Watered, amount);

struct Water {
    oecs::Entity plant;
    int amount = 0;
    void execute(oecs::World& world) const {
        world.patch<Plant>(plant, [&](Plant& watered) { watered.height += amount; });
        world.emit(Watered{amount});
    }
};
OECS_COMMAND(Water, plant, amount);

} // namespace farm
