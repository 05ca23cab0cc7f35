#include <oecs/history/format/step_codec.hpp>

#include <oecs/history/drawn/drawings.hpp>
#include <oecs/history/format/old_steps.hpp>
#include <oecs/history/format/step_names.hpp>
#include <oecs/history/rows/page.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/schema/module.hpp>
#include <oecs/snapshot/world_reader.hpp>

#include <bit>
#include <cmath>

namespace oecs::detail {

namespace {

std::uint32_t read_uint32(PackValue from, std::uint32_t most = ~std::uint32_t{0}) {
    return static_cast<std::uint32_t>(from.as_unsigned(most));
}

std::string read_text(PackValue from) {
    return std::string{from.as_bytes()};
}

void check_id(std::uint64_t id) {
    if (id > Entity::max_id) {
        throw Error{"there are more ids than the limit of 16,777,214 entities allows"};
    }
}

std::string read_pieces(PackValue from) {
    std::string bytes;
    for (const PackValue piece : from.items()) {
        bytes += piece.as_bytes();
    }
    return bytes;
}

Tick read_tick(PackValue timed, PackValue delta_time) {
    return checked_tick(timed.as_bool(), delta_time.as_float());
}

class StepReader {
public:
    StepReader(const RecordedTypes& types, ValueReader& values, Step& step)
        : types_(types), values_(values), step_(step) {}

    void read(PackValue map, bool only_outline = false) {
        for (const PackEntry entry : map.entries()) {
            const std::string_view key = entry.key.as_text();
            with_context([&] { return key; },
                         [&] { read_entry(key, entry.value) || only_outline || read_extra(key, entry.value); });
        }
    }

    void finish() {
        if (has_extras_) {
            step_.extras = std::make_shared<const StepExtras>(std::move(extras_));
        }
    }

    static Step read_whole(PackValue record, const RecordedTypes& types, ValueReader& values) {
        Step step;
        StepReader reader{types, values, step};
        reader.read(record);
        reader.finish();
        step.kind = value_of<StepKind>(step_kinds, record.at("step").as_text());
        step.call_tick.number = step.call <= CallKind::OneSystem ? step.tick : 0;
        return step;
    }

private:
    [[nodiscard]] std::uint32_t component(PackValue from) const {
        const std::uint32_t number = read_uint32(from);
        if (!types_.codec(number).type().is_component()) {
            throw Error{types_.codec(number).type().name() + " is not a component"};
        }
        return number;
    }

    [[nodiscard]] UnseenChange unseen_change(PackValue from) const {
        UnseenChange change{.key = {component(from.item(2)),
                                    value_of<Since>(since_names, from.item(3).as_text()),
                                    {read_text(from.item(0)), read_text(from.item(1))}},
                            .gone = from.item(4).is_nil()};
        if (change.gone) {
            return change;
        }
        bool wants_bits = false;
        for (const PackValue number : from.item(4).items()) {
            if (std::exchange(wants_bits, !wants_bits)) {
                change.flips.back().second = number.as_unsigned();
            } else {
                change.flips.emplace_back(read_uint32(number), 0);
            }
        }
        if (wants_bits) {
            throw Error{"the word " + std::to_string(change.flips.back().first) + " has no bits"};
        }
        return change;
    }

    Value typed(PackValue from, Role role) {
        const Type& type = types_.codec(read_uint32(from.item(0))).type();
        if (type.role() != role) {
            throw Error{"a value of " + type.name() + " does not belong here"};
        }
        return values_.read(type, from.item(1));
    }

    [[nodiscard]] WriteGroup group(PackValue from) const {
        const bool is_patched = from.item(0).as_text() == patched_kind;
        WriteGroup made{.kind = is_patched ? ChangeKind::ComponentModified
                                           : value_of<ChangeKind>(change_kinds, from.item(0).as_text()),
                        .marked = from.item(2).as_bool(),
                        .number = read_uint32(from.item(1)),
                        .is_patched = is_patched,
                        .bytes = read_pieces(from.item(4))};
        std::vector<std::uint64_t> numbers;
        for (const PackValue number : from.item(3).items()) {
            numbers.push_back(number.as_unsigned());
        }
        for (std::size_t i = 0; i + 2 < numbers.size(); i += 3) {
            const auto narrow = [](std::uint64_t number) {
                return static_cast<std::uint32_t>(std::min<std::uint64_t>(number, Entity::max_id));
            };
            made.chunks.push_back({narrow(numbers[i]), narrow(numbers[i + 1]), numbers[i + 2]});
        }
        check_group(made, types_);
        return made;
    }

