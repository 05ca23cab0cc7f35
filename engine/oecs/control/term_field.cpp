#include <oecs/control/term_field.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/control/term.hpp>
#include <oecs/core/state/reverse_index.hpp>
#include <oecs/schema/kinds.hpp>

namespace oecs::detail {

namespace {

bool any_entity_in(ValueView value, const std::function<bool(Entity)>& test) {
    if (value.kind() == Kind::Entity) {
        return test(value.as_entity());
    }
    for (std::size_t index = 0; index < value.size(); ++index) {
        if (any_entity_in(value.element(index), test)) {
            return true;
        }
    }
    return false;
}

FieldPath read_term_path(Scanner& in, const Type& root, const EntityResolver& resolve) {
    const Scanner before = in;
    try {
        return FieldPath::read(in, root, false, resolve);
    } catch (const TextError& error) {
        // A dot is the first thing that a programmer tries after an entity.
        Scanner passed = before;
        passed.move_to(std::max(error.offset(), before.position()));
        const std::string_view steps = passed.since(before.position());
        if (steps.ends_with('.')) {
            Scanner again{steps.substr(0, steps.size() - 1)};
            if (held_type(FieldPath::read(again, root, false, resolve).type()).kind() == Kind::Entity) {
                passed.fail(error.offset() - 1, "an entity is followed with ->, not with a dot");
            }
        }
        throw;
    }
}

} // namespace

const Type& held_type(const Type& type) {
    return is_wrapper(type.kind()) ? type.element() : type;
}

ValueView held_value(ValueView value) {
    if (!is_wrapper(value.kind())) {
        return value;
    }
    return value.size() == 0 ? ValueView{} : value.element(0);
}

void insert_all(IdSet& set, const IdSet& ids) {
    ids.for_each_word([&](std::uint32_t word, std::uint64_t bits) { set.insert_word(word, bits); });
}

TermField TermField::read(Scanner& in, const Schema& schema, const EntityResolver& resolve) {
    const bool is_size = in.accept("size(");
    const std::size_t from = in.start();
    const TypeId id = read_type(in, schema);
    const Type& type = schema.type(id);
    // A path into a `many` relationship is of any one link, unless it begins with the list itself.
    Scanner ahead = in;
    const bool is_of_link =
        type.many() && ahead.touches('.') && ahead.accept(".") && ahead.name("the name of a field") != "links";
    TermField field{id, read_term_path(in, is_of_link ? type.link_type() : type, resolve)};
    if (field.path.empty() && type.role() == Role::Relationship && !is_size && Scanner{in}.accept("->")) {
        field.path = FieldPath{type.link_type(), "target"};
    }
    if (!is_size) {
        return field;
    }
    if (field.path.empty() && type.many()) {
        field.path = FieldPath{type, "links"};
    }
    const Type& held = held_type(field.path.type());
    if (!is_sequence(held.kind()) && held.kind() != Kind::Map && !is_text(held.kind())) {
        in.fail(from, "size(…) counts a list, a map, text or the links of a relationship with many targets, and this "
                      "is of type " +
                          std::string{held.short_name()});
    }
    in.expect(")");
    field.is_size = true;
    return field;
}

void TermField::require_entities(const Scanner& in, std::size_t from, const Schema& schema) const {
    const Type* held = &value_type();
    // A run-time list may hold lists of its own type.
    for (std::size_t depth = 0; depth < max_nesting && (is_sequence(held->kind()) || is_wrapper(held->kind()));
         ++depth) {
        held = &held->element();
    }
    if (held->kind() != Kind::Entity) {
        in.fail(from, path.empty()
                          ? std::string{path.root().short_name()} + " is not a relationship, so it has no target"
                          : text(schema) + " holds no entity, so -> cannot follow it");
    }
}

const Pool& TermField::pool(const WorldTables& tables) const {
    const Pool& pool = tables.pool(type);
    const Type& now = path.root().is_component() ? pool.type() : pool.type().link_type();
    if (&now != &path.root() && !same_layout(now, path.root())) {
        throw Error{pool.type().name() + " has changed its fields since the query was read"};
    }
    return pool;
}

std::string TermField::text(const Schema& schema) const {
    const std::string part = path.text_after(schema.display_name(type));
    return is_size ? "size(" + part + ')' : part;
}

std::optional<std::uint64_t> TermField::size_of(ValueView part) {
    part = held_value(part);
    if (!part) {
        return std::nullopt;
    }
    return is_text(part.kind()) ? part.as_text().size() : part.size();
}

bool TermField::any_target(const WorldTables& tables, const Pool& pool, std::uint32_t id,
                           const std::function<bool(Entity)>& test) const {
    return any_value(pool, id, [&](ValueView value) {
        return any_entity_in(value, [&](Entity target) { return tables.entities.is_alive(target) && test(target); });
    });
}

void TermField::add_sources(const WorldTables& tables, const IdSet& targets, IdSet& sources) const {
    // Past this, looking the sources up would cost more than judging them all, which can be done in slices.
    constexpr std::size_t most_looked_up = 1024;
    if (targets.empty()) {
        return;
    }
    const Pool& rows = tables.pool(type);
    if (rows.links() == nullptr || path.text() != "target" || targets.count() > most_looked_up) {
        insert_all(sources, rows.ids());
        return;
    }
    std::vector<Entity> linked;
    targets.for_each([&](std::uint32_t target) { rows.links()->collect(target, tables.entities, linked); });
    for (const Entity source : linked) {
        sources.insert(source.id());
    }
}

std::vector<std::uint32_t> OtherField::owners(const WorldTables& tables, std::uint32_t id) const {
    if (start && !tables.entities.is_alive(*start)) {
        return {};
    }
    std::vector<std::uint32_t> reached{start ? start->id() : id};
    for (const TermField& hop : hops) {
        const Pool& pool = hop.pool(tables);
        for (const std::uint32_t from : std::exchange(reached, {})) {
            hop.any_target(tables, pool, from, [&](Entity target) {
                reached.push_back(target.id());
                return false;
            });
        }
        // Ways that meet go on as one, or their number could double with every hop.
        std::ranges::sort(reached);
        reached.erase(std::ranges::unique(reached).begin(), reached.end());
    }
    return reached;
}

std::string OtherField::text(const Schema& schema) const {
    std::string way = start ? owner_text(*start) + " -> " : "";
    for (const TermField& hop : hops) {
        way += hop.text(schema) + " -> ";
    }
    return way + field.text(schema);
}

} // namespace oecs::detail
