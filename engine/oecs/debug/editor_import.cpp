// An import of tables as one step of edits.

#include <oecs/debug/editor.hpp>

#include <oecs/control/edit_rows.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/detail/edit_history.hpp>
#include <oecs/schema/convert.hpp>
#include <oecs/schema/link_list.hpp>
#include <oecs/schema/value_copy.hpp>
#include <oecs/schema/value_text.hpp>
#include <oecs/tables/import.hpp>

#include <fmt/core.h>

namespace oecs {

namespace {

using detail::Edits;
using Action = detail::Edit::Action;

class EditWriter final : public ImportWriter {
public:
    explicit EditWriter(const World& world) : world_(world) {}

    void use(const Type& type) override {
        const TypeId id = world_.schema().find(type.name());
        ids_[&type] = id;
        if (id && !same_layout(world_.schema().type(id), type)) {
            edits_.push_back({.action = Action::Retype, .after = Value{type}});
        } else if (!id) {
            packer_.add_type(type);
            if (!type.is_compiled()) {
                new_types.insert(type.name());
            }
        }
    }

    Entity create() override {
        const Entity entity = detail::placeholder(created_++);
        packer_.add(Action::Create, entity, {}, {}, {});
        return entity;
    }

    void set(Entity entity, ValueRef value) override {
        const TypeId id = id_of(value.type());
        const ValueView current = id ? world_.try_read(entity, id) : ValueView{};
        if (!current) {
            packer_.add(Action::Put, entity, id, {}, value);
            return;
        }
        if (value.type().role() == Role::Relationship) {
            detail::set_source(value, entity);
        }
        // As a change, so that fields which no column fills keep what the game writes to them before an undo.
        Value before = same_layout(current.type(), value.type()) ? detail::detached_copy(current) : Value{};
        if (!before) {
            before = Value{value.type()};
            converter_.convert(before.ref(), current);
        }
        packer_.add(Action::Change, entity, id, before, value);
    }

    void remove(Entity entity, const Type& type) override { packer_.add(Action::Remove, entity, id_of(type), {}, {}); }

    Edits finish() {
        packer_.finish(edits_);
        return std::move(edits_);
    }

    std::set<std::string> new_types;

private:
    TypeId id_of(const Type& type) const {
        const auto known = ids_.find(&type);
        return known != ids_.end() ? known->second : world_.schema().find(type.name());
    }

    const World& world_;
    std::map<const Type*, TypeId> ids_;
    std::size_t created_ = 0;
    Edits edits_;
    detail::EditPacker packer_;
    detail::Converter converter_;
};

/// `import units (30 added, 2 updated)`.
std::string text_of(const std::vector<ImportedTable>& tables) {
    constexpr std::size_t longest_name = 60;
    std::size_t created = 0;
    std::size_t updated = 0;
    for (const ImportedTable& table : tables) {
        created += table.created;
        updated += table.updated;
    }
    return "import " +
           (tables.size() == 1 ? quote_name(detail::shorten(tables[0].name, longest_name))
                               : std::to_string(tables.size()) + " tables") +
           (updated > 0 ? fmt::format(" ({} added, {} updated)", created, updated)
                        : fmt::format(" ({} added)", created));
}

} // namespace

std::vector<ImportedTable> Editor::import_tables(TableImport& import, const Progress& progress) {
    EditWriter writer{target_.world()};
    std::vector<ImportedTable> tables = import.apply(target_.world(), writer, progress);
    const Edits edits = writer.finish();
    history_.imported_types.merge(writer.new_types);
    if (edits.empty()) {
        return tables;
    }
    const detail::EntityMap created = history_.perform(text_of(tables), edits);
    for (ImportedTable& table : tables) {
        for (Entity& entity : table.entities) {
            const auto made = created.find(entity);
            entity = made != created.end() ? made->second : entity;
        }
    }
    return tables;
}

} // namespace oecs
