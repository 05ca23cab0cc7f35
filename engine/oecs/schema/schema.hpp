#pragma once

#include <oecs/schema/type.hpp>

#include <map>

namespace oecs {

/// A type's number in one world. It stays the same for as long as the world lasts, loads included, but says nothing
/// about other worlds or other runs.
class TypeId {
public:
    /// The default id names no type, and is false.
    constexpr TypeId() = default;
    constexpr explicit TypeId(std::uint32_t index) : number_(index + 1) {}

    /// The indices of a world's types count from 0, without gaps.
    [[nodiscard]] constexpr std::uint32_t index() const { return number_ - 1; }
    constexpr explicit operator bool() const { return number_ != 0; }
    friend constexpr auto operator<=>(TypeId, TypeId) = default;

private:
    std::uint32_t number_ = 0;
};

/// The components, relationships, commands and events that one world knows.
class Schema {
public:
    /// A world refuses to know more types than this.
    static constexpr std::size_t max_types = 65535;

    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    /// All types, in the order of their names.
    [[nodiscard]] std::vector<TypeId> ids() const;

    /// Returns the type with that id. Throws if `id` is not of this schema.
    [[nodiscard]] const Type& type(TypeId id) const { return *entry(id).type; }
    /// The component that `id` was registered as being based on, if any.
    [[nodiscard]] TypeId base(TypeId id) const { return entry(id).base; }
    /// Whether the type is known only from a snapshot.
    [[nodiscard]] bool is_stand_in(TypeId id) const { return entry(id).stand_in; }

    /// The type with exactly this qualified name, if any.
    [[nodiscard]] TypeId find(std::string_view qualified_name) const;
    /// The type with this qualified name, or with this short name if no other has it. Throws, naming the candidates
    /// or the nearest known name.
    [[nodiscard]] TypeId resolve(std::string_view name) const;
    /// The short name if `resolve` accepts it, and otherwise the qualified one.
    [[nodiscard]] std::string_view display_name(TypeId id) const;

    // ---- For the engine's own use ----

    /// Adds a type whose name is new. Throws if its GUID or id is taken.
    TypeId add(const Type& type, bool stand_in = false);
    /// Puts another version of a type in its place.
    void replace(TypeId id, const Type& type, bool stand_in = false);
    /// Throws if the chain of bases would be a circle. No `base_id` takes the base away.
    void set_base(TypeId id, TypeId base_id);

private:
    struct Entry {
        TypeRef type;
        TypeId base;
        bool stand_in = false;
    };

    [[nodiscard]] const Entry& entry(TypeId id) const;
    void check_identity(const Type& type) const;

    std::vector<Entry> entries_;
    std::map<std::string, TypeId, std::less<>> by_name_;
    std::multimap<std::string, TypeId, std::less<>> by_short_name_;
};

} // namespace oecs
