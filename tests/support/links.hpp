#pragma once

// A relationship with each combination of `many` and `ordered`.

#include <support/components.hpp>

namespace sample {

struct Likes {
    oecs::Entity source{}, target{};
    int warmth = 1;
};
OECS_RELATIONSHIP(Likes, warmth, OECS_OPTIONS(.many = true));

struct ItemOf {
    oecs::Entity source{}, target{};
    char key = 'a';
};
OECS_RELATIONSHIP(ItemOf, key, OECS_OPTIONS(.destroy_with_target = true, .ordered = true));

struct QueuesAt {
    oecs::Entity source{}, target{};
    std::string errand{};
};
OECS_RELATIONSHIP(QueuesAt, errand, OECS_OPTIONS(.many = true, .ordered = true));

inline std::vector<oecs::Entity> spawn_many(oecs::World& world, std::size_t count) {
    std::vector<oecs::Entity> made(count);
    std::ranges::generate(made, [&] { return world.create(); });
    return made;
}

/// The links of a source, each as `source>target:warmth`.
inline std::string likes_of(const oecs::World& world, oecs::Entity source) {
    std::string text;
    for (const oecs::Entity target : world.targets<Likes>(source)) {
        const Likes& link = world.read<Likes>(source, target);
        text += (text.empty() ? "" : " ") + std::to_string(link.source.id()) + '>' + std::to_string(link.target.id()) +
                ':' + std::to_string(link.warmth);
    }
    return text;
}

} // namespace sample
