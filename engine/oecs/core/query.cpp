#include <oecs/core/query.hpp>

#include <oecs/core/state/state.hpp>

#include <algorithm>

namespace oecs {

struct Query::Built {
    QueryTerms terms;
    // Holding on to the owner keeps its address from being taken by a later world.
    std::weak_ptr<detail::State> owner;
    const detail::State* address;
    std::optional<detail::SystemName> system{};
};

const QueryTerms& Query::terms() const {
    static const QueryTerms none;
    return built_ ? built_->terms : none;
}

void Query::require_world(const World& world, const char* operation) const {
    const detail::State& state = detail::state_of(world);
    if (!built_ || (built_->address == &state && !built_->owner.expired())) {
        return;
    }
    const auto agree = [&](const std::vector<TypeId>& types) {
        return std::ranges::all_of(types, [&](TypeId type) {
            return type.index() < state.schema.size() && &state.schema.type(type) == &state.present->schema.type(type);
        });
    };
    if (built_->address != state.present || built_->owner.expired() || !agree(terms().with) ||
        !agree(terms().without) || !std::ranges::all_of(terms().any, agree)) {
        throw Error{std::string{operation} + ": the query was built for another world"};
    }
}

Query Query::for_system(const detail::SystemName& system) const {
    Query copy = *this;
    if (terms().depends_on_system()) {
        copy.built_ = std::make_shared<const Built>(Built{built_->terms, built_->owner, built_->address, system});
    }
    return copy;
}

const detail::SystemName* Query::system() const {
    return built_ && built_->system ? &*built_->system : nullptr;
}

TypeId QueryBuilder::id(const Type& type) const {
    return detail::state_of(*world_).bind(type).id();
}

void QueryBuilder::add(std::vector<TypeId>& types, TypeId type) const {
    (void)detail::state_of(*world_).component_pool(type, "query");
    if (std::ranges::find(types, type) == types.end()) {
        types.push_back(type);
    }
}

QueryBuilder& QueryBuilder::with(TypeId type) {
    add(terms_.with, type);
    terms_.prefabs = terms_.prefabs || type == detail::prefab_type;
    return *this;
}

QueryBuilder& QueryBuilder::without(TypeId type) {
    add(terms_.without, type);
    return *this;
}

QueryBuilder& QueryBuilder::any(std::vector<TypeId> types) {
    std::vector<TypeId> group;
    for (const TypeId type : types) {
        add(group, type);
    }
    terms_.prefabs = terms_.prefabs || std::ranges::find(group, detail::prefab_type) != group.end();
    if (!group.empty()) {
        types = std::move(group);
        terms_.any.push_back(std::move(types));
    }
    return *this;
}

QueryBuilder& QueryBuilder::changed(TypeId type) {
    add(terms_.changed, type);
    return with(type);
}

QueryBuilder& QueryBuilder::added(TypeId type) {
    add(terms_.added, type);
    return with(type);
}

QueryBuilder& QueryBuilder::include_prefabs() {
    terms_.prefabs = true;
    return *this;
}

Query QueryBuilder::build() const {
    detail::State& state = detail::state_of(*world_);
    Query query;
    query.built_ = std::make_shared<const Query::Built>(Query::Built{terms_, state.weak_from_this(), &state});
    return query;
}

std::string to_string(const Query& query, const Schema& schema) {
    std::string text;
    const auto add = [&](std::string_view term) { (text += text.empty() ? "" : ", ") += term; };
    for (const TypeId type : query.terms().with) {
        const std::string name{schema.display_name(type)};
        const bool changed = std::ranges::count(query.terms().changed, type) > 0;
        const bool added = std::ranges::count(query.terms().added, type) > 0;
        // Whatever was added has changed too.
        add(added ? "added(" + name + ')' : changed ? "changed(" + name + ')' : name);
    }
    for (const TypeId type : query.terms().without) {
        add('!' + std::string{schema.display_name(type)});
    }
    for (const std::vector<TypeId>& group : query.terms().any) {
        std::string choice;
        for (const TypeId type : group) {
            (choice += choice.empty() ? "(" : " | ") += schema.display_name(type);
        }
        add(choice + ')');
    }
    return text;
}

} // namespace oecs
