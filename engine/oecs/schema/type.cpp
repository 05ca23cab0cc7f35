#include <oecs/schema/type.hpp>

#include <oecs/schema/internal/std_fields.hpp>
#include <oecs/schema/suggestion.hpp>
#include <oecs/schema/type_store.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace oecs {

namespace {

bool same_enumerators(const Type& a, const Type& b) {
    return std::ranges::equal(a.enumerators(), b.enumerators(), [](const Enumerator& x, const Enumerator& y) {
        return x.name == y.name && x.value == y.value;
    });
}

bool same_outline(const Type& a, const Type& b) {
    // A container built at run time is not the standard one, even if it happens to be as large.
    const bool same_make = a.is_compiled() == b.is_compiled() || a.detail().container == nullptr;
    const auto same_place = [](const Field& x, const Field& y) {
        return x.name == y.name && x.offset == y.offset && x.proxy.layout == y.proxy.layout;
    };
    const bool same_proxies = a.detail().element_proxy.layout == b.detail().element_proxy.layout &&
                              a.detail().key_proxy.layout == b.detail().key_proxy.layout;
    return a.name() == b.name() && a.kind() == b.kind() && a.role() == b.role() && a.size() == b.size() &&
           a.alignment() == b.alignment() && a.is_trivial() == b.is_trivial() && same_make && same_enumerators(a, b) &&
           a.is_flags() == b.is_flags() && same_proxies && std::ranges::equal(a.fields(), b.fields(), same_place);
}

} // namespace

std::string_view detail::short_name_of(std::string_view qualified_name) {
    const std::size_t colons = qualified_name.rfind("::", qualified_name.find('<'));
    return colons == std::string_view::npos ? qualified_name : qualified_name.substr(colons + 2);
}

std::string_view Type::short_name() const {
    return detail::short_name_of(name());
}

std::optional<std::size_t> Type::find_field(std::string_view field_name) const {
    const auto found = std::ranges::find(fields(), field_name, &Field::name);
    return found == fields().end() ? std::nullopt : std::optional<std::size_t>{found - fields().begin()};
}

std::size_t Type::field_index(std::string_view field_name) const {
    if (const auto index = find_field(field_name)) {
        return *index;
    }
    if (many() && fields().front().type->element().find_field(field_name)) {
        const std::string whole{short_name()};
        throw Error{whole + " has many links, so choose one by its target, as in " + whole + ".links[42]." +
                    std::string{field_name}};
    }
    std::vector<std::string_view> known;
    known.reserve(fields().size());
    for (const Field& field : fields()) {
        known.emplace_back(field.name);
    }
    throw Error{std::string{short_name()} + (kind() == Kind::Variant ? " has no alternative \"" : " has no field \"") +
                std::string{field_name} + '"' + detail::did_you_mean(field_name, known)};
}

const Enumerator* Type::find_enumerator(std::string_view enumerator_name) const {
    const auto found = std::ranges::find(enumerators(), enumerator_name, &Enumerator::name);
    return found == enumerators().end() ? nullptr : &*found;
}

const Enumerator* Type::find_enumerator(std::int64_t value) const {
    const auto found = std::ranges::find(enumerators(), value, &Enumerator::value);
    return found == enumerators().end() ? nullptr : &*found;
}

const Type& Type::element() const {
    if (data_.element == nullptr) {
        throw Error{"element: " + name() + " has no elements"};
    }
    return *data_.element;
}

const Type& Type::key() const {
    if (data_.key == nullptr) {
        throw Error{"key: " + name() + " is not a map"};
    }
    return *data_.key;
}

// The types of code that is never unloaded have no store, so their references own nothing and cost no atomic count.
TypeRef Type::share() const {
    return TypeRef{data_.store.lock(), this};
}

bool same_layout(const Type& a, const Type& b) {
    return detail::all_parts_agree(a, b, same_outline);
}

bool detail::all_parts_agree(const Type& a, const Type& b, bool (*agree)(const Type&, const Type&)) {
    if (&a == &b) {
        return true;
    }
    using Pair = std::pair<const Type*, const Type*>;
    std::set<Pair> seen;
    std::vector<Pair> open{{&a, &b}};
    while (!open.empty()) {
        const auto [x, y] = open.back();
        open.pop_back();
        if (x == y || !seen.emplace(x, y).second) {
            continue;
        }
        if (x == nullptr || y == nullptr || !agree(*x, *y)) {
            return false;
        }
        open.emplace_back(x->detail().element, y->detail().element);
        open.emplace_back(x->detail().key, y->detail().key);
        for (std::size_t i = 0; i < x->fields().size(); ++i) {
            open.emplace_back(x->fields()[i].type, y->fields()[i].type);
        }
    }
    return true;
}

const Type& type_of(Kind kind) {
    static const Type* const scalars[] = {
        &type_of<bool>(),          &type_of<std::int8_t>(),  &type_of<std::int16_t>(),  &type_of<std::int32_t>(),
        &type_of<std::int64_t>(),  &type_of<std::uint8_t>(), &type_of<std::uint16_t>(), &type_of<std::uint32_t>(),
        &type_of<std::uint64_t>(), &type_of<float>(),        &type_of<double>(),        &type_of<Entity>()};
    if (kind <= Kind::Entity) {
        return *scalars[static_cast<std::size_t>(kind)];
    }
    if (kind == Kind::Text) {
        return type_of<std::string>();
    }
    throw Error{"type_of: that kind is more than one type; use TypeBuilder, list_of or the like"};
}

} // namespace oecs
