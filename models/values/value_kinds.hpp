#pragma once

// These functions sort values into the kinds that a ValueTreeModel treats differently.

#include <oecs/schema/addresses.hpp>
#include <oecs/schema/enum_bits.hpp>

#include <algorithm>
#include <bit>

inline bool isHolder(oecs::Kind kind) {
    return kind == oecs::Kind::Optional || kind == oecs::Kind::Managed;
}

inline bool isContainer(oecs::Kind kind) {
    return kind == oecs::Kind::Array || kind == oecs::Kind::List || kind == oecs::Kind::Map;
}

/// What an optional or a managed pointer holds; itself if it is empty, or no such thing.
template <class View> View contents(View value) {
    while (value && isHolder(value.kind()) && value.size() > 0) {
        value = value.element(0);
    }
    return value;
}

/// Whether the type is one link: a relationship with one target, or an element of the list of a `many` one.
inline bool isLink(const oecs::Type& type) {
    return type.stored_type().role() == oecs::Role::Relationship && !type.many();
}

/// Whether the type is a plain struct of the numbers x and y, and perhaps z and w.
inline bool isVector(const oecs::Type& type) {
    constexpr std::string_view axes = "xyzw";
    const std::vector<oecs::Field>& fields = type.fields();
    size_t axis = 0;
    return type.role() == oecs::Role::Value && fields.size() >= 2 && fields.size() <= axes.size() &&
           std::ranges::all_of(fields, [&](const oecs::Field& field) {
               return oecs::is_number(field.type->kind()) && field.name == axes.substr(axis++, 1);
           });
}

/// Whether a value of a mirror stands for a pointer or for opaque bytes of its game, which no edit can change.
inline bool standsForUnreadable(oecs::ValueView value) {
    const oecs::Type& type = value.type();
    if (oecs::detail::is_address(value)) {
        return true;
    }
    return type.kind() == oecs::Kind::Struct && type.fields().size() == 1 && type.fields()[0].name == "opaque" &&
           type.fields()[0].type->kind() == oecs::Kind::Array;
}

/// Whether the value is text with control characters, which a line of text would lose unless they are quoted.
inline bool needsQuotes(oecs::ValueView value) {
    return oecs::is_text(value.kind()) && std::ranges::any_of(value.as_text(), [](unsigned char c) { return c < ' '; });
}

/// The enumerators of a flags enum that are one bit each. Every one of them gets a check box.
inline std::vector<const oecs::Enumerator*> singleFlags(const oecs::Type& type) {
    std::vector<const oecs::Enumerator*> flags;
    for (const oecs::Enumerator& enumerator : type.enumerators()) {
        if (type.is_flags() && std::has_single_bit(oecs::detail::bits_of(type, enumerator.value))) {
            flags.push_back(&enumerator);
        }
    }
    return flags;
}
