#pragma once

// `oecs_debug_entt` includes this first in every source. EnTT finds a pool by `type_hash<T>::value()`, so a
// specialisation of that tells the debugger which pools a system asks for. The hash itself stays what it was.

#if defined(__cplusplus) && __cplusplus >= 201703L
#define OECS_ENTT_NOTES_ASKS 1

namespace oecs::foreign {

/// The flags of the types that have been asked for, by hash. All the binaries of a process share them.
[[gnu::visibility("default")]] inline bool entt_asked[4096];

/// A second argument other than `void` selects EnTT's own `type_hash`.
struct PlainHash;

} // namespace oecs::foreign

namespace entt {

template <typename, typename> struct type_hash;

template <typename Type> struct type_hash<Type, void> final {
    using Hash = decltype(type_hash<Type, oecs::foreign::PlainHash>::value());

    [[nodiscard, gnu::always_inline, gnu::no_instrument_function]] static constexpr Hash value() noexcept {
        const Hash hash = type_hash<Type, oecs::foreign::PlainHash>::value();
        if (!__builtin_is_constant_evaluated()) {
            // Threads that only read the flag do not slow each other down.
            bool* const flag = &oecs::foreign::entt_asked[hash % sizeof oecs::foreign::entt_asked];
            if (__builtin_expect(!__atomic_load_n(flag, __ATOMIC_RELAXED), false)) {
                __atomic_store_n(flag, true, __ATOMIC_RELAXED);
            }
        }
        return hash;
    }

    [[nodiscard]] constexpr operator Hash() const noexcept { return value(); }
};

} // namespace entt

#endif
