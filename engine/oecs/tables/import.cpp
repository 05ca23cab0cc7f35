#include <oecs/tables/import.hpp>

#include <oecs/core/state/retype.hpp>
#include <oecs/core/state/structure.hpp>
#include <oecs/core/world.hpp>
#include <oecs/schema/value_copy.hpp>
#include <oecs/tables/detail/staging.hpp>

#include <algorithm>

namespace oecs {

namespace {

class WorldWriter final : public ImportWriter {
public:
    explicit WorldWriter(World& world) : world_(world) {}

    void use(const Type& type) override {
        const TypeId id = world_.schema().find(type.name());
        const bool widens = id && !type.is_compiled() && !same_layout(world_.schema().type(id), type);
        widens ? detail::retype(world_, type) : void(world_.register_type(type));
    }

    Entity create() override { return world_.create(); }

    void set(Entity entity, ValueRef value) override {
        detail::State& state = detail::state_of(world_);
        detail::Pool& pool = state.bind(value.type());
        if (!pool.contains(entity.id()) && pool.links() == nullptr && !state.changes.wants(pool.id()) &&
            !state.progress.unseen.tracks(pool.id())) {
            // `World::set` would copy each row's text.
            state.require_structure("import", &pool.type());
            touch_structure(state, pool, entity);
            pool.insert_moved(entity.id(), value.data());
        } else if (value.kind() == Kind::Managed && pool.contains(entity.id())) {
            // Whoever holds the object sees the change.
            world_.patch(entity, pool.id(), [&](ValueRef held) { detail::assign_fields(held, value); });
        } else {
            world_.set(entity, value);
        }
    }

    void remove(Entity entity, const Type& type) override { world_.remove(entity, world_.register_type(type)); }

private:
    World& world_;
};

// Reports to `progress` between `from` and `to`.
Progress stretch(const Progress& progress, double from, double to) {
    return [=](double done) { return !progress || progress(from + done * (to - from)); };
}

} // namespace

struct TableImport::Parts {
    detail::Staging staging;
};

TableImport::TableImport(std::vector<Table> tables, const Schema& schema, const ImportOptions& options)
    : parts_(std::make_unique<Parts>(Parts{detail::plan_import(std::move(tables), schema, options)})) {
    detail::stage_rows(parts_->staging, options.progress);
}

TableImport::TableImport(TableImport&& other) noexcept = default;
TableImport& TableImport::operator=(TableImport&& other) noexcept = default;
TableImport::~TableImport() = default;

TableImport::Parts& TableImport::parts() const {
    if (!parts_) {
        throw Error{"import: it has been applied already"};
    }
    return *parts_;
}

void TableImport::check(const World& world) const {
    static_cast<void>(detail::resolve_import(parts().staging, world));
}

std::vector<ImportedTable> TableImport::apply(World& world) {
    WorldWriter writer{world};
    return apply(world, writer);
}

std::vector<ImportedTable> TableImport::apply(const World& world, ImportWriter& writer, const Progress& progress) {
    std::vector<detail::ResolvedRows> resolved = detail::resolve_import(parts().staging, world);
    const std::unique_ptr<Parts> used = std::move(parts_);
    return detail::write_import(used->staging, std::move(resolved), world, writer, progress);
}

std::vector<std::string> column_destinations(const Table& table, const Schema& schema) {
    const detail::TableBinding binding = detail::bind_columns(table, schema, {});
    std::vector<std::string> names;
    names.reserve(binding.columns.size());
    for (const auto& to : binding.columns) {
        names.push_back(to ? std::string{binding.parts[to->part].type->short_name()} + to->slot.text : "");
    }
    return names;
}

std::vector<Table> read_all_tables(const std::vector<std::filesystem::path>& files, const TableReadOptions& options) {
    std::vector<Table> tables;
    TableFaults faults;
    TableReadOptions each = options;
    const auto count = static_cast<double>(files.size());
    for (std::size_t i = 0; i < files.size(); ++i) {
        each.progress = stretch(options.progress, static_cast<double>(i) / count, static_cast<double>(i + 1) / count);
        try {
            std::ranges::move(read_tables(files[i], each), std::back_inserter(tables));
        } catch (const TableError& error) {
            faults.add(error.faults());
        }
    }
    faults.throw_if_any();
    return tables;
}

std::vector<ImportedTable> import_tables(World& world, const std::vector<std::filesystem::path>& files,
                                         const ImportOptions& options, const TableReadOptions& read) {
    TableReadOptions reading = read;
    reading.progress = options.progress ? stretch(options.progress, 0, 0.5) : read.progress;
    ImportOptions converting = options;
    converting.progress = stretch(options.progress, 0.5, 1);
    return TableImport{read_all_tables(files, reading), world.schema(), converting}.apply(world);
}

} // namespace oecs
