#pragma once

// The constant tables that the describing macros write, and from which schema/ builds its types.

#include <oecs/types/asset_ref.hpp>
#include <oecs/types/entity.hpp>
#include <oecs/types/fixed_string.hpp>
#include <oecs/types/internal/copyable.hpp>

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
    Struct,
    Array,    ///< std::array or a C array
    List,     ///< std::vector
    Optional, ///< std::optional
    Map,      ///< std::map
    Managed,  ///< a shared pointer to an object, or null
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

/// One argument of a describing macro: a field, an enumerator or, if it has no name, the type's options.
struct Entry {
    const char* name = nullptr;
    const char* former_name = nullptr;
    Describe type = nullptr; ///< null for a transient member
    size_t offset = 0;
    size_t size = 0;
    size_t alignment = 0;
    int64_t number = 0;
    TypeOptions (*options)() = nullptr;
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
    bool has_source_order = false; ///< whether it is a `Placed` link, whose last field has no entry
    size_t size = 0;               ///< 0 for an empty struct
    size_t alignment = 1;
    Lifecycle lifecycle{};
    const char* name = nullptr;      ///< as written in the macro
    const char* signature = nullptr; ///< the signature of a function in the type's namespace, which names that
    const Entry* entries = nullptr;
    size_t entry_count = 0;
    Describe element = nullptr; ///< a container's element, an enum's integer or a managed component's object
    Describe key = nullptr;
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
/// `supported` and `make()`.
template <class T> struct FieldType {
    static constexpr bool supported = false;
};

/// Types that are never held by value: managed objects and systems.
template <class T>
concept Indirect = requires { oecs_indirect(Tag<T>{}); };

template <class T> inline constexpr bool is_field_type = FieldType<T>::supported || (Described<T> && !Indirect<T>);

template <class T> const TypeDescription& description_of() {
    if constexpr (Described<T>) {
        return oecs_describe(Tag<T>{});
    } else {
        static_assert(FieldType<T>::supported,
                      "this type is not described; add OECS_COMPONENT, OECS_STRUCT or the like "
                      "after it, in its namespace");
        static constexpr TypeDescription description = FieldType<T>::make();
        return description;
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
        TypeDescription description = layout_of<Wrapped>(Kind::Array);
        description.element = description_of<T>;
        description.length = length;
        return description;
    }
};

/// Returns the Type that is built, once, from a description. Throws if the description is faulty.
const Type& intern(const TypeDescription& description);

} // namespace detail

/// The type of any described type or field type.
template <class T> const Type& type_of() {
    static const Type& type = detail::intern(detail::description_of<detail::Bare<T>>());
    return type;
}

} // namespace oecs
