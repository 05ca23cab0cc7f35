// The checks of an import that need the world.

#include <oecs/tables/detail/staging.hpp>

#include <oecs/core/world.hpp>
#include <oecs/schema/link_list.hpp>
#include <oecs/schema/value_copy.hpp>
#include <oecs/tables/detail/cell_text.hpp>

#include <algorithm>
#include <unordered_set>

namespace oecs::detail {

namespace {

/// The entities of a world by key. Clones keep their prefab's key, so a prefab comes before them.
class WorldKeys {
public:
    struct Holder {
        Entity entity{};
        /// Another that has as good a claim.
        Entity rival{};
        bool prefab = false;
    };

    WorldKeys(const World& world, const KeyFields& key, bool prefabs_only) {
        std::vector<std::pair<TypeId, Slot>> fields;
        for (const KeyFields::Field& field : key.fields) {
            const TypeId type = world.schema().find(field.component);
            const auto slot = type ? Slot::find(world.schema().type(type), field.path) : std::nullopt;
            if (!slot) {
                return;
            }
            fields.emplace_back(type, *slot);
        }
        QueryBuilder query = world.query();
        for (const auto& field : fields) {
            query.with(field.first);
        }
        for (const Entity entity : world.entities(query.include_prefabs().build())) {
            std::string text;
            const bool whole = std::ranges::all_of(fields, [&](const auto& field) {
                return append_key(text, field.second.in(world.read(entity, field.first)));
            });
            const bool prefab = world.has<Prefab>(entity);
            if (fields.empty()) {
                append_key(text, ValueView::of(entity));
            }
            if (whole && (prefab || !prefabs_only)) {
                Holder& holder = holders_[text];
                holder = !holder.entity || (prefab && !holder.prefab) ? Holder{entity, {}, prefab} : holder;
                holder.rival = holder.entity != entity && prefab == holder.prefab ? entity : holder.rival;
            }
        }
    }

    [[nodiscard]] Holder find(const std::string& key) const {
        const auto found = holders_.find(key);
        return found != holders_.end() ? found->second : Holder{};
    }

private:
    std::unordered_map<std::string, Holder> holders_;
};

class Resolver {
public:
    Resolver(const Staging& staging, const World& world) : staging_(staging), world_(world) {
        for (const StagedTable& staged : staging.tables) {
            handles_.insert(staged.handles.begin(), staged.handles.end());
        }
    }

    std::vector<ResolvedRows> resolve() {
        std::vector<ResolvedRows> resolved;
        std::size_t alive = world_.size();
        for (const StagedTable& staged : staging_.tables) {
            check_types(staged);
            ResolvedRows& rows = resolved.emplace_back(find_rows(staged));
            for (const StagedLink& link : staged.links) {
                rows.outside.push_back(find_targets(staged, link));
            }
            for (std::size_t part = 0; part < staged.values.size(); ++part) {
                if (staged.binding.parts[part].type->role() == Role::Relationship) {
                    check_targets(staged, part, rows);
                }
                find_strangers(staged, part, rows);
            }
            alive += rows.strangers.size();
            if (alive += static_cast<std::size_t>(std::ranges::count(rows.entities, Entity{}));
                alive >= Entity::max_id) {
                faults_.add(staged.table.fault("with its rows the world would pass the limit of 16,777,214 entities"));
            }
        }
        faults_.throw_if_any();
        return resolved;
    }

private:
    void check_types(const StagedTable& staged) const {
        for (const TableBinding::Part& part : staged.binding.parts) {
            const TypeId id = world_.schema().find(part.type->name());
            const Type* now = id ? &world_.schema().type(id) : nullptr;
            if (now != nullptr && !same_layout(*now, *part.type) && !(part.before && same_layout(*now, *part.before))) {
                throw TableError{
                    staged.table.fault("the world's " + part.type->name() +
                                       " is not the one that the table was converted for; import it again")};
            }
        }
    }

