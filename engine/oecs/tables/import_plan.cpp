// What the options of an import mean for its tables.

#include <oecs/tables/detail/staging.hpp>

#include <oecs/schema/suggestion.hpp>
#include <oecs/schema/text_scanner.hpp>
#include <oecs/schema/type_builder.hpp>
#include <oecs/tables/detail/cell_text.hpp>
#include <oecs/tables/detail/cell_value.hpp>

#include <algorithm>

namespace oecs::detail {

namespace {

/// A table and one of its columns.
using ColumnIndex = std::pair<std::size_t, std::size_t>;

template <class Items> std::string nearest_of(std::string_view name, const Items& items) {
    std::vector<std::string_view> known;
    std::string listed;
    for (const auto& item : items) {
        known.emplace_back(item.name);
        listed += (listed.empty() ? "; there are " : ", ") + item.name;
    }
    const std::string nearest = did_you_mean(name, known);
    return nearest.empty() ? shorten(listed, 160) : nearest;
}

ColumnIndex find_place(const std::vector<Table>& tables, const ColumnName& name, const std::string& option) {
    const std::optional<std::size_t> table = find_named(tables, name.table);
    if (!table) {
        throw TableError{TableFault{.cause = option + ": there is no table " + shown_cell(name.table) +
                                             nearest_of(name.table, tables)}};
    }
    const std::optional<std::size_t> column = tables[*table].find_column(name.column);
    if (!column) {
        throw TableError{tables[*table].fault(option + ": there is no column " + shown_cell(name.column) +
                                              nearest_of(name.column, tables[*table].columns))};
    }
    return {*table, *column};
}

void refuse_faulty(const std::vector<Table>& tables) {
    TableFaults faults;
    std::map<std::string_view, const Table*> names;
    std::size_t rows = 0;
    for (const Table& table : tables) {
        faults.add(table.faults);
        if (const auto [first, is_new] = names.try_emplace(table.name, &table); !is_new) {
            faults.add(table.fault("there is a table called " + shown_cell(table.name) + " in " + first->second->file +
                                   " too; import them one after the other, or rename one"));
        }
        if (rows += table.row_count(); rows >= Entity::max_id) {
            faults.add(table.fault("its rows pass the limit of 16,777,214 entities"));
        }
    }
    faults.throw_if_any();
}

class LinkPlanner {
public:
    LinkPlanner(Staging& staging, const Schema& schema) : staging_(staging), schema_(schema) {}

    void add_link(ColumnIndex from, const std::optional<ColumnIndex>& to, const ColumnName& target) {
        StagedTable& staged = staging_.tables[from.first];
        StagedLink link{.column = from.second, .to = to};
        if (std::ranges::find(staged.links, from.second, &StagedLink::column) != staged.links.end()) {
            throw TableError{staged.table.fault("--link: the column has a link already", from.second)};
        }
        const auto& own = staged.binding.columns[from.second];
        if (own && unwrapped(*own->slot.type).kind() == Kind::Entity) {
            link.field = *own;
        } else {
            const TypeRef type = relationship_for(staged.table, from.second);
            if (type->many()) {
                throw TableError{staged.table.fault("--link: " + type->name() +
                                                        " has many targets; give them as a list in the column " +
                                                        std::string{type->short_name()} + ".links",
                                                    from.second)};
            }
            link.field = {staged.binding.part_for(*type, schema_), Slot::of_field(*type, 1)};
        }
        to ? aim_at_table(link) : aim_at_world(link, target);
        link.may_leave = link.key.fields.empty() || static_cast<bool>(schema_.find(link.key.fields[0].component));
        staged.links.push_back(std::move(link));
    }

