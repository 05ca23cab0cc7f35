#include "scene_links.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/schema/link_list.hpp>

std::vector<SceneLinks::Kind> SceneLinks::kindsIn(const oecs::World& world) {
    constexpr size_t mostKinds = 200;
    const oecs::Schema& schema = world.schema();
    std::vector<Kind> kinds;
    for (const oecs::detail::Pool* links : oecs::detail::core_of(world).tables.relationships()) {
        if (links->size() > 0) {
            kinds.push_back({links->id(), {}, toQt(schema.display_name(links->id()))});
        }
    }
    for (std::uint32_t index = 0; index < schema.size(); ++index) {
        const oecs::TypeId id(index);
        const oecs::Type& type = schema.type(id);
        if (!type.has_entities() || type.role() != oecs::Role::Component || rowsOf(world, id).size() == 0 ||
            (rowsOf(world, id).size() == 1 && world.has(oecs::Entity::singleton, id))) {
            continue;
        }
        for (size_t field = 0; field < type.fields().size() && kinds.size() < mostKinds; ++field) {
            if (type.fields()[field].type->has_entities()) {
                kinds.push_back({id, field, toQt(schema.display_name(id)) + '.' + toQt(type.fields()[field].name)});
            }
        }
    }
    return kinds;
}

bool SceneLinks::mayGoOn() {
    constexpr size_t mostLookedAt = 50'000;
    isCut = isCut || ++lookedAt_ > mostLookedAt || arrows.size() == mostArrows;
    return !isCut;
}

void SceneLinks::add(oecs::Entity from, oecs::Entity to, int number) {
    const std::optional<QPointF> start = source_.placeOf(from);
    const std::optional<QPointF> end = source_.placeOf(to);
    if (start && end) {
        const QLineF line(camera_.toPixel(*start), camera_.toPixel(*end));
        if (QRectF(line.p1(), line.p2()).normalized().adjusted(-1, -1, 1, 1).intersects({{}, camera_.size()})) {
            arrows.push_back({line, number});
        }
    }
}

void SceneLinks::addWithin(oecs::Entity source, oecs::ValueView value, int number) {
    if (!value.type().has_entities() || !mayGoOn()) {
        return;
    }
    if (value.kind() == oecs::Kind::Entity) {
        add(source, value.as_entity(), number);
    } else if (value.kind() == oecs::Kind::Struct) {
        for (size_t field = 0; field < value.type().fields().size(); ++field) {
            addWithin(source, value.field(field), number);
        }
    } else if (value.kind() == oecs::Kind::Map) {
        for (const auto& [key, element] : value.entries()) {
            addWithin(source, key, number);
            addWithin(source, element, number);
        }
    } else {
        const size_t size = value.kind() == oecs::Kind::Variant ? 1 : value.size();
        for (size_t index = 0; index < size && !isCut; ++index) {
            addWithin(source, value.element(index), number);
        }
    }
}

void SceneLinks::addFrom(oecs::Entity source, const Kind& kind, int number) {
    const oecs::ValueView row = source_.world().try_read(source, kind.type);
    if (row && kind.field) {
        addWithin(source, row.field(*kind.field), number);
    } else if (row) {
        const oecs::detail::LinkList links{row};
        for (size_t index = 0; index < links.size() && mayGoOn(); ++index) {
            add(source, links.target(index), number);
        }
    }
}

void SceneLinks::addAll(const Kind& kind, int number) {
    const oecs::IdSet& sources = rowsOf(source_.world(), kind.type).ids();
    for (std::uint32_t id = sources.next(0); id != oecs::IdSet::none && !isCut; id = sources.next(id + 1)) {
        addFrom(source_.world().find(id), kind, number);
    }
}

void SceneLinks::addAround(const std::vector<oecs::Entity>& entities, const Kind& kind, int number) {
    const oecs::World& world = source_.world();
    for (auto entity = entities.begin(); entity != entities.end() && mayGoOn(); ++entity) {
        if (!world.is_alive(*entity)) {
            continue;
        }
        addFrom(*entity, kind, number);
        if (kind.field) {
            continue;
        }
        const oecs::Sources sources = world.sources(*entity, kind.type);
        for (auto source = sources.begin(); source != sources.end() && mayGoOn(); ++source) {
            if (!std::ranges::binary_search(entities, *source, std::less<>())) {
                add(*source, *entity, number);
            }
        }
    }
}
