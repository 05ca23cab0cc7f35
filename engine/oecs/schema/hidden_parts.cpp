#include <oecs/schema/hidden_parts.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

bool finds_hidden_part(const Type& type, std::vector<const Type*>& seen) {
    if (!type.is_compiled() || std::ranges::find(seen, &type) != seen.end()) {
        return false;
    }
    seen.push_back(&type);
    const auto hides = [&](const Type* part) { return part != nullptr && finds_hidden_part(*part, seen); };
    return is_transient_component(type) || !transient_members(type).empty() || hides(type.detail().element) ||
           hides(type.detail().key) || std::ranges::any_of(type.fields(), hides, &Field::type);
}

} // namespace

bool is_transient_component(const Type& type) {
    return type.kind() == Kind::Struct && type.role() != Role::Value && type.fields().empty() && type.size() > 0;
}

std::vector<const Entry*> transient_members(const Type& type) {
    std::vector<const Entry*> found;
    const TypeDescription* described = type.kind() == Kind::Struct ? type.detail().compiled : nullptr;
    for (std::size_t i = 0; described != nullptr && i < described->entry_count; ++i) {
        if (const Entry& entry = described->entries[i]; entry.name != nullptr && entry.type == nullptr) {
            found.push_back(&entry);
        }
    }
    return found;
}

bool has_hidden_parts(const Type& type) {
    std::vector<const Type*> seen;
    return finds_hidden_part(type, seen);
}

} // namespace oecs::detail
