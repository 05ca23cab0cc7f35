#include "scene_links.hpp"

#include <oecs/schema/link_list.hpp>

std::vector<oecs::TypeId> SceneLinks::kindsIn(const oecs::World& world) {
    std::vector<oecs::TypeId> kinds;
    for (const oecs::detail::Pool* links : oecs::detail::core_of(world).tables.relationships()) {
        if (links->size() > 0) {
            kinds.push_back(links->id());
        }
    }
    return kinds;
}

bool SceneLinks::mayGoOn() {
    constexpr size_t mostLookedAt = 50'000;
    isCut = isCut || ++lookedAt_ > mostLookedAt || arrows.size() == mostArrows;
    return !isCut;
}

void SceneLinks::add(oecs::Entity from, oecs::Entity to, int kind) {
    const std::optional<QPointF> start = source_.placeOf(from);
    const std::optional<QPointF> end = source_.placeOf(to);
    if (start && end) {
        const QLineF line(camera_.toPixel(*start), camera_.toPixel(*end));
        if (QRectF(line.p1(), line.p2()).normalized().adjusted(-1, -1, 1, 1).intersects({{}, camera_.size()})) {
            arrows.push_back({line, kind});
        }
    }
}

void SceneLinks::addFrom(oecs::Entity source, oecs::TypeId type, int kind) {
    if (const oecs::ValueView row = source_.world().try_read(source, type)) {
        const oecs::detail::LinkList links{row};
        for (size_t index = 0; index < links.size() && mayGoOn(); ++index) {
            add(source, links.target(index), kind);
        }
    }
}

void SceneLinks::addAll(oecs::TypeId type, int kind) {
    const oecs::IdSet& sources = rowsOf(source_.world(), type).ids();
    for (std::uint32_t id = sources.next(0); id != oecs::IdSet::none && !isCut; id = sources.next(id + 1)) {
        addFrom(source_.world().find(id), type, kind);
    }
}

void SceneLinks::addAround(const std::vector<oecs::Entity>& entities, oecs::TypeId type, int kind) {
    const oecs::World& world = source_.world();
    for (auto entity = entities.begin(); entity != entities.end() && mayGoOn(); ++entity) {
        if (!world.is_alive(*entity)) {
            continue;
        }
        addFrom(*entity, type, kind);
        const oecs::Sources sources = world.sources(*entity, type);
        for (auto source = sources.begin(); source != sources.end() && mayGoOn(); ++source) {
            if (!std::ranges::binary_search(entities, *source, std::less<>())) {
                add(*source, *entity, kind);
            }
        }
    }
}
