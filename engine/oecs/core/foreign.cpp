#include <oecs/core/foreign.hpp>

#include <oecs/core/world.hpp>
#include <oecs/schema/entity_numbers.hpp>

namespace oecs::detail {

namespace {

// A file may hold any type under the marker's name.
ValueView marker_field(const World& world, std::string_view name, Kind kind) {
    const TypeId id = world.schema().find(foreign_marker);
    const ValueView marker =
        id && world.schema().type(id).is_component() ? world.try_read(Entity::singleton, id) : ValueView{};
    const ValueView field = marker && marker.type().find_field(name) ? marker.field(name) : ValueView{};
    return field && field.kind() == kind ? field : ValueView{};
}

} // namespace

std::string foreign_ecs(const World& world) {
    const ValueView ecs = marker_field(world, "ecs", Kind::Text);
    return ecs ? std::string{ecs.as_text()} : "";
}

bool forbids_resuming(const World& world) {
    const ValueView can_resume = marker_field(world, "can_resume", Kind::Bool);
    return can_resume && !can_resume.as_bool();
}

void number_entities_as(const World& world) {
    set_foreign_numbers(!foreign_ecs(world).empty());
}

} // namespace oecs::detail
