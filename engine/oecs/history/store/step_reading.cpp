// Makes Steps of outlines and details.

#include <oecs/history/store/outlines.hpp>

#include <oecs/history/format/step_codec.hpp>
#include <oecs/history/rows/bytes.hpp>

namespace oecs::detail {

namespace {

void describe(WriteGroup& group, GroupOutline outline) {
    if ((outline.form & 7U) > static_cast<unsigned>(ChangeKind::ComponentModified)) {
        throw Error{"a group of writes is of no known kind"};
    }
    group.kind = static_cast<ChangeKind>(outline.form & 7U);
    group.marked = (outline.form & 8U) != 0;
    group.is_patched = (outline.form & 16U) != 0;
    group.number = outline.number;
    group.type = nullptr;
    group.chunks.clear();
    group.bytes.clear();
}

float float_of(std::uint64_t bits) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

void read_numbers(Step& step, const Outline& outline, Moment number, const RecordedTypes& types) {
    step.kind = outline.kind();
    step.is_input = outline.is(Outline::Input);
    step.continues = outline.is(Outline::Continues);
    step.call = static_cast<CallKind>(outline.flags >> 3U & 3U);
    step.writer = types.name(outline.writer);
    step.tick = outline.tick;
    step.cause = outline.cause > 0 && outline.cause <= number ? std::optional{number - outline.cause} : std::nullopt;
    step.call_tick = checked_tick(outline.is(Outline::CallTimed), float_of(outline.call_delta_time));
    step.call_tick.number = step.kind == StepKind::Call && step.call <= CallKind::OneSystem ? step.tick : 0;
    step.group = as_name(types.name(outline.group));
    step.nanoseconds = outline.nanoseconds;
    step.has_shapes = outline.is(Outline::Shapes);
    step.has_messages = outline.is(Outline::Messages);
    const Tick open = checked_tick(outline.is(Outline::Timed), float_of(outline.delta_time));
    step.clock.tick = outline.clock_tick;
    step.clock.next_system = as_name(types.name(outline.next_system));
    step.clock.type = open.type;
    step.clock.delta_time = open.delta_time;
    step.next_event = outline.next_event;
    step.last_command = outline.last_command;
    step.recorder_nanoseconds = outline.recorder_nanoseconds;
    step.advance.reset();
    if (outline.system > 0) {
        step.advance = {static_cast<std::uint32_t>(outline.system - 1), outline.next_event - outline.events_unread};
    }
}

} // namespace

void GroupReader::read(WriteGroup& group, GroupOutline outline, const RecordedTypes& types,
                       std::optional<std::uint32_t> page) {
    describe(group, outline);
    ByteReader in{rest_};
    std::uint64_t size = 0;
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    std::uint32_t at_page = 0;
    for (std::uint64_t chunks = in.varint(); chunks > 0; --chunks) {
        at_page += static_cast<std::uint32_t>(in.varint());
        const auto count = static_cast<std::uint32_t>(in.varint());
        const std::uint64_t start = std::exchange(size, size + std::min<std::uint64_t>(in.varint(), rest_.size()));
        if (!page || *page == at_page) {
            first = group.chunks.empty() ? start : first;
            end = size;
            group.chunks.push_back({at_page, count, start - first});
        }
    }
    group.bytes = in.take(size).substr(first, end - first);
    rest_ = in.rest();
    check_group(group, types);
}

void GroupReader::skip() {
    ByteReader in{rest_};
    std::uint64_t size = 0;
    for (std::uint64_t chunks = in.varint(); chunks > 0; --chunks) {
        in.varint();
        in.varint();
        size += std::min<std::uint64_t>(in.varint(), rest_.size());
    }
    in.take(size);
    rest_ = in.rest();
}

void read_step(Step& step, const Outlines& outlines, std::size_t index, Moment number, StepDepth depth,
               std::string_view detail, const RecordedTypes& types) {
    const Outline& outline = outlines[index];
    read_numbers(step, outline, number, types);
    step.error.reset();
    step.command = {};
    step.sender = {};
    step.extras.reset();
    step.drawn.clear();
    step.other_runs.clear();
    for (ByteReader runs{outlines.runs(index)}; !runs.empty();) {
        step.other_runs.push_back({types.name(runs.varint()), runs.varint(), runs.varint(), runs.varint()});
    }

    const bool is_whole = depth == StepDepth::Whole;
    GroupReader groups{is_whole ? detail.substr(0, outline.detail_size) : std::string_view{}};
    step.writes.resize(outline.group_count);
    for (std::size_t i = 0; i < step.writes.size(); ++i) {
        WriteGroup& group = step.writes[i];
        const GroupOutline listed = outlines.groups(index)[i];
        if (is_whole) {
            groups.read(group, listed, types);
        } else {
            describe(group, listed);
            check_group(group, types);
            group.count = listed.count;
        }
    }
    ByteReader rest{groups.rest()};
    if (is_whole) {
        if (const std::string_view patch = rest.take(outline.patch_size); step.advance) {
            step.advance->patch = patch;
        }
        step.drawn = detail.substr(outline.detail_size);
    }
    const bool only_outline = depth == StepDepth::Outline;
    if (only_outline ? outline.is(Outline::Failed | Outline::RunsCommand) : outline.notes_size > 0 || !rest.empty()) {
        read_step_maps({outlines.notes(index), rest.rest()}, types, step, only_outline);
    }
}

} // namespace oecs::detail
