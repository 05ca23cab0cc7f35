// What a system declares and what it remembers. How it runs is in system_run.cpp.

#include <oecs/systems/system_slot.hpp>

#include <oecs/schema/type_store.hpp>
#include <oecs/schema/value_copy.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

bool is_write(Use use) {
    return use == Use::WriteRow || use == Use::WriteSingleton || use == Use::WriteAny || use == Use::Emit;
}

bool is_declaration(Use use) {
    return use != Use::Nothing && use != Use::ReadEvents && use != Use::WholeWorld && use != Use::OwnQuery;
}

// The object may be neither copyable nor default-constructible, so its fields are saved through a twin that is both.
TypeRef state_type_of(const Type& system) {
    TypeData twin{
        .name = system.name(), .role = Role::System, .fields = system.fields(), .former_name = system.former_name()};
    const auto store = std::make_shared<TypeStore>();
    const Type& type = store->add(std::move(twin));
    store->finish();
    return type.share();
}

Query behaviour_query(World& world, Span<const ParameterDescription> parameters,
                      const std::vector<SystemSlot::Need>& needs, const Query& narrower) {
    QueryBuilder builder = world.query();
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const auto [use, type] = needs[i];
        if ((use == Use::ReadRow || use == Use::WriteRow) && !parameters[i].optional) {
            builder.with(type);
        } else if (use == Use::Without) {
            builder.without(type);
        }
    }
    const QueryTerms& terms = narrower.terms();
    std::ranges::for_each(terms.with, [&](TypeId type) { builder.with(type); });
    std::ranges::for_each(terms.without, [&](TypeId type) { builder.without(type); });
    std::ranges::for_each(terms.any, [&](const std::vector<TypeId>& group) { builder.any(group); });
    std::ranges::for_each(terms.changed, [&](TypeId type) { builder.changed(type); });
    std::ranges::for_each(terms.added, [&](TypeId type) { builder.added(type); });
    return (terms.prefabs ? builder.include_prefabs() : builder).build();
}

} // namespace

SystemBody behaviour_body(const Type& behaviour) {
    const BehaviourDescription& described = *behaviour.detail().compiled->behaviour;
    return {nullptr, nullptr, {described.parameters, described.parameter_count}, described.phase, &behaviour};
}

SystemSlot::SystemSlot(State& state, SystemName name, SystemBody body, SystemOptions options)
    : next_event(state.progress.next_event),
      code_(body.call != nullptr ? code_at(reinterpret_cast<const void*>(body.call)) : code_of(*body.type)),
      world_(state), name_(std::move(name)), body_(std::move(body)),
      given_{options.phase, options.query, options.access ? std::optional{Access{}} : std::nullopt},
      phase_(options.phase.value_or(body_.phase)), writer_(WriterKind::System, name_.name),
      query_(options.query.value_or(Query{})), has_query_(options.query || is_behaviour()),
      declares_(options.access.has_value()) {
    query_.require_world(*state.world, "add");
    for (const ParameterDescription& parameter : body_.parameters) {
        const TypeId type = parameter.type != nullptr ? state.bind(intern(parameter.type())).id() : TypeId{};
        if (parameter.use == Use::WriteRow && state.schema.type(type).role() == Role::Relationship) {
            throw Error{"add: \"" + name_.name + "\" takes the relationship " + state.schema.type(type).name() +
                        " writable; take it as const, and retarget it through a Lookup"};
        }
        if (parameter.use == Use::OwnQuery && !has_query_) {
            throw Error{"add: \"" + name_.name + "\" takes a Query, but was not added with one"};
        }
        needs_.push_back({parameter.use, type});
        names_types_ = names_types_ || type;
        declares_ = declares_ || is_declaration(parameter.use);
    }
    if (is_behaviour()) {
        query_ = behaviour_query(*state.world, body_.parameters, needs_, query_);
    }
    const Access access = options.access.value_or(Access{});
    for (const Access::Item& item : access.items()) {
        needs_.push_back({item.use, item.type ? state.bind(*item.type).id() : TypeId{}});
    }
    // To ask whether a component has changed is to read it, so the system waits for those that write it.
    for (const std::vector<TypeId>* types : {&query_.terms().changed, &query_.terms().added}) {
        std::ranges::for_each(*types, [&](TypeId type) { needs_.push_back({Use::ReadRow, type}); });
    }
    if (body_.type != nullptr && !is_behaviour()) {
        state_type_ = state_type_of(*body_.type);
        initial_state_ = state_value();
    }
}

std::string_view SystemSlot::former_name() const {
    const bool named_for_type = body_.type != nullptr && body_.type->short_name() == name();
    return named_for_type ? short_name_of(body_.type->former_name()) : std::string_view{};
}

SystemOptions SystemSlot::options() const {
    SystemOptions made = given_;
    for (std::size_t i = body_.parameters.size(); made.access && i < needs_.size(); ++i) {
        const auto [use, type] = needs_[i];
        if (use == Use::Enqueue) {
            made.access->enqueues();
        } else if (use == Use::Emit) {
            made.access->emits(world_.schema.type(type));
        } else {
            is_write(use) ? made.access->writes(world_.schema.type(type))
                          : made.access->reads(world_.schema.type(type));
        }
    }
    return made;
}

