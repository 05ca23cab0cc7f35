#include <oecs/snapshot/world_writer.hpp>

#include <oecs/core/state/state.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/snapshot/detail/column_codec.hpp>
#include <oecs/snapshot/frame.hpp>
#include <oecs/snapshot/id_codec.hpp>
#include <oecs/snapshot/type_table.hpp>

#include <algorithm>

namespace oecs::detail {
namespace {

bool has_rows(const WorldTables* tables, TypeId id) {
    return tables != nullptr && id.index() < tables->pool_count() && tables->pool(id).size() > 0;
}

class WorldWriter {
public:
    WorldWriter(const State& state, const SaveOptions& options, SavedFaults faults)
        : state_(state), progress_(state.progress), options_(options), budget_(options.max_bytes),
          previous_(progress_.clock.next_system.empty() ? nullptr : progress_.previous.get()),
          systems_(state.system_records()), saved_(types_in_use()) {
        for (SystemRecord& system : systems_) {
            if (system.faulted && faults == SavedFaults::Forgotten) {
                system.enabled = true;
                system.faulted = false;
                system.next_event = progress_.next_event;
            }
        }
    }

    std::string write() {
        for (const TypeId id : saved_) {
            types_.add(state_.schema.type(id));
        }
        for (const SystemRecord& system : systems_) {
            if (system.state) {
                types_.add(system.state.type());
            }
        }
        bytes_.reserve(std::min(estimate(), options_.max_bytes));
        begin_frame(bytes_, {progress_.game, progress_.save_version, progress_.clock.tick});
        types_.write(out_.map(9).text("types"));
        write_schema();
        write_tables(state_.tables);
        write_commands();
        write_events();
        write_systems();
        write_open_tick();
        finish_frame(bytes_);
        check_snapshot_size(bytes_.size(), options_.max_bytes);
        return std::move(bytes_);
    }

private:
    // Merely looking at a world registers types, so being registered is no reason to be saved.
    [[nodiscard]] std::vector<TypeId> types_in_use() const {
        const Schema& schema = state_.schema;
        std::vector<bool> needed(schema.size());
        std::vector<TypeId> ids = schema.ids();
        for (const TypeId id : ids) {
            if (const TypeId base = schema.base(id)) {
                needed[id.index()] = needed[base.index()] = true;
            }
        }
        for (const QueuedCommand& command : state_.queue.pending()) {
            needed[schema.find(command.value.type().name()).index()] = true;
        }
        for (const SystemRecord& system : systems_) {
            std::ranges::for_each(unseen_by(system), [&](const UnseenSet* set) { needed[set->type.index()] = true; });
        }
        std::erase_if(ids, [&](TypeId id) {
            const bool has_events = id.index() < progress_.events.size() && !progress_.events[id.index()].empty();
            return !needed[id.index()] && !has_events && !has_rows(&state_.tables, id) && !has_rows(previous_, id);
        });
        return ids;
    }

    [[nodiscard]] std::vector<const UnseenSet*> unseen_by(const SystemRecord& system) const {
        std::vector<const UnseenSet*> sets;
        for (const auto& set : progress_.unseen.all()) {
            if (set->system.name == system.name && set->system.group == system.group &&
                state_.schema.type(set->type).is_component()) {
                sets.push_back(set.get());
            }
        }
        std::ranges::sort(sets, {}, [&](const UnseenSet* set) {
            return std::pair{std::string_view{state_.schema.type(set->type).name()}, set->since};
        });
        return sets;
    }

    // Generous, because room that is never written costs nothing, and growing would hold two copies at once.
    [[nodiscard]] std::uint64_t estimate() const {
        std::uint64_t bytes = 4096 + 2 * state_.tables.entities.size();
        for (const TypeId id : saved_) {
            const Pool& pool = state_.tables.pool(id);
            bytes += 1024 + pool.size() * (pool.type().size() + 1);
        }
        return bytes;
    }

    void write_type(const Type& type) { out_.unsigned_integer(types_.add(type)); }

    void write_named(ValueView value) {
        with_context([&] { return value.type().name(); }, [&] { write_value(out_, value); });
        check_snapshot_size(bytes_.size(), options_.max_bytes);
    }

    // Commands and events are numbered as their schema has them: a value may have an equal type from another module.
    void write_schema_type(const Value& value) {
        write_type(state_.schema.type(state_.schema.find(value.type().name())));
    }

