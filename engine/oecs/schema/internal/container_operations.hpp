#pragma once

#include <cstddef>

namespace oecs {
class Type;
}

namespace oecs::detail {

/// How to work on a List, Optional, Map, Managed or Variant value without its C++ type. Each kind sets those that it
/// has.
struct ContainerOperations {
    std::size_t (*size)(const void* container) = nullptr;
    void (*clear)(const Type& type, void* container) = nullptr;

    // Every kind but Map has the next two. A Variant has only `size` and `at` of those so far.
    const void* (*at)(const Type& type, const void* container, std::size_t index) = nullptr;
    /// Adds a default element and returns it.
    void* (*append)(const Type& type, void* container) = nullptr;
    /// Drops the last element. Only the list of a relationship's links is sure to have this.
    void (*pop)(const Type& type, void* container) = nullptr;
    /// Fills an empty list with `count` default elements. Only a list whose elements lie side by side has this.
    void (*fill)(const Type& type, void* container, std::size_t count) = nullptr;
    /// Only std::vector<bool> has this; its `at` and `append` return constants that must not be written.
    void (*set_bit)(void* container, std::size_t index, bool bit) = nullptr;

    // Only a Map has the next two.
    using Visit = void (*)(void* context, const void* key, const void* value);
    void (*visit)(const void* container, Visit visit, void* context) = nullptr;
    /// Returns the key's value, which is a default one if the key is new. The key is in its saved form.
    void* (*insert)(const Type& type, void* container, const void* key) = nullptr;
    /// Whether `visit` follows no order that equal maps share.
    bool is_unordered = false;

    // Only a Variant has the next two.
    std::size_t (*alternative)(const void* container) = nullptr;
    /// Replaces what the variant holds with the default of that alternative.
    void (*choose)(const Type& type, void* container, std::size_t alternative) = nullptr;

    // Only a Managed pointer has this, and only if its object has a `clone()` or can be copied.
    void (*clone)(const Type& type, void* to, const void* from) = nullptr;
};

/// Returns the address of a constant that equals `bit`.
const bool* constant_bit(bool bit);

} // namespace oecs::detail
