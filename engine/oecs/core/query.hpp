#pragma once

#include <oecs/schema/managed.hpp>
#include <oecs/schema/schema.hpp>

namespace oecs {

namespace detail {
struct SystemName;
}

/// What an entity must be like to match.
struct QueryTerms {
    /// A match has all of these components.
    std::vector<TypeId> with{};
    /// A match has none of these components.
    std::vector<TypeId> without{};
    /// A match has at least one component from each of these groups.
    std::vector<std::vector<TypeId>> any{};
    /// Whether a match may be a prefab.
    bool prefabs = false;
    /// In a match, each of these components was added or marked since the running system last ran. They are among
    /// `with` too.
    std::vector<TypeId> changed{};
    /// In a match, each of these components was added since the running system last ran. They are among `with` too.
    std::vector<TypeId> added{};

    /// Whether what matches depends on which system asks.
    [[nodiscard]] bool depends_on_system() const { return !changed.empty() || !added.empty(); }
};

/// A set of terms for one world, cheap to copy. It stays good across loads. The default matches every entity that is
/// not a prefab, in any world.
class Query {
public:
    Query() = default;

    /// Returns the query's terms. Each type appears once in a list, however often it was given.
    [[nodiscard]] const QueryTerms& terms() const;

    // ---- For the engine's own use ----

    /// Whether this is the default query, which has no terms and fits any world.
    [[nodiscard]] bool is_default() const { return !built_; }
    /// Throws if the query was built for another world.
    void require_world(const World& world, const char* operation) const;
    /// Returns a copy whose terms `changed` and `added` are judged for this system whenever none is running.
    [[nodiscard]] Query for_system(const detail::SystemName& system) const;
    /// Returns the system that `for_system` gave the query, or null.
    [[nodiscard]] const detail::SystemName* system() const;

private:
    friend class QueryBuilder;
    struct Built;

    std::shared_ptr<const Built> built_;
};

/// Gathers the terms of a query. `World::query()` makes one.
class QueryBuilder {
public:
    explicit QueryBuilder(const World& world) : world_(&world) {}

    /// A match has all the types of `with`, none of `without`, and one at least of each `any`.
    template <Component... T> QueryBuilder& with() {
        (with(id(type_of<T>())), ...);
        return *this;
    }
    template <Component... T> QueryBuilder& without() {
        (without(id(type_of<T>())), ...);
        return *this;
    }
    /// Requires at least one of these components. Each call adds a group of its own.
    template <Component... T> QueryBuilder& any() { return any({id(type_of<T>())...}); }

    /// A match has each of these components, and each was added or marked since the running system last ran. The first
    /// time that a system asks, all are new to it, and it is never told of its own marks. Outside a system, using the
    /// query throws.
    template <Component... T> QueryBuilder& changed() {
        (changed(id(type_of<T>())), ...);
        return *this;
    }
    /// Works as `changed` does, but counts only additions, the system's own included.
    template <Component... T> QueryBuilder& added() {
        (added(id(type_of<T>())), ...);
        return *this;
    }

    /// These add the same terms by TypeId. They throw for a type that is no component.
    QueryBuilder& with(TypeId type);
    QueryBuilder& without(TypeId type);
    QueryBuilder& any(std::vector<TypeId> types);
    QueryBuilder& changed(TypeId type);
    QueryBuilder& added(TypeId type);

    /// Lets prefabs match too. Naming `Prefab` in `with` or `any` does the same.
    QueryBuilder& include_prefabs();

    /// Returns the query so far. The builder can be used again.
    [[nodiscard]] Query build() const;

private:
    [[nodiscard]] TypeId id(const Type& type) const;
    void add(std::vector<TypeId>& types, TypeId type) const;

    const World* world_;
    QueryTerms terms_;
};

/// The query as query text: `Position, !Frozen, (Red | Black)`. The terms that only a system can ask are
/// written `changed(Health)` and `added(Health)`.
std::string to_string(const Query& query, const Schema& schema);

} // namespace oecs
