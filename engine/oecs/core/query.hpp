#pragma once

#include <oecs/schema/managed.hpp>
#include <oecs/schema/schema.hpp>

namespace oecs {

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
};

/// A set of terms for one world, cheap to copy. It stays good across loads. The default matches every entity that is
/// not a prefab, in any world.
class Query {
public:
    Query() = default;

    /// Returns the query's terms. Each type appears once in a list, however often it was given.
    [[nodiscard]] const QueryTerms& terms() const;

    // ---- For the engine's own use ----

    /// Throws if the query was built for another world.
    void require_world(const World& world, const char* operation) const;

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

    /// These add the same terms by TypeId. They throw for a type that is no component.
    QueryBuilder& with(TypeId type);
    QueryBuilder& without(TypeId type);
    QueryBuilder& any(std::vector<TypeId> types);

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

/// The query as query text: `Position, !Frozen, (Red | Black)`.
std::string to_string(const Query& query, const Schema& schema);

} // namespace oecs
