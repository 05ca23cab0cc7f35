#include <oecs/schema/schema.hpp>

#include <oecs/schema/module.hpp>
#include <oecs/schema/suggestion.hpp>
#include <oecs/types/error.hpp>

namespace oecs {

const Schema::Entry& Schema::entry(TypeId id) const {
    if (id.index() >= entries_.size()) {
        throw Error{id ? "that TypeId is not of this world" : "the TypeId is empty"};
    }
    return entries_[id.index()];
}

std::vector<TypeId> Schema::ids() const {
    std::vector<TypeId> sorted;
    sorted.reserve(size());
    for (const auto& [name, id] : by_name_) {
        sorted.push_back(id);
    }
    return sorted;
}

TypeId Schema::find(std::string_view qualified_name) const {
    const auto found = by_name_.find(qualified_name);
    return found == by_name_.end() ? TypeId{} : found->second;
}

TypeId Schema::resolve(std::string_view name) const {
    if (const TypeId exact = find(name)) {
        return exact;
    }
    auto [first, last] = by_short_name_.equal_range(name);
    if (first != last && std::next(first) == last) {
        return first->second;
    }
    if (first != last) {
        throw Error{'"' + std::string{name} + "\" could be " + type(first->second).name() + " or " +
                    type(std::next(first)->second).name() + "; write the full name"};
    }
    std::vector<std::string_view> known;
    for (const TypeId id : ids()) {
        known.push_back(detail::short_name_of(name) == name ? display_name(id) : type(id).name());
    }
    throw Error{"there is no type \"" + std::string{name} + '"' + detail::did_you_mean(name, known)};
}

std::string_view Schema::display_name(TypeId id) const {
    const Type& named = type(id);
    const auto [first, last] = by_short_name_.equal_range(named.short_name());
    return std::next(first) == last ? named.short_name() : named.name();
}

void Schema::check_identity(const Type& type) const {
    if (type.guid().empty() && type.id() == 0) {
        return;
    }
    for (const Entry& other : entries_) {
        if (other.type->name() != type.name() && !other.stand_in) {
            detail::check_compatible(*other.type, type);
        }
    }
}

TypeId Schema::add(const Type& type, bool stand_in) {
    if (find(type.name())) {
        throw Error{"the schema already has a type " + type.name()};
    }
    if (size() >= max_types) {
        throw Error{type.name() + " is one more than the limit of 65,535 types"};
    }
    check_identity(type);
    const TypeId id{static_cast<std::uint32_t>(size())};
    entries_.push_back({type.share(), {}, stand_in});
    try {
        by_name_.emplace(type.name(), id);
        by_short_name_.emplace(type.short_name(), id);
    } catch (...) {
        by_name_.erase(type.name());
        entries_.pop_back();
        throw;
    }
    return id;
}

void Schema::replace(TypeId id, const Type& type, bool stand_in) {
    if (entry(id).type->name() != type.name()) {
        throw Error{type.name() + " cannot take the place of " + entry(id).type->name()};
    }
    check_identity(type);
    entries_[id.index()].type = type.share();
    entries_[id.index()].stand_in = stand_in;
}

void Schema::set_base(TypeId id, TypeId base_id) {
    const std::string& name = type(id).name();
    for (TypeId step = base_id; step; step = base(step)) {
        if (step == id) {
            throw Error{name + " cannot be based on " + type(base_id).name() + ": that would be a circle"};
        }
    }
    entries_[id.index()].base = base_id;
}

} // namespace oecs
