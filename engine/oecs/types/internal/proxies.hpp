#pragma once

// What OECS_PROXY, OECS_FRIEND and the entry of a bit-field are made of.

#include <oecs/types/description.hpp>

namespace oecs::detail {

template <auto function, class Argument> decltype(auto) call_with(const Argument& argument) {
    if constexpr (requires { function(argument); }) {
        return function(argument);
    } else if constexpr (requires { (argument.*function)(); }) {
        return (argument.*function)();
    } else {
        return argument.*function;
    }
}

template <class T, class U, auto to, auto from> struct OwnProxy {
    static_assert(is_field_type<U>, "the second type of an OECS_PROXY must be one that a member can have");

    using SavedAs = U;
    static constexpr bool supported = is_field_type<U>;
    static U to_proxy(const T& held) { return call_with<to>(held); }
    static T from_proxy(const U& saved) { return call_with<from>(saved); }
};

template <class T> inline constexpr bool finds_proxy = requires { oecs_proxy(ProxyTag<T>{}); };

/// Throws an Error which says that a bit-field is too narrow for a value.
[[noreturn]] void refuse_wide_value();

/// `Access` takes the struct and a pointer to a new value, which may be null, and returns what the bit-field then
/// holds.
template <class Owner, class Access>
constexpr Entry bit_field(const char* name, const char* former_name, Describe type, Access /*access*/) {
    using Member = decltype(Access{}(*static_cast<Owner* (*)()>(nullptr)(), nullptr));
    const auto convert = [](void* held, void* saved, bool to_held) {
        Owner& owner = *static_cast<Owner*>(held);
        Member before = Access{}(owner, nullptr);
        if (saved == nullptr) {
            Member zero{};
            Access{}(owner, &zero);
        } else if (!to_held) {
            *static_cast<Saved<Member>*>(saved) = to_saved(before);
        } else if (Member wanted = from_saved<Member>(*static_cast<Saved<Member>*>(saved));
                   Access{}(owner, &wanted) != wanted) {
            Access{}(owner, &before);
            refuse_wide_value();
        }
    };
    return {.name = name, .former_name = former_name, .type = type, .proxy = {convert}, .is_bit_field = true};
}

// A class cannot spell its own type in a friend's declaration without its name, but a member function's signature may
// use `this`. Mentioning NoteClass there defines the friend of NotedClass, whose return type then names the class.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
template <class Key> struct NotedClass {
    friend constexpr auto oecs_noted_class(NotedClass /*key*/);
};
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
template <class Key, class Class> struct NoteClass : NotedClass<Key> {
    friend constexpr auto oecs_noted_class(NotedClass<Key> /*key*/) { return Tag<Bare<Class>>{}; }
};

} // namespace oecs::detail
