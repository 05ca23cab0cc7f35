#include <oecs/history/format/step_codec.hpp>

#include <oecs/history/format/step_names.hpp>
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

Writer read_writer(PackValue from) {
    constexpr std::size_t longest_name = 1024; // names are kept for good
    return {value_of<WriterKind>(writer_kinds, from.item(0).as_text()),
            from.item(1).as_bytes().substr(0, longest_name)};
}

Tick read_tick(PackValue timed, PackValue delta_time) {
    const Tick tick{timed.as_bool() ? TickType::Timed : TickType::Logical, delta_time.as_float()};
    if (!(tick.delta_time >= 0) || std::isinf(tick.delta_time)) {
        throw Error{"a tick's time is negative or not finite"};
    }
    return tick;
}

class StepReader {
public:
    StepReader(const RecordedTypes& types, ValueReader& values) : types_(types), values_(values) {}

    Step read(PackValue record) {
        for (const PackEntry entry : record.entries()) {
            const std::string_view key = entry.key.as_text();
            with_context([&] { return key; }, [&] { read_entry(key, entry.value) || read_extra(key, entry.value); });
        }
        step_.kind = value_of<StepKind>(step_kinds, record.at("step").as_text());
        step_.call_tick.number = step_.call <= CallKind::OneSystem ? step_.tick : 0;
        if (has_extras_) {
            step_.extras = std::make_shared<const StepExtras>(std::move(extras_));
        }
        return std::move(step_);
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
        WriteGroup made{value_of<ChangeKind>(change_kinds, from.item(0).as_text()), from.item(2).as_bool()};
        if (!made.marked && made.kind != ChangeKind::ComponentModified) {
            throw Error{"only modified values can be unmarked"};
        }
        if (made.kind != ChangeKind::EntityAdded && made.kind != ChangeKind::EntityRemoved) {
            made.number = component(from.item(1));
            made.type = &types_.codec(made.number).type();
        }
        for (const PackValue piece : from.item(4).items()) {
            made.bytes += piece.as_bytes();
        }
        std::vector<std::uint64_t> numbers;
        for (const PackValue number : from.item(3).items()) {
            numbers.push_back(number.as_unsigned());
        }
        for (std::size_t i = 0; i + 2 < numbers.size(); i += 3) {
            const bool in_order = made.chunks.empty() ||
                                  (numbers[i] > made.chunks.back().page && numbers[i + 2] >= made.chunks.back().offset);
            check_id(std::min<std::uint64_t>(numbers[i], Entity::max_id) * Pool::page_ids);
            if (!in_order || numbers[i + 1] - 1 >= Pool::page_ids || numbers[i + 2] > made.bytes.size()) {
                throw Error{"a chunk is out of place"};
            }
            made.chunks.push_back(
                {static_cast<std::uint32_t>(numbers[i]), static_cast<std::uint32_t>(numbers[i + 1]), numbers[i + 2]});
            made.count += numbers[i + 1];
        }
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
            extras_.loaded_previous = std::make_shared<const Step>(StepReader{types_, values_}.read(value));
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
    Step step_;
    StepExtras extras_;
    bool has_extras_ = false;
};

} // namespace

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

std::optional<Step> StepDecoder::read(std::string_view body) {
    return read(PackDocument{body}.root(), body.size());
}

std::optional<Step> StepDecoder::read(PackValue body, std::size_t bytes) {
    if (body.find("step")) {
        ValueReader values{bytes};
        return StepReader{*types_, values}.read(body);
    }
    if (!body.find("types")) {
        return std::nullopt; // a later version's, which an older reader can do without
    }
    const TypeRef type = read_type_record(body, bytes);
    const std::uint32_t expected = types_->size();
    if (type->role() == Role::Value || types_->number(*type) != expected) {
        throw Error{type->name() + " is listed twice, or is no component, command, event or system"};
    }
    return std::nullopt;
}

} // namespace oecs::detail
