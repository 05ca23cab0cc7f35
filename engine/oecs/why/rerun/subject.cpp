#include <oecs/why/rerun/detail/subject.hpp>

#include <oecs/schema/compare.hpp>
#include <oecs/schema/value_copy.hpp>
#include <oecs/why/detail/leaves.hpp>

namespace oecs::detail {

namespace {

constexpr std::size_t most_watched_bytes = 1 << 16;

std::size_t sum_of(const ValueView& value) {
    return std::hash<std::string>{}(value ? to_json(value) : "");
}

WatchedBytes bit_of(const IdSet& ids, std::uint32_t id) {
    if (id / 64 >= ids.words().size()) {
        return {};
    }
    return {reinterpret_cast<const std::byte*>(ids.words().data()) + id / 8, 1,
            static_cast<std::uint8_t>(1U << id % 8)};
}

// A bit-field may share its first and its last byte with other fields.
void watch_proxied(const Proxy& proxy, const void* address, WatchedRanges& ranges) {
    if (proxy.bit_count == 0) {
        ranges[1] = {address, std::min(proxy.layout, most_watched_bytes)};
        return;
    }
    const auto* first = static_cast<const std::byte*>(address) + proxy.first_bit / 8;
    const unsigned last_bit = proxy.first_bit % 8 + proxy.bit_count - 1;
    const auto from_first = static_cast<std::uint8_t>(0xFFU << proxy.first_bit % 8);
    const auto up_to_last = static_cast<std::uint8_t>(0xFFU >> (7 - last_bit % 8));
    ranges[1] = {first, 1, last_bit < 8 ? static_cast<std::uint8_t>(from_first & up_to_last) : from_first};
    if (last_bit >= 8) {
        ranges[2] = {first + 1, last_bit / 8 - 1};
        ranges[3] = {first + last_bit / 8, 1, up_to_last};
    }
}

} // namespace

Pool* Subject::pool() {
    if (const TypeId type = pool_ == nullptr ? state_.schema.find(request_.type) : TypeId{}) {
        pool_ = &state_.tables.pool(type);
    }
    return pool_;
}

ValueRef Subject::row() {
    if (is_sent() || pool() == nullptr || !state_.tables.has(*pool_, request_.entity)) {
        return {};
    }
    return {pool_->type(), pool_->row(request_.entity.id())};
}

ValueView Subject::part_of(const ValueView& whole) {
    if (whole && !path_) {
        path_.emplace(whole.type(), request_.field);
    }
    return whole ? path_->find(whole) : whole;
}

bool Subject::is_there() {
    return request_.kind == CauseKind::Life ? state_.tables.entities.is_alive(request_.entity)
                                            : static_cast<bool>(part_of(row()));
}

std::string Subject::text() {
    if (!is_there()) {
        return {};
    }
    return request_.kind == CauseKind::Value ? to_json(part_of(row())) : "true";
}

void Subject::set(const std::string& json) {
    (void)part_of(row());
    parse_value(path_.value().at(row()), json);
}

void Subject::note_start() {
    text_at_start_ = text();
    if (!is_sent() && !state_.tables.entities.is_alive(request_.entity)) {
        entities_at_start_ = state_.tables.entities;
    }
    has_changed();
}

bool Subject::has_changed() {
    if (request_.kind != CauseKind::Value) {
        const bool there = !is_sent() && is_there();
        return std::exchange(was_there_, there) != there;
    }
    const ValueView part = part_of(row());
    if (part && last_seen_ ? equal(part, last_seen_) : !part && !last_seen_) {
        return false;
    }
    last_seen_ = part ? detached_copy(part) : Value{};
    return true;
}

WatchedRanges Subject::ranges() {
    WatchedRanges ranges{};
    if (request_.kind == CauseKind::Life) {
        ranges[0] = bit_of(state_.tables.entities.alive(), request_.entity.id());
    } else if (pool() != nullptr) {
        ranges[0] = bit_of(pool_->ids(), request_.entity.id());
    }
    if (request_.kind != CauseKind::Value || !row()) {
        return ranges;
    }
    // A part that is gone has changed somewhere in what held it.
    ValueView held = part_of(row());
    for (std::string field = request_.field;
         !held || (held.kind() == Kind::Bool && !held.is_proxied() && !path_->offset());) {
        const std::size_t cut = field.find_last_of(".[");
        field.resize(cut == std::string::npos ? 0 : cut);
        try {
            held = FieldPath{pool_->type(), field}.find(row());
        } catch (const Error&) {
            continue; // the cut fell within a key
        }
        if (field.empty() || held) {
            break;
        }
    }
    if (held.is_proxied()) {
        const auto [proxy, address] = held.held();
        watch_proxied(proxy, address, ranges);
        return ranges;
    }
    ranges[1] = {held.data(), std::min(held.type().size(), most_watched_bytes)};
    if (held.kind() == Kind::Text) {
        ranges[2] = {held.as_text().data(), std::min(held.as_text().size(), most_watched_bytes)};
    } else if (held.kind() == Kind::Managed && held.size() > 0) {
        ranges[2] = {held.element(0).data(), std::min(held.element(0).type().size(), most_watched_bytes)};
    }
    return ranges;
}

std::size_t Subject::count_new_rows(std::size_t whole) {
    std::size_t count = 0;
    if (pool() != nullptr) {
        pool_->ids().for_each([&](std::uint32_t id) {
            if (!entities_at_start_->is_alive(state_.tables.entities.at(id))) {
                count += sum_of({pool_->type(), pool_->row(id)}) == whole ? 1 : 0;
            }
        });
    }
    return count;
}

std::vector<ValueView> Subject::peers(const std::vector<SentValue>& sent, Entity loop_entity) const {
    std::vector<ValueView> found;
    for (const SentValue& one : sent) {
        if (one.loop_entity == loop_entity && one.value.type().name() == request_.type) {
            found.push_back(one.value);
        }
    }
    return found;
}

Baseline Subject::baseline() {
    Baseline made{.part = std::hash<std::string>{}(text()), .whole = sum_of(row())};
    made.twins = entities_at_start_ && row() ? count_new_rows(made.whole) : 0;
    return made;
}

Baseline Subject::baseline(const std::vector<SentValue>& sent, std::size_t index) {
    const SentValue& subject = sent[index];
    Baseline made{sum_of(part_of(subject.value)), sum_of(subject.value), 0, subject.loop_entity};
    for (const ValueView& peer : peers(sent, made.loop_entity)) {
        made.index = peer.data() == subject.value.data() ? made.count : made.index;
        made.twins += sum_of(peer) == made.whole ? 1 : 0;
        ++made.count;
    }
    return made;
}

TrialOutcome Subject::judge(const Baseline& baseline, const std::vector<SentValue>& sent) {
    const std::vector<ValueView> all = peers(sent, baseline.loop_entity);
    const auto is_twin = [&](const ValueView& peer) { return sum_of(peer) == baseline.whole; };
    const std::size_t twins = is_sent()            ? static_cast<std::size_t>(std::ranges::count_if(all, is_twin))
                              : baseline.twins > 0 ? count_new_rows(baseline.whole)
                                                   : 0;
    if (baseline.twins > 0 && twins >= baseline.twins) {
        return TrialOutcome::Same;
    }
    if (is_sent() && all.size() < baseline.count) {
        return TrialOutcome::NotMade;
    }
    const ValueView part = part_of(is_sent() ? all[baseline.index] : row());
    if (request_.task == RerunTask::FollowNan) {
        return find_not_finite(part) ? TrialOutcome::Same : TrialOutcome::OtherValue;
    }
    const std::string now = is_sent() ? (part ? to_json(part) : "") : text();
    if (std::hash<std::string>{}(now) == baseline.part) {
        return TrialOutcome::Same;
    }
    return now.empty() || now == text_at_start_ ? TrialOutcome::NotMade : TrialOutcome::OtherValue;
}

} // namespace oecs::detail
