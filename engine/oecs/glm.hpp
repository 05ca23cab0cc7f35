#pragma once

// Lets described types have members of glm's vectors, quaternions and matrices. Include it before the macros that list
// such members. It needs glm's headers, which oecs does not otherwise use.

#include <oecs/types/describe.hpp>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

namespace oecs::detail {

/// Returns glm's own short name for a type of `Number`s, such as `glm::ivec2`.
template <class Number> constexpr FixedString<24> glm_name(const char* stem, glm::length_t length = 0) {
    constexpr const char* integers[] = {"i8", "i16", "i", "i64", "u8", "u16", "u", "u64"};
    FixedString<24> name = "::glm::";
    if constexpr (is_one_of<Number, bool, float, double>) {
        name += is_same<Number, bool> ? "b" : (is_same<Number, double> ? "d" : "");
    } else {
        name += integers[static_cast<size_t>(integer_kind<Number>()) - static_cast<size_t>(Kind::Int8)];
    }
    (name += stem).append(&"01234"[length], length > 0 ? 1 : 0);
    return name;
}

/// A vector or quaternion is a struct of the first `length` of `x`, `y`, `z` and `w`.
template <class T, glm::length_t length, bool is_quaternion> struct GlmField {
    using Number = typename T::value_type;
    static constexpr bool supported = is_field_type<Number> && !Proxied<Number>;

    static constexpr size_t offset_of(size_t index) {
        if constexpr (is_quaternion) {
            // A build may put `w` first.
            return index == 3 ? offsetof(T, w) : offsetof(T, x) + index * sizeof(Number);
        } else {
            return index * sizeof(Number);
        }
    }
    static constexpr Entry entry(const char* name, size_t index) {
        return {.name = name, .type = description_of<Number>, .offset = offset_of(index)};
    }
    static constexpr Entry entries[] = {entry("x", 0), entry("y", 1), entry("z", 2), entry("w", 3)};
    static constexpr FixedString<24> type_name =
        is_quaternion ? glm_name<Number>("quat") : glm_name<Number>("vec", length);

    static constexpr TypeDescription make() {
        TypeDescription description = layout_of<T>(Kind::Struct);
        description.name = type_name.c_str();
        description.entries = entries;
        description.entry_count = length;
        return description;
    }
};

template <glm::length_t length, class Number, glm::qualifier precision>
struct FieldType<glm::vec<length, Number, precision>> : GlmField<glm::vec<length, Number, precision>, length, false> {};

template <class Number, glm::qualifier precision>
struct FieldType<glm::qua<Number, precision>> : GlmField<glm::qua<Number, precision>, 4, true> {};

/// A matrix is an array of its columns.
template <glm::length_t columns, glm::length_t rows, class Number, glm::qualifier precision>
struct FieldType<glm::mat<columns, rows, Number, precision>> {
    static constexpr bool supported = is_field_type<glm::vec<rows, Number, precision>>;

    static constexpr TypeDescription make() {
        TypeDescription description = layout_of<glm::mat<columns, rows, Number, precision>>(Kind::Array);
        description.element = description_of<glm::vec<rows, Number, precision>>;
        description.length = columns;
        return description;
    }
};

} // namespace oecs::detail