    void write_schema() {
        out_.text("schema").array(saved_.size());
        for (const TypeId id : saved_) {
            const Type& type = state_.schema.type(id);
            const TypeId base = state_.schema.base(id);
            out_.map(base ? 3 : 2).text("type");
            write_type(type);
            out_.text("default");
            write_named(Value{type});
            if (base) {
                out_.text("base");
                write_type(state_.schema.type(base));
            }
        }
    }

    void write_tables(const WorldTables& tables) {
        write_entities(out_.text("entities"), tables.entities);
        std::vector<TypeId> filled = saved_;
        std::erase_if(filled, [&](TypeId id) { return !has_rows(&tables, id); });
        out_.text("components").array(filled.size());
        for (const TypeId id : filled) {
            write_pool(tables.pool(id));
        }
    }

    void write_pool(const Pool& pool) {
        budget_.charge(pool.ids());
        out_.map(3).text("type");
        write_type(state_.schema.type(pool.id()));
        write_ids(out_.text("ids"), pool.ids());
        const ColumnCodec codec{pool.type()};
        out_.text("blocks").array(codec.has_columns() ? (pool.size() + block_rows - 1) / block_rows : 0);
        if (!codec.has_columns()) {
            return;
        }
        BlockCutter blocks{pool.type().size(), [&](const Block& rows) {
                               codec.write(out_, rows);
                               check_snapshot_size(bytes_.size(), options_.max_bytes);
                           }};
        pool.for_each_run([&](std::uint32_t first_id, std::uint32_t count, const void* rows) {
            blocks.add({first_id, count, static_cast<char*>(const_cast<void*>(rows))});
        });
        blocks.flush();
    }

    void write_commands() {
        out_.text("commands").array(state_.queue.size());
        for (const QueuedCommand& command : state_.queue.pending()) {
            out_.array(2);
            write_schema_type(command.value);
            write_named(command.value);
        }
    }

    void write_events() {
        std::vector<const StoredEvent*> events;
        for (const std::vector<StoredEvent>& of_type : progress_.events) {
            for (const StoredEvent& event : of_type) {
                events.push_back(&event);
            }
        }
        std::ranges::sort(events, {}, &StoredEvent::serial);
        out_.text("next_event").unsigned_integer(progress_.next_event).text("events").array(events.size());
        for (const StoredEvent* event : events) {
            out_.array(3);
            write_schema_type(event->value);
            write_named(event->value);
            out_.unsigned_integer(event->serial);
        }
    }

    void write_systems() {
        out_.text("systems").array(systems_.size());
        for (const SystemRecord& system : systems_) {
            const std::vector<const UnseenSet*> unseen = unseen_by(system);
            out_.map((system.state ? 5 : 4) + (system.faulted ? 1 : 0) + (unseen.empty() ? 0 : 1))
                .text("group")
                .text_or_binary(system.group)
                .text("name")
                .text_or_binary(system.name);
            out_.text("enabled").boolean(system.enabled).text("next_event").unsigned_integer(system.next_event);
            if (system.faulted) {
                out_.text("faulted").boolean(true);
            }
            if (system.state) {
                out_.text("state").array(2);
                write_type(system.state.type());
                write_named(system.state);
            }
            if (!unseen.empty()) {
                out_.text("unseen").array(unseen.size());
            }
            for (const UnseenSet* set : unseen) {
                budget_.charge(set->ids);
                out_.array(3);
                write_type(state_.schema.type(set->type));
                write_ids(out_.text(since_names.at(static_cast<std::size_t>(set->since))), set->ids);
            }
        }
    }

    void write_open_tick() {
        const Clock& clock = progress_.clock;
        out_.text("open_tick");
        if (clock.next_system.empty()) {
            out_.nil();
            return;
        }
        out_.map(previous_ != nullptr ? 4 : 3).text("next_system").text_or_binary(clock.next_system);
        out_.text("timed").boolean(clock.type == TickType::Timed).text("delta_time").float32(clock.delta_time);
        if (previous_ != nullptr) {
            out_.text("previous").map(2);
            write_tables(*previous_);
        }
    }

    const State& state_;
    const RunProgress& progress_;
    const SaveOptions& options_;
    IndexBudget budget_;
    const WorldTables* previous_;
    std::vector<SystemRecord> systems_;
    std::vector<TypeId> saved_;
    TypeTableWriter types_;
    std::string bytes_;
    PackWriter out_{bytes_};
};

} // namespace

std::string write_world(const World& world, const SaveOptions& options, SavedFaults faults) {
    return WorldWriter{state_of(world), options, faults}.write();
}

} // namespace oecs::detail
