#include <oecs/oecs.hpp>
#include <oecs/script.hpp>

struct Talker {
    int volume = 0;
    std::string words; // <- ENG0002

    void tick() { ++volume; }
};
OECS_BEHAVIOUR(Talker, volume, words);

struct Path {
    std::vector<int> points; // <- ENG0002
    oecs::Name name;         // <- ENG0002
    oecs::FixedString64 label;
    std::array<float, 3> weights{};
};
OECS_COMPONENT(Path, points, name, label, weights);

struct Brain {
    std::vector<int> plans;
};
OECS_MANAGED(Brain, plans);

struct Say {
    std::string words;
    void execute(oecs::World& /*world*/) const {}
};
OECS_COMMAND(Say, words);

struct Undescribed {
    std::string words;
};
