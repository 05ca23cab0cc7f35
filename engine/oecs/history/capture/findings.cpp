#include <oecs/history/capture/findings.hpp>

#include <oecs/history/value_diff.hpp>

namespace oecs::detail {

std::optional<Finding> finding_of(const History& history, Moment holder, const StepFinding& kept) {
    if (kept.steps_back > holder - history.first()) {
        return std::nullopt;
    }
    const Moment number = holder - kept.steps_back;
    const Step& step = history.step(number);
    const Type& type = history.tip().types()->codec(kept.number).type();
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

bool FindingWatch::needs_marks(TypeId type) const {
    return state_.changes.wakes_game(type) || state_.progress.unseen.tracks_marks(type);
}

void FindingWatch::note_marks() {
    for (const TypeId type : state_.touched.types) {
        if (needs_marks(type)) {
            IdSet& marked = marked_.of(type).rows;
            state_.touched.by_type[type.index()].marked.for_each_word(
                [&](std::uint32_t word, std::uint64_t bits) { marked.insert_word(word, bits); });
        }
    }
}

std::vector<StepFinding> FindingWatch::take(const History& history, const Step& step, const WriteFinder::Notes& notes) {
    for (const auto& [type, ids] : notes.suspect_nans) {
        const Pool& pool = state_.tables.pool(type);
        PageIds suspects{ids.page};
        ids.for_each([&](std::uint32_t id) {
            if (has_nan({pool.type(), pool.row(id)})) {
                suspects.insert(id);
            }
        });
        for (const WriteGroup& group : step.writes) {
            if (!suspects.empty() && group.type != nullptr && group.type->name() == pool.type().name() &&
                !is_removal(group.kind)) {
                find_nans(history.tip(), group, suspects);
            }
        }
    }
    std::vector<StepFinding> found = std::exchange(missed_, {});
    found.insert(found.end(), nans_.begin(), nans_.end());
    return found;
}

void FindingWatch::find_nans(const Image& tip, const WriteGroup& group, const PageIds& suspects) {
    const std::optional<std::size_t> index = ChunkReader::find(group, suspects.first_id());
    if (!index) {
        return;
    }
    const RowCodec& codec = tip.types()->codec(group.number);
    const ChunkReader chunk{group, codec, *index};
    (chunk.ids() & suspects).for_each([&](std::uint32_t id) {
        std::string row{tip.find(group.number)->at(id)};
        const Value after = codec.value(row);
        Value before;
        if (!is_addition(group.kind)) {
            chunk.read_row(id, false, row);
            before = codec.value(row);
        }
        const std::optional<std::string> field = find_new_nan(before, after);
        if (!field) {
            return;
        }
        if (const auto known = std::ranges::find(nans_, group.number, &StepFinding::number); known != nans_.end()) {
            ++known->count;
        } else {
            const Entity entity = make_entity(id, state_.tables.entities.versions()[id]);
            nans_.push_back({.is_nan = true, .entity = entity, .number = group.number, .field = *field});
        }
    });
}

void FindingWatch::note_step(const History& history) {
    constexpr std::size_t most_waiting = 100'000; // a program may never post
    const Moment number = history.last() - 1;
    const std::vector<WriteGroup>& writes = history.step(number).writes;
    for (std::size_t group = 0; group < writes.size() && unmarked_.size() < most_waiting; ++group) {
        if (!writes[group].marked && needs_marks(state_.schema.find(writes[group].type->name()))) {
            unmarked_.emplace_back(number, group);
        }
    }
    for (const StepFinding& nan : std::exchange(nans_, {})) {
        tell(history, number, nan);
    }
}

void FindingWatch::note_post(const History& history) {
    for (const auto& [number, group] : unmarked_) {
        if (number < history.first()) {
            continue;
        }
        const WriteGroup& writes = history.step(number).writes[group];
        IdSet forgotten = history.ids(number, group);
        marked_.of(state_.schema.find(writes.type->name()))
            .rows.for_each_word([&](std::uint32_t word, std::uint64_t bits) { forgotten.erase_word(word, bits); });
        if (const auto index = history.index_of(number, group, forgotten.next(0))) {
            const Write write = history.write(number, group, *index);
            const std::vector<FieldChange> fields = changed_fields(write.before, write.after, 1);
            missed_.push_back({.steps_back = static_cast<std::uint32_t>(history.last() - number),
                               .entity = write.entity,
                               .number = writes.number,
                               .field = fields.empty() ? "" : fields[0].field,
                               .count = static_cast<std::uint32_t>(forgotten.count())});
            tell(history, history.last(), missed_.back());
        }
    }
    unmarked_.clear();
    marked_.clear();
}

void FindingWatch::tell(const History& history, Moment holder, const StepFinding& kept) const {
    if (const std::optional<Finding> finding = callback ? finding_of(history, holder, kept) : std::nullopt) {
        callback(*finding);
    }
}

void FindingWatch::fail(const History& history, const Type* type, const std::string& message) const {
    if (callback) {
        callback({.kind = Finding::Kind::Failure,
                  .step = history.last(),
                  .writer = state_.writer,
                  .tick = state_.progress.clock.tick,
                  .type = type,
                  .message = message});
    }
}

void FindingWatch::reset() {
    unmarked_.clear();
    marked_.clear();
    missed_.clear();
}

} // namespace oecs::detail