bool SystemSlot::writes(TypeId type) const {
    return std::ranges::any_of(needs_, [&](const Need& need) { return need.type == type && is_write(need.use); });
}

bool SystemSlot::reads_current_tick() const {
    return std::ranges::find(needs_, Use::ReadAnyCurrent, &Need::use) != needs_.end();
}

void SystemSlot::plan(bool reads_previous) {
    if (!declares_) {
        return;
    }
    permissions_ = {};
    splits_ = is_behaviour();
    for (const auto& [use, type] : needs_) {
        // A managed object that the copy only refers to is still the live one.
        const auto is_shared = [&](const Type& read) {
            return read.kind() == Kind::Managed && read.copy_policy() != CopyPolicy::Clone;
        };
        const bool reads_copy = use == Use::ReadAny && reads_previous && !is_shared(world_.schema.type(type));
        if (type && use != Use::Without && use != Use::ReadEvents && !reads_copy) {
            permissions_.raise(type, is_write(use) ? Permissions::Write : Permissions::Read);
        }
        permissions_.enqueues = permissions_.enqueues || use == Use::Enqueue;
        permissions_.defers = permissions_.defers || use == Use::Defer;
        // Parts may run in any order only if no row's tick can see what another's wrote.
        const bool sees_other_rows = use == Use::ReadAny || use == Use::ReadAnyCurrent;
        if (use == Use::WriteAny || use == Use::WriteSingleton || use == Use::WholeWorld ||
            (sees_other_rows && !reads_copy && writes(type))) {
            splits_ = false;
        }
    }
}

bool SystemSlot::conflicts_with(const SystemSlot& other) const {
    return std::ranges::any_of(needs_, [&](const Need& need) {
        const auto mine = need.type ? permissions_.level(need.type) : Permissions::None;
        const auto theirs = need.type ? other.permissions_.level(need.type) : Permissions::None;
        return std::min(mine, theirs) != Permissions::None && std::max(mine, theirs) == Permissions::Write;
    });
}

bool SystemSlot::ends_wave() const {
    return std::ranges::any_of(needs_, [&](const Need& need) {
        return need.use == Use::Enqueue || need.use == Use::Defer || need.use == Use::Emit ||
               (is_write(need.use) && world_.changes.wakes_writer(need.type));
    });
}

SystemInfo SystemSlot::info() const {
    is_watched_.store(true, std::memory_order_relaxed);
    SystemInfo made;
    if (reported) {
        made = *reported;
        made.enabled = enabled;
        made.query = made.query ? std::optional{made.query->for_system(name_)} : std::nullopt;
        return made;
    }
    made.name = name();
    made.phase = phase_;
    made.enabled = enabled;
    made.is_behaviour = is_behaviour();
    made.declares = declares_;
    made.query = has_query_ ? std::optional{query_.for_system(name_)} : std::nullopt;
    made.runs = runs_;
    made.seconds = seconds_;
    made.last_error = last_error;
    Permissions used = permissions_;
    for (const auto& [use, type] : needs_) {
        if (type && use != Use::Without) {
            used.raise(type, Permissions::Read);
        }
        made.enqueues = made.enqueues || use == Use::Enqueue;
        made.defers = made.defers || use == Use::Defer;
    }
    for (std::uint32_t index = 0; index < used.levels.size(); ++index) {
        if (used.levels[index] != Permissions::None) {
            (used.levels[index] == Permissions::Write ? made.writes : made.reads).emplace_back(index);
        }
    }
    for (std::vector<TypeId>* types : {&made.reads, &made.writes}) {
        std::ranges::sort(*types, {},
                          [&](TypeId type) -> const std::string& { return world_.schema.type(type).name(); });
    }
    return made;
}

ValueRef SystemSlot::state() const {
    return state_type_ ? ValueRef{*body_.type, body_.object.get()} : ValueRef{};
}

Value SystemSlot::state_value() const {
    if (!state_type_) {
        return {};
    }
    Value value{*state_type_};
    assign_fields(value.ref(), state());
    return value;
}

SystemRecord SystemSlot::record() const {
    return {name_.group, name_.name, enabled, next_event, state_value(), faulted};
}

SystemRecord SystemSlot::migrate(const SystemRecord* saved, std::uint64_t next, Converter& converter) const {
    SystemRecord migrated{.enabled = saved == nullptr || saved->enabled,
                          .next_event = saved != nullptr ? saved->next_event : next,
                          .state = initial_state_,
                          .faulted = saved != nullptr && saved->faulted};
    if (saved != nullptr && saved->state) {
        // A system that no longer describes any state has its saved fields reported as dropped.
        const auto store = std::make_shared<TypeStore>();
        Value none{store->add({.name = saved->state.type().name(), .role = Role::System})};
        converter.convert(state_type_ ? migrated.state.ref() : none.ref(), saved->state);
    }
    return migrated;
}

void SystemSlot::apply(const SystemRecord& migrated) {
    enabled = migrated.enabled;
    faulted = migrated.faulted;
    next_event = migrated.next_event;
    if (state_type_) {
        assign_fields(state(), migrated.state);
    }
}

} // namespace oecs::detail