    template <class List, class ReadItem> static void list(List& items, PackValue from, ReadItem read_item) {
        for (const PackValue item : from.items()) {
            items.push_back(read_item(item));
        }
    }

    bool read_entry(std::string_view key, PackValue value) {
        if (key == "tick") {
            step_.tick = value.as_unsigned();
        } else if (key == "clock") {
            const Tick tick = read_tick(value.item(2), value.item(3));
            step_.clock = {value.item(0).as_unsigned(), read_text(value.item(1)), tick.type, tick.delta_time};
            step_.next_event = value.item(4).as_unsigned();
        } else if (key == "last_command") {
            step_.last_command = value.as_unsigned();
        } else if (key == "time") {
            step_.nanoseconds = value.item(0).as_unsigned();
            step_.recorder_nanoseconds = value.item(1).as_unsigned();
            list(step_.other_runs, value.item(2), [](PackValue item) {
                return OtherRun{read_writer(item.item(0)), item.item(1).as_unsigned(), read_uint32(item.item(2)),
                                item.item(3).as_unsigned()};
            });
        } else if (key == "advance") {
            step_.advance = {read_uint32(value.item(0)), value.item(1).as_unsigned(), read_pieces(value.item(2))};
        } else if (key == "drawn") {
            step_.drawn = read_pieces(value);
            const DrawnContents contents = drawn_contents(step_.drawn);
            step_.has_shapes = contents.shapes;
            step_.has_messages = contents.messages;
        } else if (key == "writer" || key == "sender") {
            (key == "writer" ? step_.writer : step_.sender) = read_writer(value);
        } else if (key == "input" || key == "continues") {
            (key == "input" ? step_.is_input : step_.continues) = value.as_bool();
        } else if (key == "error") {
            step_.error = read_text(value);
        } else if (key == "command") {
            step_.command = typed(value, Role::Command);
        } else if (key == "cause") {
            step_.cause = value.as_unsigned();
        } else if (key == "call") {
            step_.call = value_of<CallKind>(call_kinds, value.item(0).as_text());
            step_.group = read_text(value.item(1));
            step_.call_tick = read_tick(value.item(2), value.item(3));
        } else if (key == "writes") {
            list(step_.writes, value, [&](PackValue item) { return group(item); });
        } else {
            return key == "step";
        }
        return true;
    }

