#include <oecs/systems/internal/parameters.hpp>

#include <oecs/core/state/spy.hpp>
#include <oecs/core/state/state.hpp>

#include <cstring>

namespace oecs::detail {

namespace {

// It is a function of its own so that the usual lookup needs no stack frame.
[[gnu::noinline]] const void* find_spied(const Binding& binding, Entity entity) noexcept {
    state_of(*binding.world).read_spy->looks_up(*binding.pool, entity, false);
    return binding.tables->find(*binding.pool, entity, binding.pool->type().size());
}

} // namespace

const void* Binding::find(Entity entity) const noexcept {
    if (state_of(*world).read_spy != nullptr) [[unlikely]] {
        return find_spied(*this, entity);
    }
    return tables->find(*pool, entity, pool->type().size());
}

void* Binding::find_and_mark(Entity entity) const {
    void* found = tables->find(*pool, entity, pool->type().size());
    if (found != nullptr) {
        world->mark_modified(entity, pool->id());
    }
    return found;
}

void Binding::refuse(Entity entity) const {
    const State& state = state_of(*world);
    const Type& type = pool->type();
    const bool live = tables == &state.tables;
    if (live || !tables->entities.is_alive(entity)) {
        state.require_alive(entity, "Lookup", &type);
    }
    State::refuse("Lookup", &type,
                  to_string(entity) + (live ? " has no " : " had no ") + std::string{type.short_name()} +
                      (live ? "" : " in the previous tick"));
}

void Binding::set(Entity entity, const Type* link, const void* value) const {
    const Type& type = link != nullptr ? *link : pool->type();
    if (type.is_trivial() && type.size() > 0 && type.role() == Role::Component) {
        std::memmove(find_and_mark(entity), value, type.size()); // a large Value would need the heap
    } else {
        world->set(entity, ValueView{type, value});
    }
}

// A script may enqueue a command whose code only the game has, so the world's own version of the type is preferred.
void Binding::enqueue(const Type& type, const void* command) const {
    const TypeId id = world->schema().find(type.name());
    const Type& known = id ? world->schema().type(id) : type;
    const bool use_known = &known != &type && known.can_execute() && same_layout(known, type);
    world->commands().enqueue(Value{ValueView{use_known ? known : type, command}});
}

void Binding::emit(const void* event) const {
    world->emit(Value{ValueView{pool->type(), event}});
}

EventWindow Binding::events() const {
    return world->events(pool->id()).window_;
}

} // namespace oecs::detail

void oecs::Commands::enqueue(Value command) const {
    binding_->world->commands().enqueue(std::move(command));
}
