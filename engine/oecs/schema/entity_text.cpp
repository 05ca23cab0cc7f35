#include <oecs/schema/entity_text.hpp>

#include <oecs/schema/entity_numbers.hpp>
#include <oecs/schema/value_text.hpp>

#include <atomic>

namespace oecs {

namespace {

std::atomic<bool> numbers_are_foreign{false};

} // namespace

void detail::set_foreign_numbers(bool foreign) {
    numbers_are_foreign.store(foreign, std::memory_order_relaxed);
}

bool detail::has_foreign_numbers() {
    return numbers_are_foreign.load(std::memory_order_relaxed);
}

detail::EntityNumbers detail::shown_numbers(Entity entity) {
    return has_foreign_numbers() && is_folded(entity) ? unfold_numbers(entity)
                                                      : EntityNumbers{entity.id(), entity.version()};
}

std::string entity_text(Entity entity) {
    if (!entity) {
        return "null";
    }
    if (detail::has_foreign_numbers() && !detail::is_folded(entity)) {
        return entity == Entity::singleton ? "singleton" : "invalid";
    }
    const auto [id, version] = detail::shown_numbers(entity);
    return std::to_string(id) + ":v" + std::to_string(version);
}

std::string to_string(Entity entity) {
    return "Entity(" + entity_text(entity) + ')';
}

} // namespace oecs
