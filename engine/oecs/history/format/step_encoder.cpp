#include <oecs/history/format/step_codec.hpp>

#include <oecs/history/format/step_names.hpp>
#include <oecs/io/map_writer.hpp>
#include <oecs/snapshot/type_table.hpp>
#include <oecs/snapshot/value_codec.hpp>

namespace oecs::detail {

namespace {

void write_typed(PackWriter& out, const TypeNumbers& types, const Value& value) {
    if (!value) {
        out.nil();
        return;
    }
    write_value(out.array(2).unsigned_integer(types(value.type())), value);
}

void write_pieces(PackWriter& out, std::string_view bytes) {
    out.array((bytes.size() + max_pack_bytes - 1) / max_pack_bytes);
    for (std::size_t at = 0; at < bytes.size(); at += max_pack_bytes) {
        out.binary(bytes.substr(at, max_pack_bytes));
    }
}

void write_group(PackWriter& out, const WriteGroup& group) {
    out.array(5).text(group.is_patched ? patched_kind : name_of(change_kinds, group.kind));
    out.unsigned_integer(group.number).boolean(group.marked);
    out.array(group.chunks.size() * 3);
    for (const Chunk& chunk : group.chunks) {
        out.unsigned_integer(chunk.page).unsigned_integer(chunk.count).unsigned_integer(chunk.offset);
    }
    write_pieces(out, group.bytes);
}

void write_numbers(PackWriter& out, const std::vector<std::uint32_t>& numbers) {
    out.array(numbers.size());
    for (const std::uint32_t number : numbers) {
        out.unsigned_integer(number);
    }
}

void write_dead(MapWriter& map, const std::vector<DeadRun>& dead) {
    map.list("dead", dead, [](PackWriter& out, const DeadRun& run) {
        out.array(3).unsigned_integer(run.first).unsigned_integer(run.count).unsigned_integer(run.version);
    });
}

void write_unseen(MapWriter& map, const std::vector<UnseenChange>& unseen) {
    map.list("unseen", unseen, [](PackWriter& out, const UnseenChange& change) {
        out.array(5).text_or_binary(change.key.system.group).text_or_binary(change.key.system.name);
        out.unsigned_integer(change.key.number).text(name_of(since_names, change.key.since));
        change.gone ? out.nil() : out.array(change.flips.size() * 2);
        for (const auto& [word, bits] : change.flips) {
            out.unsigned_integer(word).unsigned_integer(bits);
        }
    });
}

void write_extras(MapWriter& map, const TypeNumbers& types, const StepExtras& extras) {
    if (const auto& setting = extras.reset) {
        PackWriter& out = map.key("reset")
                              .array(3)
                              .text_or_binary(setting->game)
                              .unsigned_integer(setting->save_version)
                              .array(setting->bases.size());
        for (const auto& [type, base] : setting->bases) {
            write_numbers(out, {type, base});
        }
    }
    map.list("enqueued", extras.enqueued, [&](PackWriter& out, const QueuedCommand& command) {
        write_typed(out.array(3).unsigned_integer(command.serial), types, command.value);
        write_writer(out, command.sender);
    });
    map.list("dequeued", extras.dequeued, [](PackWriter& out, std::uint64_t serial) { out.unsigned_integer(serial); });
    map.list("emitted", extras.emitted, [&](PackWriter& out, const StoredEvent& event) {
        write_typed(out.array(2).unsigned_integer(event.serial), types, event.value);
    });
    if (extras.events_dropped_until != 0) {
        map.key("events_dropped").unsigned_integer(extras.events_dropped_until);
    }
    map.list("events_trimmed", extras.events_trimmed,
             [](PackWriter& out, std::uint64_t serial) { out.unsigned_integer(serial); });
    map.list("systems", extras.systems, [&](PackWriter& out, const SystemRecord& system) {
        out.array(system.faulted ? 6 : 5)
            .text_or_binary(system.group)
            .text_or_binary(system.name)
            .boolean(system.enabled)
            .unsigned_integer(system.next_event);
        write_typed(out, types, system.state);
        if (system.faulted) {
            out.boolean(true);
        }
    });
    map.list("removed_systems", extras.removed_systems, [](PackWriter& out, const auto& key) {
        out.array(2).text_or_binary(key.first).text_or_binary(key.second);
    });
    if (extras.previous) {
        write_numbers(map.key("previous"), *extras.previous);
    }
    map.list("marks", extras.marks, [](PackWriter& out, const auto& marks) {
        write_numbers(out.array(2).unsigned_integer(marks.first), marks.second);
    });
    map.list("findings", extras.findings, [](PackWriter& out, const StepFinding& finding) {
        out.array(7)
            .text(name_of(kept_finding_kinds, finding.is_nan))
            .unsigned_integer(finding.steps_back)
            .unsigned_integer(finding.entity.id())
            .unsigned_integer(finding.entity.version())
            .unsigned_integer(finding.number)
            .text_or_binary(finding.field)
            .unsigned_integer(finding.count);
    });
    map.list("unposted", extras.unposted, [](PackWriter& out, const UnpostedRun& run) {
        out.array(7).text(name_of(change_kinds, run.kind)).unsigned_integer(run.number);
        write_writer(out, run.writer);
        out.unsigned_integer(run.word).unsigned_integer(run.bits).binary(run.versions);
        run.last_row ? out.binary(*run.last_row) : out.nil();
    });
    if (extras.left_out) {
        PackWriter& out = map.key("left_out").array(extras.left_out->size());
        std::ranges::for_each(*extras.left_out, [&](const std::string& name) { out.text_or_binary(name); });
    }
}

void write_whole(std::string& bytes, const TypeNumbers& types, const Step& step, Moment base, RowForm form);

void write_notes(std::string& bytes, MapWriter& map, const TypeNumbers& types, const Step& step, RowForm form) {
    if (step.error) {
        map.key("error").text_or_binary(std::string_view{*step.error}.substr(0, max_pack_bytes));
    }
    if (step.command) {
        write_typed(map.key("command"), types, step.command);
        write_writer(map.key("sender"), step.sender);
    }
    if (step.extras) {
        write_extras(map, types, *step.extras);
    }
    if (step.extras && step.extras->loaded_previous) {
        map.key("loaded_previous");
        write_whole(bytes, types, *step.extras->loaded_previous, 0, form);
    }
}

void write_head(MapWriter& map, const Step& step, Moment base) {
    map.key("step").text(name_of(step_kinds, step.kind));
    map.key("tick").unsigned_integer(step.tick);
    map.key("clock")
        .array(5)
        .unsigned_integer(step.clock.tick)
        .text_or_binary(step.clock.next_system)
        .boolean(step.clock.type == TickType::Timed)
        .float32(step.clock.delta_time)
        .unsigned_integer(step.next_event);
    if (step.last_command != 0) {
        map.key("last_command").unsigned_integer(step.last_command);
    }
    if (step.writer != Writer{}) {
        write_writer(map.key("writer"), step.writer);
    }
    if (step.is_input) {
        map.key("input").boolean(true);
    }
    if (step.continues) {
        map.key("continues").boolean(true);
    }
    if (step.cause && *step.cause >= base) {
        map.key("cause").unsigned_integer(*step.cause - base);
    }
    if (step.kind == StepKind::Call && !step.continues) {
        map.key("call")
            .array(4)
            .text(name_of(call_kinds, step.call))
            .text_or_binary(step.group)
            .boolean(step.call_tick.type == TickType::Timed)
            .float32(step.call_tick.delta_time);
    }
    if (step.nanoseconds != 0 || step.recorder_nanoseconds != 0) {
        PackWriter& out = map.key("time").array(3).unsigned_integer(step.nanoseconds);
        out.unsigned_integer(step.recorder_nanoseconds).array(step.other_runs.size());
        for (const OtherRun& run : step.other_runs) {
            write_writer(out.array(4), run.writer);
            out.unsigned_integer(run.nanoseconds).unsigned_integer(run.thread).unsigned_integer(run.start);
        }
    }
}

void write_whole(std::string& bytes, const TypeNumbers& types, const Step& step, Moment base, RowForm form) {
    MapWriter map{bytes};
    write_head(map, step, base);
    write_notes(bytes, map, types, step, form);
    std::vector<std::reference_wrapper<const WriteGroup>> groups;
    std::ranges::copy_if(step.writes, std::back_inserter(groups), [&](const WriteGroup& group) {
        return form == RowForm::Packed || group.type == nullptr ||
               (!group.is_patched && RowCodec{*group.type}.is_fixed());
    });
    map.list("writes", groups, write_group);
    if (const std::optional<SystemAdvance>& advance = step.advance) {
        PackWriter& out = map.key("advance").array(3).unsigned_integer(advance->index);
        write_pieces(out.unsigned_integer(advance->next_event), advance->patch);
    }
    if (!step.drawn.empty()) {
        write_pieces(map.key("drawn"), step.drawn);
    }
    if (step.extras) {
        write_unseen(map, step.extras->unseen);
        write_dead(map, step.extras->dead);
    }
}

template <class Write> void write_unless_empty(std::string& bytes, Write write) {
    constexpr std::size_t empty_map_bytes = 3;
    const std::size_t start = bytes.size();
    MapWriter map{bytes};
    write(map);
    if (bytes.size() == start + empty_map_bytes) {
        bytes.resize(start);
    }
}

} // namespace

void write_writer(PackWriter& out, Writer writer) {
    out.array(2).text(name_of(writer_kinds, writer.kind())).text_or_binary(writer.name());
}

void write_step_record(std::string& bytes, RecordedTypes& types, const Step& step, Moment base, RowForm form) {
    write_whole(
        bytes, [&](const Type& type) { return types.number(type); }, step, base, form);
}

void write_notes(std::string& bytes, const TypeNumbers& numbers, const Step& step) {
    write_unless_empty(bytes, [&](MapWriter& map) { write_notes(bytes, map, numbers, step, RowForm::Packed); });
}

void write_unseen(std::string& bytes, const std::vector<UnseenChange>& unseen) {
    write_unless_empty(bytes, [&](MapWriter& map) { write_unseen(map, unseen); });
}

void write_dead(std::string& bytes, const std::vector<DeadRun>& dead) {
    write_unless_empty(bytes, [&](MapWriter& map) { write_dead(map, dead); });
}

void write_type_record(std::string& bytes, const Type& type) {
    TypeTableWriter table;
    const std::size_t number = table.add(type);
    PackWriter out{bytes};
    table.write(out.map(3).text("types"));
    write_value(out.text("type").unsigned_integer(number).text("default"), Value{type});
}

} // namespace oecs::detail
