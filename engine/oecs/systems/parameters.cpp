#include <oecs/systems/parameters.hpp>

#include <oecs/core/state.hpp>

namespace oecs::detail {

void refuse_lookup(const Binding& binding, Entity entity) {
    const State& state = state_of(*binding.world);
    const Type& type = binding.pool->type();
    const bool live = binding.tables == &state.tables;
    if (live || !binding.tables->entities.is_alive(entity)) {
        state.require_alive(entity, "Lookup", &type);
    }
    State::refuse("Lookup", &type,
                  to_string(entity) + (live ? " has no " : " had no ") + std::string{type.short_name()} +
                      (live ? "" : " in the previous tick"));
}

} // namespace oecs::detail
