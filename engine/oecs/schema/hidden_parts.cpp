#include <oecs/schema/hidden_parts.hpp>

#include <oecs/schema/loaded_code.hpp>
#include <oecs/schema/type_store.hpp>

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

namespace {

bool same_hidden_parts(const Type& a, const Type& b) {
    const auto facts = [](const Entry* entry) {
        return std::tuple{std::string_view{entry->name}, entry->offset, entry->size};
    };
    const bool same_object =
        a.kind() != Kind::Managed || (a.is_compiled() && b.is_compiled() && declared_size(a) == declared_size(b));
    // A value with virtual functions points at the code that made it, so other code has to make it anew.
    const bool has_virtuals = a.is_compiled() && a.detail().compiled->is_polymorphic;
    // Nothing is known of how a type behind an OECS_PROXY lies in memory.
    const bool is_opaque = a.detail().element_proxy.is_opaque || a.detail().key_proxy.is_opaque ||
                           std::ranges::any_of(a.fields(), [](const Field& field) { return field.proxy.is_opaque; });
    return same_object && !has_virtuals && !is_opaque &&
           std::ranges::equal(transient_members(a), transient_members(b), {}, facts, facts);
}

} // namespace

bool is_interchangeable(const Type& a, const Type& b) {
    return same_layout(a, b) && all_parts_agree(a, b, same_hidden_parts);
}

} // namespace oecs::detail
