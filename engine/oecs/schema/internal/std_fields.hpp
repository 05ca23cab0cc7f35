#pragma once

// Lets described types have members of the standard library's types.

#include <oecs/schema/internal/container_operations.hpp>
#include <oecs/types/description.hpp>

#include <array>
#include <map>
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
    description.container = &operations;
    return description;
}

template <class T> struct FieldType<std::vector<T>> {
    using List = std::vector<T>;

    static const void* at(const Type& /*type*/, const void* list, std::size_t index) {
        if constexpr (is_same<T, bool>) {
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
        if constexpr (is_same<T, bool>) {
            made.set_bit = [](void* list, std::size_t index, bool bit) { (*static_cast<List*>(list))[index] = bit; };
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

template <class Key, class T, class Less> struct FieldType<std::map<Key, T, Less>> {
    using Map = std::map<Key, T, Less>;

    static constexpr ContainerOperations operations{
        .size = [](const void* map) { return static_cast<const Map*>(map)->size(); },
        .clear = [](const Type&, void* map) { static_cast<Map*>(map)->clear(); },
        .visit =
            [](const void* map, ContainerOperations::Visit visit, void* context) {
                for (const auto& [key, value] : *static_cast<const Map*>(map)) {
                    visit(context, &key, &value);
                }
            },
        .insert = [](const Type&, void* map, const void* key) -> void* {
            return &(*static_cast<Map*>(map))[*static_cast<const Key*>(key)];
        }};
    static constexpr bool supported = is_field_type<Key> && is_field_type<T>;
    static constexpr TypeDescription make() {
        TypeDescription description = container_of<Map, T>(Kind::Map, operations);
        description.key = description_of<Key>;
        return description;
    }
};

} // namespace oecs::detail
