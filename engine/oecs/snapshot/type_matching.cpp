#include <oecs/snapshot/detail/type_matching.hpp>

#include <oecs/schema/module.hpp>

#include <array>

namespace oecs::detail {
namespace {

using Candidates = std::map<std::string_view, const Type*>;

Candidates candidates_for(const Schema& schema) {
    Candidates candidates;
    for (const Type* type : described_types()) {
        if (type->role() == Role::Value || type->role() == Role::System) {
            continue;
        }
        // Of two loaded versions, only the world can say which it wants; until it does, the saved one stands in.
        if (const auto [place, is_new] = candidates.emplace(type->name(), type); !is_new) {
            place->second = nullptr;
        }
    }
    std::erase_if(candidates, [](const auto& candidate) { return candidate.second == nullptr; });
    for (const TypeId id : schema.ids()) {
        if (!schema.is_stand_in(id)) {
            candidates[schema.type(id).name()] = &schema.type(id);
        }
    }
    return candidates;
}

const Type* by_identity(const Candidates& candidates, const Type& saved) {
    if (saved.guid().empty() && saved.id() == 0) {
        return nullptr;
    }
    for (const auto& [name, type] : candidates) {
        if ((!saved.guid().empty() && type->guid() == saved.guid()) || (saved.id() != 0 && type->id() == saved.id())) {
            return type;
        }
    }
    return nullptr;
}

const Type* by_name(const Candidates& candidates, const Type& saved) {
    const auto found = candidates.find(saved.name());
    return found == candidates.end() ? nullptr : found->second;
}

const Type* by_former_name(const Candidates& candidates, const Type& saved) {
    for (const auto& [name, type] : candidates) {
        if (!type->former_name().empty() && is_successor(*type, saved)) {
            return type;
        }
    }
    return nullptr;
}

} // namespace

TypeId admit(Schema& schema, const Type& type, bool stand_in) {
    const TypeId id = schema.find(type.name());
    if (id && !schema.is_stand_in(id)) {
        return id;
    }
    if (type.is_compiled()) {
        check_unique(type);
    }
    if (!id) {
        return schema.add(type, stand_in);
    }
    schema.replace(id, type, stand_in);
    return id;
}

std::vector<TypeId> match_types(Schema& schema, const std::vector<const Type*>& saved) {
    const Candidates all = candidates_for(schema);
    Candidates unmatched = all;
    std::vector<TypeId> ids(saved.size());
    for (const auto find : std::array{by_identity, by_name, by_former_name}) {
        for (std::size_t i = 0; i < saved.size(); ++i) {
            const Type* match = ids[i] ? nullptr : find(unmatched, *saved[i]);
            if (match != nullptr && match->role() == saved[i]->role()) {
                ids[i] = admit(schema, *match, false);
                unmatched.erase(match->name());
            }
        }
    }
    for (std::size_t i = 0; i < saved.size(); ++i) {
        if (!ids[i] && by_name(all, *saved[i]) == nullptr && by_identity(all, *saved[i]) == nullptr) {
            ids[i] = admit(schema, *saved[i], true);
        }
    }
    return ids;
}

} // namespace oecs::detail
