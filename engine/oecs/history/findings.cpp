#include <oecs/history/detail/findings.hpp>

#include <oecs/history/value_diff.hpp>

namespace oecs::detail {

namespace {

Finding finding_for(Finding::Kind kind, const History& history, const Write& write, std::string field) {
    const Step& step = history.step(write.step);
    return {kind, write.step, step.writer, step.tick, write.entity, write.type, std::move(field)};
}

std::string place_text(const Finding& finding) {
    const std::string others = finding.count > 1 ? " and " + std::to_string(finding.count - 1) + " more" : "";
    return field_text(*finding.type, finding.field) + " of " +
           (finding.entity == Entity::singleton ? "the singleton" : to_string(finding.entity)) + others;
}

} // namespace

void FindingWatch::note_marks() {
    for (const TypeId type : state_.touched.types) {
        if (callback && state_.changes.wakes_game(type)) {
            IdSet& marked = marked_.of(type).rows;
            state_.touched.by_type[type.index()].marked.for_each_word(
                [&](std::uint32_t word, std::uint64_t bits) { marked.insert_word(word, bits); });
        }
    }
}

void FindingWatch::note_step(const History& history, const Comparer::Notes& notes) {
    if (!callback) {
        return;
    }
    constexpr std::size_t most_waiting = 100'000; // a program may never post
    const Moment number = history.last() - 1;
    const std::vector<WriteGroup>& writes = history.step(number).writes;
    for (std::size_t group = 0; group < writes.size() && unmarked_.size() < most_waiting; ++group) {
        if (!writes[group].marked && state_.changes.wakes_game(state_.schema.find(writes[group].type->name()))) {
            unmarked_.emplace_back(number, group);
        }
    }
    find_nans(history, notes);
}

void FindingWatch::find_nans(const History& history, const Comparer::Notes& notes) const {
    const Moment number = history.last() - 1;
    const std::vector<WriteGroup>& writes = history.step(number).writes;
    std::map<TypeId, Finding> found;
    for (const auto& [type, ids] : notes.suspect_nans) {
        const Pool& pool = state_.tables.pool(type);
        ids.for_each([&, type = type](std::uint32_t id) {
            if (!has_nan({pool.type(), pool.row(id)})) {
                return;
            }
            for (std::size_t group = 0; group < writes.size(); ++group) {
                const bool fits = writes[group].type != nullptr && writes[group].type->name() == pool.type().name() &&
                                  !is_removal(writes[group].kind);
                const auto index = fits ? history.index_of(number, group, id) : std::nullopt;
                const Write write = index ? history.write(number, group, *index) : Write{};
                if (const auto field = find_new_nan(write.before, write.after)) {
                    const auto [known, is_first] =
                        found.try_emplace(type, finding_for(Finding::Kind::NotANumber, history, write, *field));
                    known->second.count += is_first ? 0 : 1;
                }
            }
        });
    }
    for (auto& [type, finding] : found) {
        finding.message = writer_text(history.step(number)) + " made " + place_text(finding) + " NaN";
        callback(finding);
    }
}

void FindingWatch::note_post(const History& history) {
    for (const auto& [number, group] : unmarked_) {
        if (number < history.first()) {
            continue;
        }
        const TypeId type = state_.schema.find(history.step(number).writes[group].type->name());
        IdSet forgotten = history.ids(number, group);
        marked_.of(type).rows.for_each_word(
            [&](std::uint32_t word, std::uint64_t bits) { forgotten.erase_word(word, bits); });
        if (const auto index = history.index_of(number, group, forgotten.next(0))) {
            const Write write = history.write(number, group, *index);
            const std::vector<FieldChange> fields = changed_fields(write.before, write.after, 1);
            Finding finding =
                finding_for(Finding::Kind::ForgottenMark, history, write, fields.empty() ? "" : fields[0].field);
            finding.count = forgotten.count();
            finding.message = writer_text(history.step(number)) + " changed " + place_text(finding) +
                              " without marking it, so its observers were not told; use patch or mark_modified";
            callback(finding);
        }
    }
    reset();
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
}

} // namespace oecs::detail