    /// Two tables may fill one component only if they agree on its layout.
    void refuse_clashes() const {
        std::map<std::string_view, const Type*> types;
        for (const StagedTable& staged : staging_.tables) {
            for (const TableBinding::Part& part : staged.binding.parts) {
                const bool taken =
                    part.before && (part.before->is_compiled() || part.before->role() != part.type->role());
                if (!same_layout(*types.try_emplace(part.type->name(), part.type.get()).first->second, *part.type) ||
                    (taken && part.before != part.type)) {
                    throw TableError{staged.table.fault("the name " + shown_cell(part.type->name()) +
                                                        " is taken by another type; rename the file")};
                }
            }
        }
    }

private:
    TypeRef relationship_for(const Table& table, std::size_t column) {
        std::string name = table.columns[column].name;
        // A column is often called as the table that it leads to, and the two types cannot share that name.
        const TypeId exact = schema_.find(name);
        const auto is_called_so = [&](const StagedTable& other) { return other.table.name == name; };
        if (exact ? schema_.type(exact).role() != Role::Relationship
                  : std::ranges::any_of(staging_.tables, is_called_so)) {
            name = table.name + "::" + name;
        }
        const Type* known = nullptr;
        for (const TypeId id : schema_.ids()) {
            const Type& type = schema_.type(id);
            const bool loosely =
                known == nullptr && loose_name(type.short_name()) == loose_name(table.columns[column].name);
            known = type.role() == Role::Relationship && (type.name() == name || loosely) ? &type : known;
        }
        return known != nullptr ? known->share() : TypeBuilder::relationship(name).build();
    }

    void aim_at_table(StagedLink& link) const {
        const StagedTable& target = staging_.tables[link.to->first];
        const auto& holder = target.binding.columns[link.to->second];
        link.key = target.key_fields({link.to->second});
        link.key_type = holder ? unwrapped(*holder->slot.type).share() : type_of<Entity>().share();
    }

    void aim_at_world(StagedLink& link, const ColumnName& target) const {
        const Type& type = *find_component(schema_, target.table);
        const std::optional<Slot> slot = Slot::find(type, target.column);
        if (!slot) {
            throw TableError{TableFault{.cause = "--link: " + type.name() + " has no field " +
                                                 shown_cell(target.column) +
                                                 nearest_of(target.column, unwrapped(type).fields())}};
        }
        link.key = {{{type.name(), target.column}}, target.table + '.' + target.column};
        link.key_type = unwrapped(*slot->type).share();
    }

    Staging& staging_;
    const Schema& schema_;
};

} // namespace

KeyFields StagedTable::key_fields(const std::vector<std::size_t>& columns) const {
    KeyFields key;
    for (const std::size_t column : columns) {
        if (const auto& to = binding.columns[column]) {
            key.fields.push_back(
                {binding.parts[to->part].type->name(), to->slot.text.substr(to->slot.text.empty() ? 0 : 1)});
        }
        key.text += (key.text.empty() ? "" : " and ") + table.name + '.' + table.columns[column].name;
    }
    return key;
}

Staging plan_import(std::vector<Table> tables, const Schema& schema, const ImportOptions& options) {
    refuse_faulty(tables);
    std::vector<std::vector<std::size_t>> keys(tables.size());
    for (const ColumnName& key : options.keys) {
        const auto [table, column] = find_place(tables, key, "--key");
        keys[table].push_back(column);
    }
    std::vector<std::vector<std::size_t>> spared = keys;
    std::vector<std::pair<ColumnIndex, std::optional<ColumnIndex>>> links;
    for (const TableLink& link : options.links) {
        auto& [from, to] = links.emplace_back(find_place(tables, link.from, "--link"), std::nullopt);
        spared[from.first].push_back(from.second);
        if (find_named(tables, link.to.table) || find_component(schema, link.to.table) == nullptr) {
            to = find_place(tables, link.to, "--link");
            spared[to->first].push_back(to->second);
        }
    }

    Staging staging{.prefab = options.prefab};
    TableFaults faults;
    for (std::size_t i = 0; i < tables.size(); ++i) {
        StagedTable& staged =
            staging.tables.emplace_back(StagedTable{.table = std::move(tables[i]), .key_columns = keys[i]});
        staged.summary = staged.table.summary();
        try {
            staged.binding = bind_columns(staged.table, schema, spared[i]);
        } catch (const TableError& error) {
            faults.add(error.faults());
        }
    }
    faults.throw_if_any();

    LinkPlanner planner{staging, schema};
    for (std::size_t i = 0; i < links.size(); ++i) {
        planner.add_link(links[i].first, links[i].second, options.links[i].to);
    }
    planner.refuse_clashes();
    return staging;
}

} // namespace oecs::detail