    bool read_extra(std::string_view key, PackValue value) {
        if (key == "reset") {
            Setting setting{read_text(value.item(0)), read_uint32(value.item(1))};
            list(setting.bases, value.item(2), [&](PackValue item) {
                return std::pair{component(item.item(0)), component(item.item(1))};
            });
            extras_.reset = std::make_shared<const Setting>(std::move(setting));
        } else if (key == "dead") {
            list(extras_.dead, value, [&](PackValue item) { return dead_run(item); });
        } else if (key == "enqueued") {
            list(extras_.enqueued, value, [&](PackValue item) {
                return QueuedCommand{item.item(0).as_unsigned(), typed(item.item(1), Role::Command),
                                     read_writer(item.item(2))};
            });
        } else if (key == "dequeued") {
            list(extras_.dequeued, value, [](PackValue item) { return item.as_unsigned(); });
        } else if (key == "emitted") {
            list(extras_.emitted, value, [&](PackValue item) {
                return StoredEvent{item.item(0).as_unsigned(), typed(item.item(1), Role::Event)};
            });
        } else if (key == "events_dropped") {
            extras_.events_dropped_until = value.as_unsigned();
        } else if (key == "events_trimmed") {
            list(extras_.events_trimmed, value, [](PackValue item) { return item.as_unsigned(); });
        } else if (key == "systems") {
            list(extras_.systems, value, [&](PackValue item) {
                return SystemRecord{read_text(item.item(0)),
                                    read_text(item.item(1)),
                                    item.item(2).as_bool(),
                                    item.item(3).as_unsigned(),
                                    item.item(4).is_nil() ? Value{} : typed(item.item(4), Role::System),
                                    item.items().size() > 5 && item.item(5).kind() == PackKind::Bool &&
                                        item.item(5).as_bool() && !item.item(2).as_bool()};
            });
        } else if (key == "removed_systems") {
            list(extras_.removed_systems, value, [](PackValue item) {
                return std::pair{read_text(item.item(0)), read_text(item.item(1))};
            });
        } else if (key == "unseen") {
            list(extras_.unseen, value, [&](PackValue item) { return unseen_change(item); });
        } else if (key == "previous") {
            list(extras_.previous.emplace(), value, [&](PackValue item) { return component(item); });
        } else if (key == "loaded_previous" && !value.find("loaded_previous")) {
            extras_.loaded_previous = std::make_shared<const Step>(read_whole(value, types_, values_));
        } else if (key == "marks") {
            list(extras_.marks, value, [&](PackValue item) {
                std::pair marks{component(item.item(0)), std::vector<std::uint32_t>{}};
                list(marks.second, item.item(1), [](PackValue id) { return read_uint32(id, Entity::max_id); });
                return marks;
            });
        } else if (key == "findings") {
            list(extras_.findings, value, [&](PackValue item) { return finding(item); });
        } else if (key == "left_out") {
            std::vector<std::string> names;
            list(names, value, read_text);
            extras_.left_out = std::make_shared<const std::vector<std::string>>(std::move(names));
        } else if (key == "unposted") {
            list(extras_.unposted, value, [&](PackValue item) { return unposted_run(item); });
        } else {
            return false; // a later version's, which an older reader can do without
        }
        has_extras_ = true;
        return true;
    }

    [[nodiscard]] StepFinding finding(PackValue from) const {
        return {.is_nan = value_of<bool>(kept_finding_kinds, from.item(0).as_text()),
                .steps_back = read_uint32(from.item(1)),
                .entity = make_entity(read_uint32(from.item(2), Entity::max_id), read_uint32(from.item(3), 255)),
                .number = component(from.item(4)),
                .field = read_text(from.item(5)),
                .count = read_uint32(from.item(6), Entity::max_id)};
    }

    [[nodiscard]] UnpostedRun unposted_run(PackValue from) const {
        UnpostedRun run{.kind = value_of<ChangeKind>(change_kinds, from.item(0).as_text()),
                        .writer = read_writer(from.item(2)),
                        .word = read_uint32(from.item(3), Entity::max_id / 64),
                        .bits = from.item(4).as_unsigned(),
                        .versions = read_text(from.item(5))};
        if (run.kind != ChangeKind::EntityAdded && run.kind != ChangeKind::EntityRemoved) {
            run.number = component(from.item(1));
        }
        if (run.versions.size() != static_cast<std::size_t>(std::popcount(run.bits)) ||
            run.versions.find('\0') != std::string::npos) {
            throw Error{"each id needs a version"};
        }
        if (run.kind == ChangeKind::ComponentRemoved && !from.item(6).is_nil()) {
            const std::string& row = run.last_row.emplace(read_text(from.item(6)));
            if (const RowCodec& codec = types_.codec(run.number); codec.is_fixed() && row.size() != codec.width()) {
                throw Error{"a removed row has the wrong size"};
            }
        }
        return run;
    }

    // In ascending order, so that a few bytes cannot ask for the same ids to be filled in over and over.
    [[nodiscard]] DeadRun dead_run(PackValue from) const {
        const DeadRun run{read_uint32(from.item(0)), read_uint32(from.item(1)),
                          static_cast<std::uint8_t>(from.item(2).as_unsigned(255))};
        const std::uint32_t lowest =
            extras_.dead.empty() ? EntityTable::first_id : extras_.dead.back().first + extras_.dead.back().count;
        if (run.first < lowest || run.count == 0) {
            throw Error{"a run of ids is out of place"};
        }
        check_id(std::uint64_t{run.first} + run.count - 1);
        return run;
    }

