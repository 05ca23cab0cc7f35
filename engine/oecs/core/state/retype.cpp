#include <oecs/core/state/retype.hpp>

#include <oecs/core/internal/at_exit.hpp>
#include <oecs/core/state/structure.hpp>
#include <oecs/schema/hidden_parts.hpp>
#include <oecs/schema/loaded_code.hpp>

namespace oecs::detail {

namespace {

constexpr std::string_view writer_prefix = "import ";

void convert_pool(WorldTables& tables, TypeId id, const Type& next) {
    Pool converted{next, id, nullptr};
    Converter converter;
    const Pool& old = tables.pool(id);
    old.ids().for_each([&](std::uint32_t row) {
        converter.convert({next, converted.insert_default(row)}, {old.type(), old.row(row)});
    });
    tables.reset_pool(id, next);
    converted.ids().for_each([&](std::uint32_t row) { tables.pool(id).insert_moved(row, converted.row(row)); });
}

} // namespace

void check_retype(const Schema& schema, const Type& next) {
    const TypeId id = schema.find(next.name());
    const auto is_own = [](const Type& type) {
        return !type.is_compiled() && type.role() == Role::Component && type.kind() == Kind::Struct;
    };
    if (!id || !is_own(schema.type(id)) || !is_own(next)) {
        // A mirror cannot tell its game's components from a table's, so an import into one can get this far.
        const bool has_field = id && !schema.type(id).fields().empty();
        throw Error{next.name() + " is not a table's own component, so an import cannot change its fields" +
                    (has_field ? "; name the columns that fill it as in " + next.name() + '.' +
                                     schema.type(id).fields().front().name
                               : "")};
    }
}

void retype(World& world, const Type& next, const std::function<void(Entity, ValueRef)>& complete) {
    State& state = state_of(world);
    require_at_rest(world, "import");
    check_retype(state.schema, next);
    if (!state.changes.pending().empty()) {
        world.post_changes();
    }
    state.changes.post_read_only("a table's columns are changing");
    if (state.listener != nullptr) {
        state.listener->restore_begins();
    }
    const TypeId id = state.schema.find(next.name());
    convert_pool(state.tables, id, next);
    if (const Pool& pool = state.tables.pool(id); complete) {
        pool.ids().for_each([&](std::uint32_t row) { complete(state.tables.entities.at(row), {next, pool.row(row)}); });
    }
    if (state.progress.previous && id.index() < state.progress.previous->pool_count()) {
        convert_pool(*state.progress.previous, id, next);
    }
    state.schema.replace(id, next, state.schema.is_stand_in(id));
    state.forget_pools();
    restamp(state);

    const Writer writer{WriterKind::Edit, std::string{writer_prefix} + next.name()};
    if (state.listener != nullptr) {
        const AtExit end{[&, outer = std::exchange(state.writer, writer)] { state.writer = outer; }};
        state.listener->restore_ends();
    }
    auto difference = std::make_unique<ChangeStore>();
    if (state.changes.wants(id)) {
        const Change change{.kind = ChangeKind::ComponentModified, .restored = true, .type = id, .writer = writer};
        state.tables.pool(id).ids().for_each_word([&](std::uint32_t word, std::uint64_t bits) {
            difference->add(change, word, bits, state.tables.entities.versions());
        });
    }
    state.changes.post_restored(std::move(difference));
}

std::string_view retyped_by(Writer writer) {
    const bool is_one = writer.kind() == WriterKind::Edit && writer.name().starts_with(writer_prefix);
    return is_one ? writer.name().substr(writer_prefix.size()) : std::string_view{};
}

Value migrated(const Type& to, ValueView from, Converter& converter) {
    if (is_interchangeable(to, from.type())) {
        return Value{ValueView{to, from.data()}};
    }
    Value value{to};
    converter.convert(value.ref(), from);
    return value;
}

Value in_current_type(const World& world, ValueView value) {
    const TypeId id = value ? world.schema().find(value.type().name()) : TypeId{};
    if (!id) {
        return Value{value};
    }
    const Type& old = value.type();
    const Type& now = world.schema().type(id);
    if (&now == &old || now.role() != old.role() || !(code_of(now) || code_of(old))) {
        return Value{value};
    }
    Converter converter;
    return migrated(now, value, converter);
}

} // namespace oecs::detail
