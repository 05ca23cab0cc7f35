#include <oecs/history/capture/findings.hpp>

#include <oecs/history/value_diff.hpp>
#include <oecs/schema/entity_text.hpp>
#include <oecs/snapshot/type_table.hpp>

namespace oecs::detail {

namespace {

// A program may never post, so only this much of its unmarked writes is kept.
constexpr std::size_t most_waiting_bytes = std::size_t{64} << 20U;

} // namespace

std::optional<Finding> finding_of(const History& history, Moment holder, const StepFinding& kept) {
    if (kept.steps_back > holder - history.first()) {
        return std::nullopt;
    }
    const Moment number = holder - kept.steps_back;
    const Step step = history.outline(number);
    const Type& type = history.recorded_types()->codec(kept.number).type();
    const std::string place = field_text(type, kept.field) + " of " +
                              (kept.entity == Entity::singleton ? "the singleton" : to_string(kept.entity)) +
                              (kept.count > 1 ? " and " + std::to_string(kept.count - 1) + " more" : "");
    const std::string deed =
        kept.is_nan
            ? " made " + place + " NaN"
            : " changed " + place + " without marking it, so its observers were not told; use patch or mark_modified";
    return Finding{.kind = kept.is_nan ? Finding::Kind::NotANumber : Finding::Kind::ForgottenMark,
                   .step = number,
                   .writer = step.writer,
                   .tick = step.tick,
                   .entity = kept.entity,
                   .type = &type,
                   .field = kept.field,
                   .count = kept.count,
                   .message = writer_text(step) + deed};
}

const RowCodec& FindingWatch::plain_codec(std::uint32_t number) {
    if (!plain_codecs_.contains(number)) {
        TypeTableWriter table;
        const std::size_t index = table.add(image_.types()->codec(number).type());
        std::string bytes;
        PackWriter out{bytes};
        table.write(out.array(2).unsigned_integer(index));
        const PackDocument document{bytes};
        plain_codecs_.emplace(number, TypeTable{document.root().item(1)}.at(document.root().item(0)));
    }
    return plain_codecs_.at(number);
}

void FindingWatch::note_nan(std::uint32_t number, Entity entity, std::optional<std::string_view> before,
                            std::string_view after) {
    const RowCodec& codec = plain_codec(number);
    const auto known = std::ranges::find_if(
        found, [&](const StepFinding& finding) { return finding.is_nan && finding.number == number; });
    if (known != found.end() && (!before || codec.count_nans(*before) < codec.count_nans(after))) {
        ++known->count;
    } else if (const auto field = find_new_nan(before ? codec.value(*before) : Value{}, codec.value(after))) {
        known != found.end() ? (void)++known->count
                             : found.push_back({.is_nan = true, .entity = entity, .number = number, .field = *field});
    }
}

void FindingWatch::note_marks(std::uint32_t number, const PageIds& marked) {
    marked.add_to(marked_[number]);
}

void FindingWatch::stop_watching(std::uint32_t number) {
    if (marked_.erase(number) > 0) {
        std::erase_if(unmarked_, [&](const auto& waiting) { return waiting.second.number == number; });
    }
}

void FindingWatch::note_step(Moment number, Span<const WriteGroup> writes) {
    for (const WriteGroup& group : writes) {
        if (!group.marked && marked_.contains(group.number) && unmarked_bytes_ < most_waiting_bytes) {
            unmarked_.emplace_back(number, group);
            unmarked_bytes_ += sizeof group + group.bytes.size();
        }
    }
}

// A row that was never marked has had only unmarked writes since, so it is followed back through those if all of
// them were kept.
std::string FindingWatch::changed_field(std::size_t index, std::uint32_t id) {
    constexpr std::size_t most_followed = 256;
    const std::uint32_t number = unmarked_[index].second.number;
    if (unmarked_bytes_ >= most_waiting_bytes || unmarked_.size() - index > most_followed ||
        !image_.find(number)->ids().contains(id)) {
        return {};
    }
    const RowCodec& codec = plain_codec(number);
    std::string before{image_.find(number)->at(id)};
    std::string after;
    for (std::size_t later = unmarked_.size(); later-- > index;) {
        const WriteGroup& group = unmarked_[later].second;
        if (const auto place = group.number == number ? ChunkReader::find(group, id) : std::nullopt) {
            if (const ChunkReader chunk{group, codec, *place}; chunk.ids().contains(id)) {
                after = before;
                chunk.read_row(id, false, before);
            }
        }
    }
    const Value old_value = codec.value(before);
    const Value new_value = codec.value(after);
    const std::vector<FieldChange> fields = changed_fields(old_value, new_value, 1);
    return fields.empty() ? "" : fields[0].field;
}

void FindingWatch::note_post(Moment next) {
    for (std::size_t index = 0; index < unmarked_.size(); ++index) {
        const auto& [number, group] = unmarked_[index];
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        for (std::size_t chunk = 0; chunk < group.chunks.size(); ++chunk) {
            const PageIds written = ChunkReader{group, image_.types()->codec(group.number), chunk}.ids();
            const PageIds forgotten = written - marked_[group.number];
            first = count == 0 && !forgotten.empty() ? forgotten.span().first : first;
            count += forgotten.count();
        }
        if (count > 0) {
            found.push_back({.steps_back = static_cast<std::uint32_t>(next - number),
                             .entity = make_entity(first, image_.version(first)),
                             .number = group.number,
                             .field = changed_field(index, first),
                             .count = count});
        }
    }
    forget_marks();
}

void FindingWatch::forget_marks() {
    unmarked_.clear();
    unmarked_bytes_ = 0;
    marked_.clear();
}

} // namespace oecs::detail
