#pragma once

#include <oecs/types/description.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace oecs {

class Type;
class Value;
class ValueView;

/// Keeps a type, all the types it is made of, and the library that describes it, alive.
using TypeRef = std::shared_ptr<const Type>;

/// How deep values, types and query text may nest.
inline constexpr std::size_t max_nesting = 64;
/// How many fields a type may have.
inline constexpr std::size_t max_fields = 4096;

/// A member of a struct, or an alternative of a variant. Transient members are not fields.
struct Field {
    std::string name;
    const Type* type = nullptr;
    std::size_t offset = 0;
    std::string former_name{};
    /// In a run-time type, this is the value that the field starts with, if that is not its type's default.
    std::shared_ptr<const Value> initial{};
    /// If this is set, the memory at `offset` does not hold a value of `type`, and only a ValueView can read the field.
    detail::Proxy proxy{};
};

/// A named value of an enum.
struct Enumerator {
    std::string name;
    /// An unsigned value above the range of int64 wraps round.
    std::int64_t value = 0;
    std::string former_name{};
};

namespace detail {

class TypeStore;

/// The data behind a Type. Whoever fills one in for a TypeStore leaves the members after `execute` to the store.
struct TypeData {
    std::string name{};
    Kind kind = Kind::Struct;
    Role role = Role::Value;
    std::vector<Field> fields{};
    std::vector<Enumerator> enumerators{};
    const Type* element = nullptr;
    const Type* key = nullptr;
    std::size_t length = 0; ///< the elements of an Array, or the bytes of a FixedText, Asset or Chars
    bool is_flags = false;
    std::string former_name{};
    std::string guid{};
    std::uint64_t id = 0;
    bool single_writer = false;
    bool destroy_with_target = false;
    bool many = false;
    bool ordered = false;
    const Type* stored = nullptr; ///< if it is one link of a relationship, the component that holds such links
    CopyPolicy copy_policy = CopyPolicy::Reference;
    std::function<void(ValueView, World&)> execute{};

    std::size_t size = 0;
    std::size_t alignment = 1;
    std::size_t depth = 0; ///< of a run-time type: how deep it nests without a container
    bool trivial = true;
    std::size_t footprint = 0; ///< of a run-time type: its size, with what its variants hold by default
    bool has_entities = false;
    bool has_proxies = false; ///< at any depth
    Proxy element_proxy{};
    Proxy key_proxy{};
    const ContainerOperations* container = nullptr;
    const TypeDescription* compiled = nullptr;
    std::weak_ptr<TypeStore> store{};
};

} // namespace detail

/// What the engine knows about a type, described at compile time or at run time. It never changes.
class Type {
public:
    Type(const Type&) = delete;
    Type& operator=(const Type&) = delete;

    /// Returns the qualified name: `blackjack::Card` for a described type, and `int32`, `list<string>` and the like for
    /// the others.
    [[nodiscard]] const std::string& name() const { return data_.name; }
    /// The name without its namespaces.
    [[nodiscard]] std::string_view short_name() const;
    [[nodiscard]] Kind kind() const { return data_.kind; }
    [[nodiscard]] Role role() const { return data_.role; }

    /// Returns the size of one value in bytes, which is 0 for a tag.
    [[nodiscard]] std::size_t size() const { return data_.size; }
    [[nodiscard]] std::size_t alignment() const { return data_.alignment; }

    /// Whether an entity can have it. Relationships are components too.
    [[nodiscard]] bool is_component() const { return role() == Role::Component || role() == Role::Relationship; }
    /// Whether the type is a tag, which is a component with no bytes.
    [[nodiscard]] bool is_tag() const { return role() == Role::Component && size() == 0; }
    /// Whether a value can be copied as bytes.
    [[nodiscard]] bool is_trivial() const { return data_.trivial; }
    /// Whether it has a C++ type behind it.
    [[nodiscard]] bool is_compiled() const { return data_.compiled != nullptr; }
    /// Whether OECS_BEHAVIOUR describes it.
    [[nodiscard]] bool is_behaviour() const { return is_compiled() && data_.compiled->behaviour != nullptr; }
    /// Whether a value can hold an Entity, at any depth.
    [[nodiscard]] bool has_entities() const { return data_.has_entities; }

