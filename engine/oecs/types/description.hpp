#pragma once

// The constant tables that the describing macros write, and from which schema/ builds its types.

#include <oecs/types/asset_ref.hpp>
#include <oecs/types/entity.hpp>
#include <oecs/types/fixed_string.hpp>
#include <oecs/types/internal/copyable.hpp>

/// This brings the global namespace into the search for an OECS_PROXY.
struct OecsGlobalScope {};

namespace oecs {

/// The shape of a value.
enum class Kind : uint8_t {
    Bool,
    Int8,
    Int16,
    Int32,
    Int64,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
    Float,
    Double,
    Entity,
    Enum,
    Text,      ///< std::string
    FixedText, ///< FixedString64
    Asset,     ///< AssetRef
    Chars,     ///< an array of char, which reads as text
    Struct,
    Array,    ///< std::array or a C array
    List,     ///< std::vector, and the other sequences and sets
    Optional, ///< std::optional or std::unique_ptr
    Map,      ///< std::map or std::unordered_map
    Managed,  ///< a shared pointer to an object, or null
    Variant,  ///< std::variant
};

/// What a type is to a world.
enum class Role : uint8_t { Value, Component, Relationship, Command, Event, System };

/// What `World::copy_from` does with a managed object.
enum class CopyPolicy : uint8_t {
    Reference, ///< Both worlds share the object.
    Clone,     ///< The copy gets what `clone()` returns or, if there is no such member, a copy of the object.
    Skip,      ///< The copy has the component, and it is null.
};

/// What OECS_OPTIONS can say about a type, in the order in which it must say it.
struct TypeOptions {
    /// This is the name, short or qualified, under which older snapshots hold the type.
    const char* former_name = nullptr;
    /// A GUID identifies the type in snapshots whatever it is called. Two types with one GUID are an error.
    const char* guid = nullptr;
    /// A number other than 0 identifies the type as a GUID does.
    uint64_t id = 0;
    /// A group refuses a second system that declares a write to the component.
    bool single_writer = false;
    /// If this is set on a relationship, destroying the target destroys the source.
    bool destroy_with_target = false;
    /// If this is set on a relationship, a source may have several targets, each link with its own data.
    bool many = false;
    /// If this is set on a relationship, the sources of each target keep the order that the game gives them.
    bool ordered = false;
    /// The policy says what a copy or clone does with the object of a managed component.
    CopyPolicy copy = CopyPolicy::Reference;
};

class Type;
class World;

namespace detail {

struct TypeDescription;
struct ContainerOperations;
struct BehaviourDescription;

using Describe = const TypeDescription& (*)();

/// Reaches a part whose memory does not hold the type that it is saved as, such as a bit-field or a set. The engine
/// sees only the saved type, and works on a copy in that form.
struct Proxy {
    /// Assigns the part at `held` to `saved` or, with `to_held`, the other way round. It is null if there is no proxy.
    void (*convert)(void* held, void* saved, bool to_held) = nullptr;
    /// Two proxies for one saved type lie alike in memory only if this is equal. It is the size of the held type,
    /// unless that is a bit-field.
    size_t layout = 0;
    /// Whether the held type is the game's own, so that the next build may lay it out in another way.
    bool is_opaque = false;
    /// For a field of a Type that is a bit-field, these tell which bits of its struct it takes.
    unsigned char bit_count = 0;
    unsigned first_bit = 0;

    constexpr explicit operator bool() const { return convert != nullptr; }
};

/// One argument of a describing macro: a field, an alternative, an enumerator or, if it has no name, the type's
/// options.
struct Entry {
    const char* name = nullptr;
    const char* former_name = nullptr;
    Describe type = nullptr; ///< null for a transient member
    size_t offset = 0;
    size_t size = 0;
    size_t alignment = 0;
    int64_t number = 0;
    TypeOptions (*options)() = nullptr;
    Proxy proxy{};
    /// A bit-field has the offset 0 and the size 0, and its proxy is given the whole struct. Given null for
    /// `saved`, that proxy clears the bits.
    bool is_bit_field = false;
    /// This gives an offset that is no constant.
    size_t (*find_offset)() = nullptr;
};

/// How to make and end the values of a type. A new value is a copy of `defaults` or, if that is null, is made by
/// `construct`. The other functions are null for a type that is copied as bytes, and `copy` alone is null for a
/// move-only type. All are null for a system, which is never made.
struct Lifecycle {
    const void* defaults = nullptr;
    void (*construct)(void* place) = nullptr;
    void (*destroy)(void* value) = nullptr;
    void (*copy)(void* place, const void* from) = nullptr;
    void (*move)(void* place, void* from) = nullptr;

