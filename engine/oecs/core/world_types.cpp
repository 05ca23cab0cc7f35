// How a world comes to know types.

#include <oecs/core/state/link_rows.hpp>
#include <oecs/core/state/structure.hpp>

#include <algorithm>

namespace oecs {

using detail::Pool;
using detail::State;
using detail::state_of;

namespace {

bool belongs_in_schema(const Type& type) {
    return type.role() != Role::Value && type.role() != Role::System;
}

Value converted(const Type& type, ValueView from, detail::Converter& converter) {
    Value value{type};
    converter.convert(value.ref(), from);
    return value;
}

// A system that declares its access cannot register a type, but may ask about one that its world has never met. The
// answer must be the one it would get had a tool happened to register it.
Pool& empty_pool(const Type& type) {
    thread_local std::map<const Type*, Pool> pools;
    return pools.try_emplace(&type, type, TypeId{}, nullptr).first->second;
}

// A type that was known only from a snapshot has turned up with its code.
void replace_stand_in(State& state, TypeId id, const Type& type) {
    const Pool& old = state.tables.pool(id);
    if (old.type().role() != type.role()) {
        detail::check_compatible(old.type(), type);
    }
    if (state.holds > 0 || state.listener != nullptr) {
        throw Error{type.name() + " was loaded without its code, which cannot take over inside a loop or a recording; "
                                  "register it before the load"};
    }
    detail::Converter converter;
    std::vector<std::pair<std::uint32_t, Value>> rows;
    old.ids().for_each([&](std::uint32_t row) {
        rows.emplace_back(row, converted(type, {old.type(), old.row(row)}, converter));
    });
    state.schema.replace(id, type);
    state.tables.reset_pool(id, type);
    restamp(state);
    state.forget_pools();
    for (auto& [row, value] : rows) {
        state.tables.pool(id).insert_moved(row, value.data());
    }
    if (type.role() == Role::Relationship) {
        index_pool(state.tables.pool(id), state.tables.entities);
    }
    if (state.progress.previous && id.index() < state.progress.previous->pool_count()) {
        state.progress.previous->reset_pool(id, type);
        state.progress.previous->pool(id).copy_from(state.tables.pool(id));
    }
    for (QueuedCommand& command : state.progress.commands) {
        if (command.value && command.value.type().name() == type.name()) {
            command.value = converted(type, command.value, converter);
        }
    }
    for (std::size_t i = 0; id.index() < state.progress.events.size() && i < state.progress.events[id.index()].size();
         ++i) {
        Value& event = state.progress.events[id.index()][i].value;
        event = converted(type, event, converter);
    }
    for (std::string& warning : converter.warnings()) {
        state.late_warnings.add(std::move(warning));
    }
}

} // namespace

Pool& detail::bind(Core& core, const Type& type, std::atomic<std::uint32_t>& slot) {
    static std::atomic<std::uint32_t> last_slot{0};
    auto& state = static_cast<State&>(core);
    if (state.restricted && !state.schema.find(type.name())) {
        return empty_pool(type.stored_type());
    }
    Pool& pool = state.bind(type);
    // Other threads may be reading the cache.
    if (!state.restricted) {
        state.version_of(type.stored_type()).is_named = true;
        if (std::uint32_t unset = 0; slot == unset) {
            slot.compare_exchange_strong(unset, ++last_slot);
        }
        core.pools_by_slot.resize(std::max<std::size_t>(core.pools_by_slot.size(), slot + 1));
        core.slot_count = static_cast<std::uint32_t>(core.pools_by_slot.size());
        core.pools_by_slot[slot] = &pool;
    }
    return pool;
}

Pool& State::bind(const Type& type) {
    if (&type.stored_type() != &type) {
        return bind(type.stored_type());
    }
    if (const auto known = bound_.find(&type); known != bound_.end()) {
        return *known->second.first;
    }
    if (restricted) {
        const TypeId id = schema.find(type.name());
        if (!id) {
            restricted_context("use").refuse(type.name(), "that it uses this type");
        }
        check_compatible(schema.type(id), type);
        return tables.pool(id);
    }
    Pool& pool = bind_new(type);
    bound_.try_emplace(&type, &pool, type.share());
    return pool;
}

Pool& State::bind_new(const Type& type) {
    if (!belongs_in_schema(type)) {
        throw Error{type.name() + " is not a component, command or event"};
    }
    TypeId id = schema.find(type.name());
    if (id && &schema.type(id) == &type) {
        return tables.pool(id);
    }
    if (type.is_compiled()) {
        check_unique(type);
    }
    if (!id) {
        id = schema.add(type);
    } else if (schema.is_stand_in(id) &&
               (type.is_compiled() || type.can_execute() || !same_layout(schema.type(id), type))) {
        replace_stand_in(*this, id, type);
    } else {
        check_compatible(schema.type(id), type);
    }
    tables.add_pools(schema);
    return tables.pool(id);
}

void State::forget_pools() noexcept {
    std::ranges::fill(pools_by_slot, nullptr);
    bound_.clear();
}

Pool& State::component_pool(TypeId type, const char* operation) const {
    if (type.index() >= tables.pool_count()) {
        refuse(operation, nullptr, type ? "that TypeId is not of this world" : "the TypeId is empty");
    }
    Pool& pool = tables.pool(type);
    if (!pool.type().is_component()) {
        refuse(operation, nullptr, pool.type().name() + " is not a component");
    }
    return pool;
}

Writer State::command_writer(const Type& command) {
    const std::size_t index = bind(command).id().index();
    command_writers_.resize(std::max(command_writers_.size(), index + 1));
    if (command_writers_[index] == Writer{}) {
        command_writers_[index] = {WriterKind::Command, command.short_name()};
    }
    return command_writers_[index];
}

const Schema& World::schema() const {
    return state_of(*this).schema;
}

TypeId World::type_id(std::string_view name) const {
    State& state = state_of(*this);
    const auto is_called = [&](const Type& type) { return type.name() == name || type.short_name() == name; };
    if (const TypeId exact = state.schema.find(name)) {
        return exact;
    }
    const std::vector<TypeId> known = state.schema.ids();
    if (std::ranges::none_of(known, [&](TypeId id) { return is_called(state.schema.type(id)); })) {
        Schema program;
        for (const Type* type : described_types()) {
            if (belongs_in_schema(*type) && is_called(*type) && !program.find(type->name())) {
                program.add(*type);
            }
        }
        if (program.size() > 0) {
            return state.bind(*find_described_type(program.type(program.resolve(name)).name())).id();
        }
    }
    return state.schema.resolve(name);
}

TypeId World::register_type(const Type& type) {
    return state_of(*this).bind(type).id();
}

const Log<std::string>& World::late_warnings() const {
    return state_of(*this).late_warnings;
}

void World::adopt(std::vector<const Type*> types) {
    std::ranges::for_each(types, [](const Type*& type) { type = &type->stored_type(); });
    std::erase_if(types, [](const Type* type) { return !belongs_in_schema(*type); });
    Schema trial = schema();
    for (const Type* type : types) {
        if (const TypeId known = trial.find(type->name()); !known) {
            trial.add(*type);
        } else if (!trial.is_stand_in(known)) {
            detail::check_compatible(trial.type(known), *type);
        }
    }
    for (const Type* type : types) {
        register_type(*type);
    }
}

TypeId World::register_component(const Type& type, TypeId base) {
    State& state = state_of(*this);
    state.require_exclusive("register_component", &type);
    for (const Type* part : {&type, base ? &state.schema.type(base) : &type}) {
        if (part->role() != Role::Component) {
            State::refuse("register_component", &type,
                          part->name() + " cannot be part of an archetype: it is not a component with a default");
        }
    }
    const TypeId id = register_type(type);
    state.schema.set_base(id, base);
    return id;
}

std::vector<TypeId> World::archetype(TypeId type) const {
    std::vector<TypeId> chain{state_of(*this).component_pool(type, "archetype").id()};
    while (const TypeId base = schema().base(chain.back())) {
        chain.push_back(base);
    }
    std::ranges::reverse(chain);
    return chain;
}

} // namespace oecs