    /// Returns the type of one link of a relationship. That is the relationship itself unless it is `many`, whose only
    /// field is the list `links`. The last field of an ordered relationship's link is its place, `source_order`.
    [[nodiscard]] const Type& link_type() const { return many() ? fields()[0].type->element() : *this; }
    /// Returns the type that a world stores. It is this one, except for a link of a `many` or ordered relationship,
    /// such as the game's own struct, which is no component by itself.
    [[nodiscard]] const Type& stored_type() const { return data_.stored != nullptr ? *data_.stored : *this; }

    /// Returns the fields of a Struct or the alternatives of a Variant. A link's first two are `source` and `target`.
    [[nodiscard]] const std::vector<Field>& fields() const { return data_.fields; }
    [[nodiscard]] std::optional<std::size_t> find_field(std::string_view field_name) const;
    /// Returns the index of the field with that name. Throws if there is none, suggesting the nearest name.
    [[nodiscard]] std::size_t field_index(std::string_view field_name) const;

    /// These give the enumerators of an Enum. `find_enumerator` returns null if none has that name or value.
    [[nodiscard]] const std::vector<Enumerator>& enumerators() const { return data_.enumerators; }
    [[nodiscard]] const Enumerator* find_enumerator(std::string_view enumerator_name) const;
    [[nodiscard]] const Enumerator* find_enumerator(std::int64_t value) const;
    /// Whether it is an Enum whose enumerators combine, as OECS_FLAGS describes.
    [[nodiscard]] bool is_flags() const { return data_.is_flags; }

    /// Returns the type of an Array's, List's or Optional's elements, a Map's values, an Enum's integer or a Managed
    /// component's object. Throws for any other kind.
    [[nodiscard]] const Type& element() const;
    /// Returns the type of a Map's keys. Throws for any other kind.
    [[nodiscard]] const Type& key() const;
    /// Returns the number of elements in an Array.
    [[nodiscard]] std::size_t length() const { return data_.length; }

    /// These return what OECS_OPTIONS said about the type; TypeOptions explains each.
    [[nodiscard]] const std::string& former_name() const { return data_.former_name; }
    [[nodiscard]] const std::string& guid() const { return data_.guid; }
    [[nodiscard]] std::uint64_t id() const { return data_.id; }
    [[nodiscard]] bool single_writer() const { return data_.single_writer; }
    [[nodiscard]] bool destroy_with_target() const { return data_.destroy_with_target; }
    [[nodiscard]] bool many() const { return data_.many; }
    [[nodiscard]] bool ordered() const { return data_.ordered; }
    [[nodiscard]] CopyPolicy copy_policy() const { return data_.copy_policy; }

    /// Whether it is a command with code. One read from a snapshot of an unknown game has none.
    [[nodiscard]] bool can_execute() const { return static_cast<bool>(data_.execute); }

    /// Returns a reference that keeps the type alive.
    [[nodiscard]] TypeRef share() const;

    // ---- For the engine's own use ----

    explicit Type(detail::TypeData data) : data_(std::move(data)) {}
    [[nodiscard]] const detail::TypeData& detail() const { return data_; }

private:
    friend class detail::TypeStore;

    detail::TypeData data_;
};

/// These sort kinds into families. Bool and Enum are in none of them.
constexpr bool is_signed_integer(Kind kind) {
    return kind >= Kind::Int8 && kind <= Kind::Int64;
}
constexpr bool is_integer(Kind kind) {
    return kind >= Kind::Int8 && kind <= Kind::UInt64;
}
constexpr bool is_floating(Kind kind) {
    return kind == Kind::Float || kind == Kind::Double;
}
constexpr bool is_number(Kind kind) {
    return is_integer(kind) || is_floating(kind);
}
constexpr bool is_text(Kind kind) {
    return kind >= Kind::Text && kind <= Kind::Chars;
}

/// Whether a value of one type can be used as a value of the other, byte for byte and name for name.
bool same_layout(const Type& a, const Type& b);

/// Returns the type of a kind from Bool to Entity, or of Text. Throws for the other kinds, which are not one type each.
const Type& type_of(Kind kind);

namespace detail {

/// The name of a described type with its namespaces, of which unnamed ones are left out.
std::string qualified_name(const TypeDescription& description);
/// Whether the type is compiled, and is private to its source file.
bool is_in_unnamed_namespace(const Type& type);
/// Returns a name without its namespaces: `Card` for `blackjack::Card`.
std::string_view short_name_of(std::string_view qualified_name);

} // namespace detail

} // namespace oecs