    [[nodiscard]] constexpr bool can_make() const { return defaults != nullptr || construct != nullptr; }
};

struct TypeDescription {
    Kind kind = Kind::Struct;
    Role role = Role::Value;
    bool is_polymorphic = false;
    bool is_flags = false;
    bool has_source_order = false; ///< whether it is a `Placed` link, whose last field has no entry
    size_t size = 0;               ///< 0 for an empty struct
    size_t alignment = 1;
    Lifecycle lifecycle{};
    const char* name = nullptr;      ///< as written in the macro
    const char* signature = nullptr; ///< the signature of a function in the type's namespace, which names that
    const char* family = nullptr;    ///< in place of a name: `pair`, for the type `pair<int32, float>`
    const Entry* entries = nullptr;
    size_t entry_count = 0;
    Describe element = nullptr; ///< a container's element, an enum's integer or a managed component's object
    Describe key = nullptr;
    Proxy element_proxy{};
    Proxy key_proxy{};
    Describe stored = nullptr; ///< if it is one link of a relationship, the component that holds such links
    size_t length = 0;
    const ContainerOperations* container = nullptr;
    const BehaviourDescription* behaviour = nullptr;
    void (*execute)(const void* command, World& world) = nullptr;
    /// This is set if the compiler could not prove that every member is listed. Given zeroed memory for one value, it
    /// makes at least one byte of each member non-zero.
    void (*mark_members)(unsigned char* bytes) = nullptr;
};

template <class T>
concept Described = requires { oecs_role(Tag<T>{}); };

template <bool> struct Constant {};

/// Whether a type's default value is a small constant. Such data compiles far more quickly than a function that
/// constructs it.
template <class T>
concept HasConstantDefaults =
    CopiedAsBytes<T> && sizeof(T) <= 1024 && requires { typename Constant<((void)T(), true)>; };
template <class T> inline const T defaults_of = T();

template <class T> constexpr Lifecycle lifecycle_of() {
    Lifecycle lifecycle;
    if constexpr (HasConstantDefaults<T>) {
        lifecycle.defaults = __builtin_addressof(defaults_of<T>);
    } else {
        lifecycle.construct = [](void* place) { new (Place{place}) T(); };
    }
    if constexpr (!CopiedAsBytes<T>) {
        lifecycle.destroy = [](void* value) { static_cast<T*>(value)->T::~T(); };
        if constexpr (is_copyable<T>()) {
            lifecycle.copy = [](void* place, const void* from) { new (Place{place}) T(*static_cast<const T*>(from)); };
        }
        lifecycle.move = [](void* place, void* from) {
            new (Place{place}) T(static_cast<T&&>(*static_cast<T*>(from)));
        };
    }
    return lifecycle;
}

template <class T> constexpr TypeDescription layout_of(Kind kind) {
    return {.kind = kind,
            .is_polymorphic = __is_polymorphic(T),
            .size = __is_empty(T) ? 0 : sizeof(T),
            .alignment = alignof(T),
            .lifecycle = lifecycle_of<T>()};
}

/// This is specialised for every type that can be a field and has no describing macro. Each specialisation has
/// `supported`, and either `make()` or the type `SavedAs` with the functions `to_proxy` and `from_proxy`.
template <class T> struct FieldType {
    static constexpr bool supported = false;
};

/// Types that are never held by value: managed objects and systems.
template <class T>
concept Indirect = requires { oecs_indirect(Tag<T>{}); };

template <class T> struct ProxyTag : OecsGlobalScope {};

/// An OECS_PROXY takes precedence over what the engine would do with a type.
template <class T> struct FieldTraits : FieldType<T> {};
template <class T>
    requires requires { oecs_proxy(ProxyTag<T>{}); }
struct FieldTraits<T> : decltype(oecs_proxy(ProxyTag<T>{})) {};

template <class T> inline constexpr bool is_field_type = FieldTraits<T>::supported || (Described<T> && !Indirect<T>);

template <class T>
concept Proxied = requires { typename FieldTraits<T>::SavedAs; } && FieldTraits<T>::supported && !Described<T>;

template <class T> struct SavedType {
    using Type = T;
};
template <Proxied T> struct SavedType<T> : SavedType<typename FieldTraits<T>::SavedAs> {};
/// The type at the end of a chain of proxies that starts at T.
template <class T> using Saved = typename SavedType<T>::Type;

template <class T> Saved<T> to_saved(const T& held) {
    if constexpr (!Proxied<T>) {
        return held;
    } else if constexpr (Proxied<typename FieldTraits<T>::SavedAs>) {
        return detail::to_saved(FieldTraits<T>::to_proxy(held));
    } else {
        return FieldTraits<T>::to_proxy(held);
    }
}

/// Returns `saved` itself if T has no proxy.
template <class T> decltype(auto) from_saved(const Saved<T>& saved) {
    if constexpr (Proxied<T>) {
        return FieldTraits<T>::from_proxy(detail::from_saved<typename FieldTraits<T>::SavedAs>(saved));
    } else {
        return (saved);
    }
}

template <class T> inline constexpr Proxy proxy_of{};
template <Proxied T>
inline constexpr Proxy proxy_of<T>{[](void* held, void* saved, bool to_held) {
                                       if (to_held) {
                                           *static_cast<T*>(held) = from_saved<T>(*static_cast<Saved<T>*>(saved));
                                       } else {
                                           *static_cast<Saved<T>*>(saved) = to_saved<T>(*static_cast<T*>(held));
                                       }
                                   },
                                   sizeof(T), requires {oecs_proxy(ProxyTag<T>{});
} // namespace detail
}; // namespace oecs

/// For a type with a proxy, this describes what it is saved as.
template <class T> const TypeDescription& description_of() {
    if constexpr (Described<T>) {
        return oecs_describe(Tag<T>{});
    } else if constexpr (Proxied<T>) {
        return description_of<Saved<T>>();
    } else if constexpr (FieldType<T>::supported) {
        static constexpr TypeDescription description = FieldType<T>::make();
        return description;
    } else {
        static_assert(FieldType<T>::supported, "this type is not described; add OECS_COMPONENT, OECS_STRUCT or the "
                                               "like after it, in its namespace");
        return description_of<T>(); // so that there is no second error
    }
}

template <Kind kind, class T> struct PlainField {
    static constexpr bool supported = true;
    static constexpr TypeDescription make() { return layout_of<T>(kind); }
};

template <class T> constexpr Kind integer_kind() {
    // Plain char is signed on some processors only, and a snapshot must not depend on that.
    const bool is_signed = static_cast<T>(-1) < T{1} || is_same<T, char>;
    return static_cast<Kind>(static_cast<uint32_t>(is_signed ? Kind::Int8 : Kind::UInt8) + lowest_bit(sizeof(T)));
}

template <class T>
    requires is_one_of<T, char, signed char, unsigned char, short, unsigned short, int, unsigned, long, unsigned long,
                       long long, unsigned long long, char8_t, char16_t, char32_t>
struct FieldType<T> : PlainField<integer_kind<T>(), T> {};
template <> struct FieldType<bool> : PlainField<Kind::Bool, bool> {};
template <> struct FieldType<float> : PlainField<Kind::Float, float> {};
template <> struct FieldType<double> : PlainField<Kind::Double, double> {};
template <> struct FieldType<Entity> : PlainField<Kind::Entity, Entity> {};
template <size_t bytes> struct FieldType<FixedString<bytes>> : PlainField<Kind::FixedText, FixedString<bytes>> {};
template <class T> struct FieldType<AssetRef<T>> : PlainField<Kind::Asset, AssetRef<T>> {};

// The engine has these ready, so that no script need compile them.
#define OECS_DETAIL_PREBUILT_FIELDS(each)                                                                    \
    each(bool) each(float) each(double) each(int8_t) each(int16_t) each(int32_t) each(int64_t) each(uint8_t) \
        each(uint16_t) each(uint32_t) each(uint64_t) each(Entity) each(FixedString64)
#define OECS_DETAIL_DECLARE(T) template <> const TypeDescription& description_of<T>();
OECS_DETAIL_PREBUILT_FIELDS(OECS_DETAIL_DECLARE)
#undef OECS_DETAIL_DECLARE

template <class T, size_t length> struct FieldType<T[length]> {
    struct Wrapped {
        T values[length];
    };
    static constexpr bool supported = is_field_type<T>;
    static constexpr TypeDescription make() {
        TypeDescription description = layout_of<Wrapped>(is_same<T, char> ? Kind::Chars : Kind::Array);
        if constexpr (!is_same<T, char>) {
            description.element = description_of<T>;
            description.element_proxy = proxy_of<T>;
        }
        description.length = length;
        return description;
    }
};

/// Returns the Type that is built, once, from a description. Throws if the description is faulty.
const Type& intern(const TypeDescription& description);

} // namespace detail

/// The type of any described type or field type. For a type with a proxy, it is the type that is saved.
template <class T> const Type& type_of() {
    static const Type& type = detail::intern(detail::description_of<detail::Bare<T>>());
    return type;
}

} // namespace oecs