    Entity only(const WorldKeys::Holder& holder, const std::string& key, const StagedTable& staged, std::size_t column,
                std::size_t row) {
        if (holder.rival) {
            faults_.add(staged.fault("the key " + shown_key(key) + " is a duplicate in the world: " +
                                         to_string(holder.entity) + " and " + to_string(holder.rival) + " have it",
                                     column, row));
        }
        return holder.entity;
    }

    ResolvedRows find_rows(const StagedTable& staged) {
        ResolvedRows resolved{.entities = std::vector<Entity>(staged.rows)};
        if (!staged.key_columns.empty()) {
            const WorldKeys keys{world_, staged.key_fields(staged.key_columns), staging_.prefab};
            for (std::size_t row = 0; row < staged.rows; ++row) {
                const std::string key = staged.key_of(row, staged.key_columns);
                resolved.entities[row] = only(keys.find(key), key, staged, staged.key_columns[0], row);
            }
        }
        return resolved;
    }

    std::vector<Entity> find_targets(const StagedTable& staged, const StagedLink& link) {
        std::vector<Entity> targets;
        if (link.open.empty()) {
            return targets;
        }
        const WorldKeys keys{world_, link.key, false};
        for (const auto& [row, key] : link.open) {
            if (!targets.emplace_back(only(keys.find(key), key, staged, link.column, row))) {
                faults_.add(staged.fault(dangling(link, key), link.column, row));
            }
        }
        return targets;
    }

    void check_targets(const StagedTable& staged, std::size_t part, ResolvedRows& resolved) {
        const auto is_target = [&](const TableBinding::Destination& to) {
            return to.part == part && to.slot.steps == std::vector<std::size_t>{1};
        };
        const auto link = std::ranges::find_if(staged.links, is_target, &StagedLink::field);
        std::optional<std::size_t> column;
        for (std::size_t i = 0; i < staged.binding.columns.size(); ++i) {
            column = staged.binding.columns[i] && is_target(*staged.binding.columns[i]) ? i : column;
        }
        column = link != staged.links.end() ? link->column : column;
        const Type& type = *staged.binding.parts[part].type;
        const TypeId id = world_.schema().find(type.name());
        for (std::size_t row = 0; row < staged.rows; ++row) {
            const bool linked = link != staged.links.end() && link->targets[row] != StagedLink::none;
            if (const std::string fault =
                    staged.values[part].present[row] ? LinkList{staged.values[part].at(row)}.fault() : "";
                !fault.empty()) {
                faults_.add(staged.fault(std::string{type.short_name()} + ": " + fault, column, row));
            }
            if (!staged.values[part].present[row] || linked ||
                (!column && id && world_.has(resolved.entities[row], id))) {
                continue;
            }
            for (const Entity target : LinkList{staged.values[part].at(row)}.targets()) {
                if (!target) {
                    faults_.add(
                        staged.fault(std::string{type.short_name()} + " has values but no target", column, row));
                } else if (!world_.is_alive(target) && staged.handles.empty()) {
                    faults_.add(staged.fault(
                        to_string(target) + " is not in the world; import --into the one that has it", column, row));
                } else if (!world_.is_alive(target) && handles_.insert(target).second) {
                    resolved.strangers.push_back(target);
                }
            }
        }
    }

    // Left as it is, a handle from another world could come to mean one of the new rows.
    void find_strangers(const StagedTable& staged, std::size_t part, ResolvedRows& resolved) {
        const bool may_have_some = !staged.handles.empty() && staged.binding.parts[part].type->has_entities();
        for (std::size_t row = 0; row < staged.rows && may_have_some; ++row) {
            replace_entities(staged.values[part].at(row), [&](Entity handle) {
                if (handle && !resolved.entities[row] && !world_.is_alive(handle) && handles_.insert(handle).second) {
                    resolved.strangers.push_back(handle);
                }
                return handle;
            });
        }
    }

    const Staging& staging_;
    const World& world_;
    std::unordered_set<Entity> handles_;
    TableFaults faults_;
};

} // namespace

std::vector<ResolvedRows> resolve_import(const Staging& staging, const World& world) {
    return Resolver{staging, world}.resolve();
}

} // namespace oecs::detail
