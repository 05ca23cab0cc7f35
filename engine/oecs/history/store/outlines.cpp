// Puts steps into outlines and details, and those into bytes. step_reading.cpp gets them out again.

#include <oecs/history/store/outlines.hpp>

#include <oecs/history/format/step_codec.hpp>
#include <oecs/history/rows/bytes.hpp>
#include <oecs/io/checksum.hpp>

#include <cstddef>

namespace oecs::detail {

namespace {

using Numbers = std::array<std::uint64_t, sizeof(Outline) / sizeof(std::uint64_t)>;

// The counters rise slowly, so each is kept as its difference from the step before. Any other number is kept as it is,
// and only if it has changed.
constexpr std::uint64_t counters = 1U << 3U | 1U << 4U | 1U << 6U | 1U << 7U;
constexpr std::size_t first_noisy = offsetof(Outline, nanoseconds) / sizeof(std::uint64_t);

void append_group(std::string& out, const WriteGroup& group) {
    append_varint(out, group.chunks.size());
    for (std::size_t i = 0; i < group.chunks.size(); ++i) {
        const Chunk& chunk = group.chunks[i];
        append_varint(out, chunk.page - (i > 0 ? group.chunks[i - 1].page : 0));
        append_varint(out, chunk.count);
        append_varint(out,
                      (i + 1 < group.chunks.size() ? group.chunks[i + 1].offset : group.bytes.size()) - chunk.offset);
    }
    out += std::string_view{group.bytes}.substr(group.chunks.empty() ? group.bytes.size() : group.chunks[0].offset);
}

} // namespace

Outline outline_of(const Step& step) {
    const StepExtras* extras = step.extras.get();
    const auto flag = [](bool holds, Outline::Flag bit) { return holds ? std::uint64_t{bit} : 0; };
    const bool lists =
        extras != nullptr && (!extras->enqueued.empty() || !extras->dequeued.empty() || !extras->emitted.empty());
    return {.flags = static_cast<std::uint64_t>(step.kind) | static_cast<std::uint64_t>(step.call) << 3U |
                     flag(step.is_input, Outline::Input) | flag(step.continues, Outline::Continues) |
                     flag(step.clock.type == TickType::Timed, Outline::Timed) |
                     flag(step.call_tick.type == TickType::Timed, Outline::CallTimed) |
                     flag(step.error.has_value(), Outline::Failed) |
                     flag(static_cast<bool>(step.command), Outline::RunsCommand) |
                     flag(step.has_shapes, Outline::Shapes) | flag(step.has_messages, Outline::Messages) |
                     flag(extras != nullptr && !extras->findings.empty(), Outline::Findings) |
                     flag(lists, Outline::Listed) |
                     flag(extras != nullptr && (extras->left_out || extras->reset), Outline::LeavesOut),
            .tick = step.tick,
            .clock_tick = step.clock.tick,
            .delta_time = std::bit_cast<std::uint32_t>(step.clock.delta_time),
            .next_event = step.next_event,
            .last_command = step.last_command,
            .call_delta_time = std::bit_cast<std::uint32_t>(step.call_tick.delta_time),
            .system = step.advance ? std::uint64_t{step.advance->index} + 1 : 0,
            .events_unread = step.advance ? step.next_event - step.advance->next_event : 0,
            .nanoseconds = step.nanoseconds,
            .recorder_nanoseconds = step.recorder_nanoseconds};
}

std::uint64_t add_to_sum(std::uint64_t sum, std::string_view detail) {
    return detail.empty() ? sum : sum * 0x9E37'79B9'7F4A'7C15 + checksum(detail);
}

void append_run(std::string& runs, std::uint64_t name, const OtherRun& run) {
    for (const std::uint64_t number : {name, run.nanoseconds, run.thread, run.start}) {
        append_varint(runs, number);
    }
}

Span<const GroupOutline> Outlines::groups(std::size_t index) const {
    return {groups_.data() + rows_[index].first_group, rows_[index].outline.group_count};
}

std::string_view Outlines::notes(std::size_t index) const {
    return {kept_.data() + rows_[index].kept_at, rows_[index].outline.notes_size};
}

std::string_view Outlines::runs(std::size_t index) const {
    return {notes(index).data() + notes(index).size(), rows_[index].outline.runs_size};
}

std::string_view Outlines::kept_detail(std::size_t index) const {
    const Outline& outline = rows_[index].outline;
    return {runs(index).data() + outline.runs_size, outline.detail_size + outline.drawn_size};
}

std::size_t Outlines::bytes() const {
    return rows_.size() * sizeof(Row) + groups_.size() * sizeof(GroupOutline) + kept_.size() + written_.size() * 8;
}

void Outlines::add(const StepParts& step, Details& details, std::uint64_t& sum) {
    Outline outline = step.outline;
    const std::size_t kept_at = kept_.size();
    outline.notes_size = step.notes.size() + step.more_notes.size();
    outline.runs_size = step.runs.size();
    if (outline.notes_size + outline.runs_size > 0) {
        ((kept_ += step.notes) += step.more_notes) += step.runs;
    }
    std::string& detail = outline.keeps_detail() ? kept_ : details.bytes;
    const std::size_t start = detail.size();
    for (const WriteGroup& group : step.writes) {
        const auto form = static_cast<unsigned>(group.kind) | (group.marked ? 8U : 0U) | (group.is_patched ? 16U : 0U);
        groups_.push_back({group.number, static_cast<std::uint32_t>(group.count), static_cast<std::uint8_t>(form)});
        written_.resize(std::max<std::size_t>(written_.size(), group.number + 1));
        written_[group.number] += group.bytes.size();
        append_group(detail, group);
    }
    if (step.patch.size() + step.unseen.size() > 0) {
        (detail += step.patch) += step.unseen;
    }
    if (step.dead != nullptr && !step.dead->empty()) {
        write_dead(detail, *step.dead);
    }
    outline.group_count = step.writes.size();
    outline.detail_size = detail.size() - start;
    outline.patch_size = step.patch.size();
    outline.drawn_size = step.drawn.size();
    if (!step.drawn.empty()) {
        detail += step.drawn;
    }
    close_row(outline, kept_at, details, sum);
}

void Outlines::add(const Outlines& other, std::size_t index, std::string_view detail, Details& details,
                   std::uint64_t& sum) {
    Outline outline = other[index];
    const std::size_t kept_at = kept_.size();
    (kept_ += other.notes(index)) += other.runs(index);
    (outline.keeps_detail() ? kept_ : details.bytes) += detail;
    outline.drawn_size = detail.size() - outline.detail_size;
    GroupReader reader{detail};
    for (const GroupOutline& group : other.groups(index)) {
        groups_.push_back(group);
        const std::size_t left = reader.rest().size();
        reader.skip();
        written_.resize(std::max<std::size_t>(written_.size(), std::min(group.number, 0xFFFFU) + 1));
        written_[std::min(group.number, 0xFFFFU)] += left - reader.rest().size();
    }
    close_row(outline, kept_at, details, sum);
}

void Outlines::close_row(const Outline& outline, std::size_t kept_at, Details& details, std::uint64_t& sum) {
    if (!outline.keeps_detail()) {
        sum = add_to_sum(sum, std::string_view{details.bytes}.substr(details.starts.back(), outline.detail_size));
    }
    details.starts.push_back(details.bytes.size());
    rows_.push_back({outline, groups_.size() - outline.group_count, kept_at});
    rows_.back().outline.sum = outline.ends_sum() ? std::exchange(sum, 0) : 0;
}

void Outlines::clear() {
    rows_.clear();
    groups_.clear();
    kept_.clear();
    written_.clear();
}

// The times and checksums go into a column of their own, so that their noise does not hide the repeats of the rest.
void Outlines::encode(std::string& out) const {
    std::array<std::string, 2> columns;
    std::array<char*, 2> next{};
    std::array<char, (std::tuple_size_v<Numbers> + 1) * most_varint_bytes> steady{};
    std::array<char, steady.size()> noisy{};
    Numbers before{};
    for (const Row& row : rows_) {
        const auto now = std::bit_cast<Numbers>(row.outline);
        std::uint64_t changed = 0;
        for (std::size_t i = 0; i < now.size(); ++i) {
            changed |= std::uint64_t{now[i] != before[i]} << i;
        }
        next = {put_varint(steady.data(), changed), noisy.data()};
        for (; changed != 0; changed &= changed - 1) {
            const auto i = static_cast<std::size_t>(std::countr_zero(changed));
            char*& to = next[i >= first_noisy ? 1 : 0];
            to = put_varint(to, (counters >> i & 1U) != 0 ? now[i] - before[i] : now[i]);
        }
        columns[0].append(steady.data(), next[0]);
        columns[1].append(noisy.data(), next[1]);
        before = now;
    }
    for (const std::string& column : columns) {
        append_varint(out, column.size());
        out += column;
    }
    for (const GroupOutline& group : groups_) {
        append_varint(out, std::uint64_t{group.number} << 5U | group.form);
        append_varint(out, group.count);
    }
    out += kept_;
    for (std::size_t number = 0; number < written_.size(); ++number) {
        if (written_[number] > 0) {
            append_varint(out, number);
            append_varint(out, written_[number]);
        }
    }
}

Outlines Outlines::decode(std::string_view bytes, std::uint64_t count) {
    ByteReader in{bytes};
    const std::string_view steady = in.take(in.varint());
    std::array columns{ByteReader{steady}, ByteReader{in.take(in.varint())}};
    Outlines read;
    read.rows_.reserve(std::min<std::uint64_t>(count, steady.size()));
    Numbers now{};
    std::uint64_t groups = 0;
    std::uint64_t kept = 0;
    for (; count > 0; --count) {
        std::uint64_t changed = columns[0].varint() % (std::uint64_t{1} << now.size());
        for (; changed != 0; changed &= changed - 1) {
            const auto i = static_cast<std::size_t>(std::countr_zero(changed));
            now[i] = columns[i >= first_noisy ? 1 : 0].varint() + ((counters >> i & 1U) != 0 ? now[i] : 0);
        }
        const Outline& outline = read.rows_.emplace_back(Row{std::bit_cast<Outline>(now), groups, kept}).outline;
        const std::uint64_t sizes = outline.group_count | outline.notes_size | outline.runs_size | outline.detail_size |
                                    outline.drawn_size | groups | kept;
        if (sizes >> 40U != 0 || outline.patch_size > outline.detail_size) {
            throw Error{"the sizes of a step make no sense"};
        }
        groups += outline.group_count;
        kept += outline.notes_size + outline.runs_size +
                (outline.keeps_detail() ? outline.detail_size + outline.drawn_size : 0);
    }
    for (; groups > 0; --groups) {
        const std::uint64_t form = in.varint();
        read.groups_.push_back({static_cast<std::uint32_t>(form >> 5U), static_cast<std::uint32_t>(in.varint()),
                                static_cast<std::uint8_t>(form & 31U)});
    }
    read.kept_ = in.take(kept);
    while (!in.empty()) {
        const std::uint64_t number = in.varint() % 0x1'0000;
        read.written_.resize(std::max<std::size_t>(read.written_.size(), number + 1));
        read.written_[number] = in.varint();
    }
    return read;
}

Details Outlines::find_details(std::string bytes) const {
    Details details{std::move(bytes)};
    details.starts.reserve(rows_.size() + 1);
    ByteReader in{details.bytes};
    for (const Row& row : rows_) {
        in.take(row.outline.keeps_detail() ? 0 : row.outline.detail_size + row.outline.drawn_size);
        details.starts.push_back(details.bytes.size() - in.rest().size());
    }
    return details;
}

} // namespace oecs::detail
