#pragma once

#include <oecs/core/internal/world_tables.hpp>
#include <oecs/schema/field_path.hpp>
#include <oecs/schema/link_list.hpp>

#include <algorithm>

namespace oecs::detail {

/// A part of a component that query text names, such as `Bag.items[0].count` or `size(Bag.items)`.
struct TermField {
    TypeId type;
    /// If the component is a `many` relationship, the path may start from any one of its links.
    FieldPath path;
    /// Whether the term means the number of elements or bytes in that part.
    bool is_size = false;

    /// Reads a component's name and the path after it, or both in `size(…)`.
    static TermField read(Scanner& in, const Schema& schema, const EntityResolver& resolve);

    /// Returns the type of the values that `any_value` gives.
    [[nodiscard]] const Type& value_type() const { return is_size ? type_of(Kind::UInt64) : path.type(); }
    /// Refuses the field, which was read at `from`, unless `->` can follow it: it must hold an entity, or an optional
    /// or a list of them.
    void require_entities(const Scanner& in, std::size_t from, const Schema& schema) const;
    [[nodiscard]] bool is_of_each_link(const Pool& pool) const {
        return !path.root().is_component() && pool.type().many();
    }
    /// Returns the component's pool. Throws if the component's fields are no longer those that the path was read for.
    [[nodiscard]] const Pool& pool(const WorldTables& tables) const;
    [[nodiscard]] std::string text(const Schema& schema) const;

    /// Calls `test` with each place where the path starts in an entity's row, until it returns true.
    template <class Test> bool any_root(const Pool& pool, std::uint32_t id, Test test) const {
        if (!is_of_each_link(pool)) {
            return test(pool.row(id));
        }
        const LinkList links{ValueView{pool.type(), pool.row(id)}};
        for (std::size_t index = 0; index < links.size(); ++index) {
            if (test(links[index].data())) {
                return true;
            }
        }
        return false;
    }

    /// Returns what `test` says of the value below one such place, or false if there is no such part.
    template <class Test> bool test_value(const void* root, Test test) const {
        const ValueView part = path.find({path.root(), root});
        if (!part || !is_size) {
            return part && test(part);
        }
        const std::optional<std::uint64_t> size = size_of(part);
        return size && test(ValueView::of(*size));
    }

    /// Calls `test` with each value that a living entity has for the field, until it returns true.
    template <class Test> bool any_value(const Pool& pool, std::uint32_t id, Test test) const {
        return pool.contains(id) && any_root(pool, id, [&](const void* root) { return test_value(root, test); });
    }

    /// Calls `test` with each living entity that the field of this one leads to, until it returns true.
    bool any_target(const WorldTables& tables, const Pool& pool, std::uint32_t id,
                    const std::function<bool(Entity)>& test) const;
    /// Adds to `sources` at least the ids whose field leads to one of `targets`.
    void add_sources(const WorldTables& tables, const IdSet& targets, IdSet& sources) const;

private:
    /// An empty optional has no size.
    static std::optional<std::uint64_t> size_of(ValueView part);
};

/// The right side of a comparison, if that is a field: `Health.most`, `Grudge.against -> Health.value` or
/// `singleton -> Rules.limit`.
struct OtherField {
    /// The entity that the way starts from, if that is not the one being judged.
    std::optional<Entity> start;
    /// The links and entity fields that lead to the owner of `field`.
    std::vector<TermField> hops;
    TermField field;

    [[nodiscard]] bool is_own() const { return !start && hops.empty(); }
    /// Returns the ids that the way leads to from a living entity's, in ascending order.
    [[nodiscard]] std::vector<std::uint32_t> owners(const WorldTables& tables, std::uint32_t id) const;
    [[nodiscard]] std::string text(const Schema& schema) const;
};

/// Returns the type that an optional or a managed pointer holds, or else the type itself.
const Type& held_type(const Type& type);
/// Returns what an optional or a managed pointer holds, which may be no value, or else the value itself.
ValueView held_value(ValueView value);

/// Adds all of `ids` to `set`.
void insert_all(IdSet& set, const IdSet& ids);

} // namespace oecs::detail
