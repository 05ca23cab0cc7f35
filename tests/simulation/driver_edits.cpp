// Steps that edit by hand, import, undo and redo.

#include "driver.hpp"

#include <oecs/debug/world_json.hpp>
#include <oecs/tables/import.hpp>

namespace simulation {

namespace {

using Write = Stage::Write;

bool is_refused(const std::function<void()>& action) {
    try {
        action();
        return false;
    } catch (const oecs::Error&) {
        return true;
    }
}

struct TableRow {
    std::uint32_t key = 0;
    std::optional<std::uint32_t> health{};
    bool frozen = false;
    /// The place of the row that it follows.
    std::optional<std::size_t> leader{};
};

std::vector<TableRow> any_table(const Rows& rows, Random& random) {
    std::set<std::uint32_t> keys{any_number(random), any_number(random)};
    for (const auto& [entity, row] : rows) {
        row.has(Part::Stock) && keys.size() < 8 && one_in(random, 2) ? void(keys.insert(row.at(Part::Stock))) : void();
    }
    std::vector<TableRow> table;
    for (const std::uint32_t key : keys) {
        TableRow& row = table.emplace_back(TableRow{.key = key, .frozen = one_in(random, 3)});
        row.health = one_in(random, 3) ? std::nullopt : std::optional{any_number(random)};
        row.leader = one_in(random, 2) ? std::nullopt : std::optional{random.below(keys.size())};
    }
    return table;
}

std::string csv_of(const std::vector<TableRow>& table, const std::string& new_column) {
    std::string text = "id,Health.points,Frozen,Follows.target" + (new_column.empty() ? "" : ',' + new_column) + '\n';
    for (const TableRow& row : table) {
        text += std::to_string(row.key) + ',' + (row.health ? std::to_string(*row.health) : "") + ',' +
                (row.frozen ? "true," : ",") + (row.leader ? std::to_string(table[*row.leader].key) : "") +
                (new_column.empty() ? "\n" : ",7\n");
    }
    return text;
}

/// The entities with the best claim to a key: its prefabs or, if it has none, the others.
std::vector<Entity> holders(const Rows& rows, std::uint32_t key) {
    std::vector<Entity> found[2];
    for (const auto& [entity, row] : rows) {
        if (entity != Entity::singleton && row.has(Part::Stock) && row.at(Part::Stock) == key) {
            found[row.has(Part::Prefab) ? 0 : 1].push_back(entity);
        }
    }
    return found[found[0].empty() ? 1 : 0];
}

void import_into(Twin& twin, const std::vector<TableRow>& table, bool widens) {
    std::vector<Entity> entities;
    for (const TableRow& row : table) {
        const std::vector<Entity> found = holders(twin.state().rows, row.key);
        entities.push_back(found.empty() ? twin.create() : found.front());
    }
    for (std::size_t i = 0; i < table.size(); ++i) {
        const auto put = [&](Part part, std::optional<std::uint32_t> value) {
            if (!value) {
                twin.remove(entities[i], part);
            } else if (!twin.has(entities[i], part) || twin.state().rows.at(entities[i]).at(part) != *value) {
                twin.write(Write::Set, entities[i], part, *value);
            }
        };
        put(Part::Stock, table[i].key);
        widens ? twin.mark(entities[i], Part::Stock) : void();
        put(Part::Health, table[i].health);
        put(Part::Frozen, table[i].frozen ? std::optional{0U} : std::nullopt);
        put(Part::Follows, table[i].leader ? std::optional{entities[*table[i].leader].bits()} : std::nullopt);
    }
}

} // namespace

std::vector<Entity> Driver::any_entities() {
    std::vector<Entity> entities;
    for (std::uint64_t left = 1 + random_.below(3); left > 0; --left) {
        const Entity entity = any_entity(twin_, random_);
        std::ranges::count(entities, entity) == 0 ? entities.push_back(entity) : void();
    }
    return entities;
}

void Driver::edit(bool may_create, bool may_destroy) {
    real_.count("edit");
    oecs::Editor& editor = session_->edit();
    const Rows& rows = twin_.state().rows;
    std::vector<Entity> entities = any_entities();
    const Part part = any_part(random_);
    const std::uint32_t value = any_value(twin_, random_, part);
    const oecs::TypeId type = real_.id(part);
    const auto fill = [&](oecs::ValueRef component) { encode(part, component, value); };
    const auto has = [&](Entity entity) { return twin_.has(entity, part); };
    const auto put = [&](Entity entity) {
        const bool is_so =
            has(entity) && (part == Part::QueuesAt ? std::ranges::binary_search(rows.at(entity).stops, entity_of(value))
                                                   : rows.at(entity).at(part) == value);
        is_so ? void() : twin_.write(Write::Set, entity, part, value);
    };
    const auto for_each = [&](const std::function<void(Entity)>& action) { std::ranges::for_each(entities, action); };
    const auto are_alive = [&] { return std::ranges::all_of(entities, [&](Entity e) { return rows.contains(e); }); };
    const bool are_ordinary = are_alive() && std::ranges::count(entities, Entity::singleton) == 0;
    const auto perform = [&](bool allowed, const std::function<void()>& real, const std::function<void()>& twin) {
        allowed ? real() : expect(is_refused(real), "an edit was not refused");
        const std::size_t changes = twin_.changes();
        allowed ? twin() : void();
        twin_.changes() != changes ? twin_.post() : void();
    };

    const std::uint64_t choice = random_.below(10);
    if (choice == 0 && may_create) {
        perform(
            true, [&] { editor.create(); }, [&] { twin_.create(); });
    } else if (choice == 1 && may_create) {
        perform(
            are_ordinary, [&] { editor.duplicate(entities); }, [&] { twin_.copy(entities, 0); });
    } else if (choice == 2 && may_create && are_ordinary) {
        std::ranges::sort(entities);
        // No entity has the version 0, so text that names such a handle is refused.
        const auto holds_forgery = [&](Entity entity) {
            const std::uint32_t aim = rows.at(entity).at(Part::Aim);
            return twin_.has(entity, Part::Aim) && aim != 0 && entity_of(aim).version() == 0;
        };
        perform(
            std::ranges::none_of(entities, holds_forgery),
            [&] { editor.paste(oecs::entities_json(real_.world, entities)); }, [&] { twin_.copy(entities, 0); });
    } else if (choice <= 4 && may_destroy) {
        perform(
            are_ordinary, [&] { editor.destroy(entities); },
            [&] { for_each([&](Entity entity) { rows.contains(entity) ? twin_.destroy(entity) : void(); }); });
    } else if (choice == 5) {
        perform(
            are_alive(), [&] { editor.remove(entities, type); },
            [&] { for_each([&](Entity entity) { twin_.remove(entity, part); }); });
    } else if (is_link(part) || part == Part::QueuesAt) {
        perform(
            are_alive() && rows.contains(entity_of(value)), [&] { editor.link(entities, type, entity_of(value)); },
            [&] { for_each(put); });
    } else if (std::ranges::any_of(entities, has)) {
        one_in(random_, 8) ? void() : void(std::erase_if(entities, std::not_fn(has)));
        perform(
            std::ranges::all_of(entities, has), [&] { editor.change(entities, type, "", fill); },
            [&] { for_each(put); });
    } else {
        perform(
            are_alive(), [&] { editor.add(entities, type, fill); }, [&] { for_each(put); });
    }
}

void Driver::edit_queue_or_systems() {
    real_.count("send");
    const std::uint32_t seed = any_number(random_);
    const std::uint64_t serial = session_->send(command_of(seed));
    if (one_in(random_, 3)) {
        session_->edit().remove_command(serial);
        twin_.post();
    } else {
        twin_.enqueue(seed);
    }
    const std::size_t system = random_.below(system_count);
    const bool on = !one_in(random_, 8);
    const bool differs = twin_.state().enabled[system] != on;
    expect(session_->edit().set_system_enabled(system_names[system], on) == differs, "whether a system was switched");
    differs ? twin_.enable(system, on) : void();
    differs ? twin_.post() : void();
}

// The subscribers must be hushed.
void Driver::import_table() {
    real_.count("import");
    const Rows& rows = twin_.state().rows;
    const std::vector<TableRow> table = any_table(rows, random_);
    const std::size_t fields = real_.stock_fields();
    const bool widens = fields < 4 && one_in(random_, 8);
    const std::string text = csv_of(table, widens ? "extra" + std::string(fields, 's') : "");
    oecs::TableImport prepared{oecs::read_tables_from_bytes(text, "stock.csv"),
                               real_.world.schema(),
                               {.keys = {{"stock", "id"}}, .links = {{{"stock", "Follows.target"}, {"stock", "id"}}}}};
    std::size_t most_holders = 0;
    for (const TableRow& row : table) {
        most_holders = std::max(most_holders, holders(rows, row.key).size());
    }
    const bool refused = is_refused(
        [&] { session_ != nullptr ? session_->edit().import_tables(prepared) : prepared.apply(real_.world); });
    expect(refused == (most_holders > 1), refused ? "an import was refused" : "an import took a key that two have");
    expect(real_.stock_fields() == fields + (widens && !refused ? 1 : 0), "the fields of an imported table");
    refused ? real_.count("import refused") : import_into(twin_, table, widens);
    most_holders == 1 ? real_.count("import updates") : void();
    widens && !refused ? real_.count("import widens") : void();
}

void Driver::adopt_unseen() {
    for (const auto& [asked, least] : twin_.state().unseen) {
        std::set<Entity> unseen = real_.unseen(asked);
        expect(std::ranges::includes(unseen, least), "a system is not told of what an undo changed");
        twin_.adopt(asked, std::move(unseen));
    }
}

// What comes back has its old handle or, if its id was used again, a new one to which every reference is turned.
void Driver::return_to(std::vector<Rows>& states, std::size_t index) {
    std::map<Entity, Entity> names;
    for (const auto& [entity, row] : states[index]) {
        if (twin_.revive(entity)) {
            real_.count("undo revives");
        } else if (!twin_.state().rows.contains(entity)) {
            names[entity];
        }
    }
    for (auto& [entity, name] : names) {
        name = twin_.create();
    }
    for (Rows& state : states) {
        for (const auto& [entity, row] : std::exchange(state, {})) {
            state.emplace(names.contains(entity) ? names.at(entity) : entity, renamed(row, names));
        }
    }
    twin_.replace_rows(states[index]);
    adopt_unseen();
    expect_same(real_.picture(), twin_.state());
}

void Driver::undo_and_redo() {
    quietly([&] {
        oecs::Editor& editor = session_->edit();
        std::vector<Rows> states{twin_.state().rows};
        for (std::uint64_t left = 1 + random_.below(4); left > 0; --left) {
            const std::uint64_t revision = session_->revision();
            if (const std::uint64_t choice = random_.below(6); choice == 0) {
                import_table();
            } else if (choice <= 2) {
                real_.count("grouped edits");
                editor.begin_group();
                // An entity that came and went within the group would use up a version unseen.
                for (int i = 0; i < 5; ++i) {
                    edit(i >= 3, i < 3);
                }
                editor.end_group();
            } else {
                edit(true, true);
            }
            session_->revision() != revision ? states.push_back(twin_.state().rows) : void();
        }
        std::size_t index = states.size() - 1;
        for (std::size_t left = index * 3; left > 0; --left) {
            if (index + 1 == states.size() || (index > 0 && !one_in(random_, 3))) {
                real_.count("undo");
                editor.undo();
                return_to(states, --index);
            } else {
                real_.count("redo");
                editor.redo();
                return_to(states, ++index);
            }
        }
    });
}

void Driver::undo_late() {
    const auto move_on = [](Stage& stage, Random& random) {
        for (std::uint64_t left = random.below(16); left > 0; --left) {
            play(stage, random);
        }
    };
    edit(true, true);
    for (const bool undoes : {true, one_in(random_, 2), false, false}) {
        on_both(move_on);
        take_back(undoes);
    }
}

// The game has moved on since the edit, and the twin does not say what is left to undo. It takes the result over, after
// which followers, links, handles and the history must all agree with it. A refusal must change nothing.
void Driver::take_back(bool undoes) {
    real_.count("late undo");
    quietly([] {});
    std::vector<Entity> created;
    const oecs::Subscription watch =
        real_.world.observe_entities().as_tool().subscribe([&](const oecs::Change& change) {
            change.kind == ChangeKind::EntityAdded ? created.push_back(change.entity) : void();
        });
    quietly([&] {
        if (is_refused([&] { undoes ? session_->edit().undo() : session_->edit().redo(); })) {
            real_.count("undo refused");
            expect_same(real_.picture(), twin_.state());
            return;
        }
        for (const Entity entity : created) {
            expect(twin_.revive(entity) || twin_.create() == entity, "the handle of an entity that came back");
        }
        const Picture picture = real_.picture();
        for (const auto& [entity, row] : picture.rows) {
            expect(twin_.state().rows.contains(entity), "an entity came back unannounced");
        }
        twin_.adopt(picture);
        adopt_unseen();
    });
}

} // namespace simulation
