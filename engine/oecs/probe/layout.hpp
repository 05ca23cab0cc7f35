#pragma once

#include <oecs/schema/type.hpp>

namespace oecs::detail {

/// How the values of a C++ type lie in memory, as its debug information says. Containers are those of libstdc++.
struct Layout {
    enum class Form : std::uint8_t {
        /// A bool, a number or an enum.
        Scalar,
        Entity,
        /// An array of char.
        Chars,
        /// A pointer, which is never followed.
        Address,
        /// Bytes whose meaning cannot be known, such as those of a union.
        Opaque,
        Struct,
        Array,
        // The forms from here on are not wholly in the value's own bytes, or only some of those bytes count.
        String,
        Vector,
        Bits, ///< std::vector<bool>
        Deque,
        List,
        ForwardList,
        Tree, ///< std::map, std::set and their multi- forms
        Hash, ///< their unordered forms
        Optional,
        Owner, ///< std::unique_ptr
        Variant,
    };

    /// A member of a Struct, with those of its bases, or an alternative of a Variant.
    struct Member {
        std::string name;
        const Layout* layout = nullptr;
        std::size_t offset = 0;
        /// A bit-field has `bits` bits, which start at bit `first_bit` of the byte at `offset`.
        unsigned first_bit = 0;
        unsigned bits = 0;
    };

    Form form = Form::Opaque;
    std::string name{};
    std::size_t size = 0;
    std::size_t alignment = 1;

    /// The kind of a Scalar, or of the integer under an enum or an Entity.
    Kind scalar = Kind::UInt8;
    std::vector<Enumerator> enumerators{};
    std::vector<Member> members{};
    /// What an Array or a container holds. The elements of a map are structs of a key and a value.
    const Layout* element = nullptr;
    /// The number of elements in an Array, or the offset of a Variant's index.
    std::size_t count = 0;
    /// Whether it is a mutex, and whether one of its members is.
    bool is_lock = false;
    bool has_lock = false;
    bool is_map = false;
    bool has_unique_keys = false;

    /// Whether equal bytes mean an equal value, and every byte can be read whatever it holds.
    bool is_flat = true;
    /// Whether a value can be made and destroyed without the game's code, provided that its elements can.
    bool can_make = false;
};

/// Whether `holds` is true of the layout or of any that it is made of, at any depth.
[[nodiscard]] bool any_part(const Layout& layout, const std::function<bool(const Layout&)>& holds);

} // namespace oecs::detail
