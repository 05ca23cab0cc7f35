#pragma once

// Lets described types have members of the standard library's containers. Most are recognised by what they offer, so
// that nobody pays for the headers of those that they do not use.

#include <oecs/schema/internal/container_operations.hpp>
#include <oecs/schema/internal/std_values.hpp>
#include <oecs/types/description.hpp>

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace oecs::detail {

template <> struct FieldType<std::string> : PlainField<Kind::Text, std::string> {};

template <class T, std::size_t length> struct FieldType<std::array<T, length>> {
    static constexpr bool supported = is_field_type<T> && length > 0;
    static constexpr TypeDescription make() { return FieldType<T[length]>::make(); }
};

template <class Container, class Element>
constexpr TypeDescription container_of(Kind kind, const ContainerOperations& operations) {
    TypeDescription description = layout_of<Container>(kind);
    description.element = description_of<Element>;
    description.element_proxy = proxy_of<Element>;
    description.container = &operations;
    return description;
}

template <class T>
concept Sequence = requires(T list, typename T::allocator_type*) {
    list.pop_back();
    list.emplace(list.end());
};
template <class T>
concept Indexed = requires(T list) { list[0]; };
template <class T>
concept Keyed = requires(typename T::key_type*, typename T::allocator_type*) { true; };
template <class T>
concept Mapping = requires { typename T::mapped_type; };
template <class T>
concept Hashed = requires { typename T::hasher; };

/// A std::vector or std::deque.
template <template <class...> class Template, class T, class... Rest>
    requires Sequence<Template<T, Rest...>> && Indexed<Template<T, Rest...>>
struct FieldType<Template<T, Rest...>> {
    using List = Template<T, Rest...>;
    static constexpr bool has_bits = !is_same<typename List::reference, T&>;

    static const void* at(const Type& /*type*/, const void* list, std::size_t index) {
        if constexpr (has_bits) {
            return constant_bit((*static_cast<const List*>(list))[index]);
        } else {
            return &(*static_cast<const List*>(list))[index];
        }
    }

    static void* append(const Type& type, void* list) {
        static_cast<List*>(list)->emplace_back();
        return const_cast<void*>(at(type, list, static_cast<List*>(list)->size() - 1));
    }

    static constexpr ContainerOperations operations = [] {
        ContainerOperations made{.size = [](const void* list) { return static_cast<const List*>(list)->size(); },
                                 .clear = [](const Type&, void* list) { static_cast<List*>(list)->clear(); },
                                 .at = at,
                                 .append = append};
        if constexpr (has_bits) {
            made.set_bit = [](void* list, std::size_t index, bool bit) { (*static_cast<List*>(list))[index] = bit; };
        } else if constexpr (requires(List list) { list.reserve(0), list.data(); }) {
            made.fill = [](const Type&, void* list, std::size_t count) {
                List& filled = *static_cast<List*>(list);
                for (filled.reserve(count); count > 0; --count) {
                    filled.emplace_back();
                }
            };
        }
        return made;
    }();
    static constexpr bool supported = is_field_type<T>;
    static constexpr TypeDescription make() { return container_of<List, T>(Kind::List, operations); }
};

template <class T> struct FieldType<std::optional<T>> {
    using Optional = std::optional<T>;

    static constexpr ContainerOperations operations{
        .size = [](const void* value) -> std::size_t {
            return static_cast<const Optional*>(value)->has_value() ? 1 : 0;
        },
        .clear = [](const Type&, void* value) { static_cast<Optional*>(value)->reset(); },
        .at = [](const Type&, const void* value, std::size_t) -> const void* {
            return &static_cast<const Optional*>(value)->value();
        },
        .append = [](const Type&, void* value) -> void* { return &static_cast<Optional*>(value)->emplace(T()); }};
    static constexpr bool supported = is_field_type<T>;
    static constexpr TypeDescription make() { return container_of<Optional, T>(Kind::Optional, operations); }
};

/// A pointer to a class with virtual functions may hold a derived object, which would be saved as its base.
template <class T> struct FieldType<std::unique_ptr<T>> {
    using Pointer = std::unique_ptr<T>;

    static constexpr ContainerOperations operations{
        .size = [](const void* value) -> std::size_t { return *static_cast<const Pointer*>(value) ? 1 : 0; },
        .clear = [](const Type&, void* value) { static_cast<Pointer*>(value)->reset(); },
        .at = [](const Type&, const void* value, std::size_t) -> const void* {
            return static_cast<const Pointer*>(value)->get();
        },
        .append = [](const Type&, void* value) -> void* {
            return (*static_cast<Pointer*>(value) = std::make_unique<T>()).get();
        }};
    static constexpr bool supported = [] {
        if constexpr (is_field_type<T> && !std::is_array_v<T>) {
            return !std::is_polymorphic_v<T> || std::is_final_v<T>;
        } else {
            return false;
        }
    }();
    static constexpr TypeDescription make() { return container_of<Pointer, T>(Kind::Optional, operations); }
};

/// A std::map or std::unordered_map.
template <template <class...> class Template, class Key, class T, class... Rest>
    requires Keyed<Template<Key, T, Rest...>> && Mapping<Template<Key, T, Rest...>>
struct FieldType<Template<Key, T, Rest...>> {
    using Map = Template<Key, T, Rest...>;

    static constexpr ContainerOperations operations{
        .size = [](const void* map) { return static_cast<const Map*>(map)->size(); },
        .clear =
            [](const Type&, void* map) {
                // A cleared hash table keeps its buckets, and the order of what is loaded would depend on those.
                if constexpr (Hashed<Map>) {
                    *static_cast<Map*>(map) = Map();
                } else {
                    static_cast<Map*>(map)->clear();
                }
            },
        .visit =
            [](const void* map, ContainerOperations::Visit visit, void* context) {
                for (const auto& [key, value] : *static_cast<const Map*>(map)) {
                    visit(context, &key, &value);
                }
            },
        .insert = [](const Type&, void* map, const void* key) -> void* {
            return &(*static_cast<Map*>(map))[from_saved<Key>(*static_cast<const Saved<Key>*>(key))];
        },
        .is_unordered = Hashed<Map>};
    static constexpr bool supported =
        is_field_type<Key> && is_field_type<T> && requires(Map map, const Key& key) { map[key]; };
    static constexpr TypeDescription make() {
        TypeDescription description = container_of<Map, T>(Kind::Map, operations);
        description.key = description_of<Key>;
        description.key_proxy = proxy_of<Key>;
        return description;
    }
};

/// Assigns what is described in one value of a type to another.
void assign_described(const Type& type, void* to, const void* from);
/// Sorts the addresses of values as `oecs::compare` orders what they are saved as.
void sort_values(const Type& type, const Proxy& proxy, std::vector<const void*>& values);

template <class T> T copy_of(const T& value) {
    if constexpr (is_copyable<T>()) {
        return value;
    } else if constexpr (Proxied<T>) {
        return from_saved<T>(to_saved(value));
    } else {
        T copy = T();
        assign_described(type_of<T>(), &copy, &value);
        return copy;
    }
}

/// A std::list or a set, which cannot be indexed and is saved as a std::vector.
template <template <class...> class Template, class T, class... Rest>
    requires(Sequence<Template<T, Rest...>> && !Indexed<Template<T, Rest...>>) ||
            (Keyed<Template<T, Rest...>> && !Mapping<Template<T, Rest...>>)
struct FieldType<Template<T, Rest...>> {
    using Container = Template<T, Rest...>;
    using SavedAs = std::vector<T>;
    static constexpr bool supported = is_field_type<T>;

    static SavedAs to_proxy(const Container& held) {
        std::vector<const void*> order;
        order.reserve(held.size());
        for (const T& element : held) {
            order.push_back(std::addressof(element));
        }
        if constexpr (Hashed<Container>) {
            sort_values(type_of<T>(), proxy_of<T>, order);
        }
        SavedAs saved;
        saved.reserve(order.size());
        for (const void* element : order) {
            saved.push_back(detail::copy_of<T>(*static_cast<const T*>(element)));
        }
        return saved;
    }

    static Container from_proxy(const SavedAs& saved) {
        Container held;
        for (const auto& element : saved) {
            held.insert(held.end(), detail::copy_of<T>(element));
        }
        return held;
    }
};

} // namespace oecs::detail