    const RecordedTypes& types_;
    ValueReader& values_;
    Step& step_;
    StepExtras extras_;
    bool has_extras_ = false;
};

} // namespace

Writer read_writer(PackValue from) {
    constexpr std::size_t longest_name = 1024; // names are kept for good
    return {value_of<WriterKind>(writer_kinds, from.item(0).as_text()),
            from.item(1).as_bytes().substr(0, longest_name)};
}

Tick checked_tick(bool is_timed, float delta_time) {
    if (!(delta_time >= 0) || std::isinf(delta_time)) {
        throw Error{"a tick's time is negative or not finite"};
    }
    return {is_timed ? TickType::Timed : TickType::Logical, delta_time};
}

void check_group(WriteGroup& group, const RecordedTypes& types) {
    if ((!group.marked || group.is_patched) && group.kind != ChangeKind::ComponentModified) {
        throw Error{"only modified values can be unmarked"};
    }
    if (group.kind == ChangeKind::EntityAdded || group.kind == ChangeKind::EntityRemoved) {
        group.number = 0;
    } else if (group.type = &types.codec(group.number).type(); !group.type->is_component()) {
        throw Error{group.type->name() + " is not a component"};
    }
    group.count = 0;
    for (const Chunk* before = nullptr; const Chunk& chunk : group.chunks) {
        check_id(std::uint64_t{chunk.page} * Pool::page_ids);
        if ((before != nullptr && (chunk.page <= before->page || chunk.offset < before->offset)) ||
            chunk.count - 1 >= Pool::page_ids || chunk.offset > group.bytes.size()) {
            throw Error{"a chunk is out of place"};
        }
        group.count += chunk.count;
        before = &chunk;
    }
}

void read_step_maps(std::initializer_list<std::string_view> maps, const RecordedTypes& types, Step& step,
                    bool only_outline) {
    std::size_t size = 0;
    std::ranges::for_each(maps, [&](std::string_view bytes) { size += bytes.size(); });
    ValueReader values{size};
    StepReader reader{types, values, step};
    for (std::string_view rest : maps) {
        while (!rest.empty()) {
            const PackDocument map{rest, PackDocument::Rest::Allowed};
            reader.read(map.root(), only_outline);
            rest.remove_prefix(map.size());
        }
    }
    reader.finish();
}

TypeRef read_type_record(PackValue record, std::size_t bytes) {
    const TypeTable table{record.at("types")};
    const Type& saved = table.at(record.at("type"));
    TypeRef type = with_defaults(ValueReader{bytes}.read(saved, record.at("default")));
    // The program's own type lets its commands run and its values be read as C++.
    for (const Type* described : described_types()) {
        if (described->role() != Role::System && described->name() == saved.name() && same_shape(*described, saved)) {
            type = described->share();
        }
    }
    return type;
}

void add_type_record(RecordedTypes& types, PackValue record, std::size_t bytes) {
    const TypeRef type = read_type_record(record, bytes);
    const std::uint32_t expected = types.size();
    if (type->role() == Role::Value || types.number(*type) != expected) {
        throw Error{type->name() + " is listed twice, or is no component, command, event or system"};
    }
}

std::optional<Step> StepDecoder::read(std::string_view body) {
    return read(PackDocument{body}.root(), body.size());
}

std::optional<Step> StepDecoder::read(PackValue body, std::size_t bytes) {
    if (!body.find("step")) {
        // Any other record is a later version's, which an older reader can do without.
        if (body.find("types")) {
            add_type_record(*types_, body, bytes);
        }
        return std::nullopt;
    }
    ValueReader values{bytes};
    Step step = StepReader::read_whole(body, *types_, values);
    if (form_ == RowForm::Version1) {
        repack_old_rows(step, *types_);
        for (std::size_t i = 0; step.extras && i < step.extras->enqueued.size(); ++i) {
            last_command_ = std::max(last_command_, step.extras->enqueued[i].serial);
        }
        step.last_command = last_command_;
    }
    return step;
}

} // namespace oecs::detail
