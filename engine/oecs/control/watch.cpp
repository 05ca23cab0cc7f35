#include <oecs/control/watch.hpp>

#include <oecs/control/amounts.hpp>
#include <oecs/control/term.hpp>
#include <oecs/core/state/state.hpp>
#include <oecs/core/world.hpp>
#include <oecs/history/rows/row_scan.hpp>
#include <oecs/history/value_diff.hpp>
#include <oecs/schema/value_copy.hpp>

#include <algorithm>
#include <bit>

namespace oecs::detail {

namespace {

using ConditionKind = Condition::Kind;

constexpr std::size_t longest_value = 80;

std::uint64_t count_nans(ValueView value) {
    if (!has_nan(value)) {
        return 0;
    }
    if (value.kind() != Kind::Struct) {
        return 1;
    }
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < value.type().fields().size(); ++i) {
        count += count_nans(value.field(i));
    }
    return count;
}

// A number is its own digest; only for text and containers can two values share one.
std::uint64_t digest(ValueView value) {
    if (is_floating(value.kind())) {
        return std::bit_cast<std::uint64_t>(value.as_double());
    }
    return is_integer(value.kind()) || value.kind() == Kind::Enum ? value.as_uint()
                                                                  : std::hash<std::string>{}(to_json(value));
}

std::string when(std::uint64_t tick) {
    return "tick " + std::to_string(tick) + ": ";
}

std::uint64_t watched_matches(const World& world, const TextQuery& query, std::uint32_t word, std::uint64_t among) {
    const std::uint64_t singletons = word == 0 ? among & IdSet::bit(Entity::singleton.id()) : 0;
    return query.match_word(word, among) | (singletons != 0 && singletons_meet(world, query) ? singletons : 0);
}

Entity lowest_entity(const World& world, const IdSet& ids) {
    return ids.contains(Entity::singleton.id()) ? Entity::singleton : world.find(ids.next(0));
}

Entity first_entity_in(ValueView value) {
    Entity first;
    replace_entities(detached_copy(value).ref(), [&](Entity entity) {
        first = first ? first : entity;
        return entity;
    });
    return first;
}

} // namespace

bool reads_world(const Condition& condition) {
    return condition.kind == ConditionKind::Match || condition.kind == ConditionKind::Change ||
           condition.kind == ConditionKind::NotANumber || condition.kind == ConditionKind::Count;
}

Hit system_hit(const std::string& system, Moment number, std::uint64_t tick) {
    return {.step = number,
            .moment = number,
            .tick = tick,
            .writer = system,
            .message = when(tick) + system + " is about to run"};
}

Watch::Watch(Condition condition, const World& world) : condition_(std::move(condition)), world_(world) {
    start();
}

void Watch::start() {
    fingerprints_.clear();
    matching_ = {};
    if (condition_.kind == ConditionKind::Match || condition_.kind == ConditionKind::Count) {
        const TextQuery& query = query_.emplace(world_, condition_.subject);
        for (std::uint32_t word = 0; word < query.word_count(); ++word) {
            matching_.insert_word(word, watched_matches(world_, query, word, ~std::uint64_t{0}));
        }
        match_count_ = matching_.count();
    } else if (condition_.kind == ConditionKind::Change) {
        const std::string name = quote_name(condition_.subject);
        Scanner in{name};
        type_ = read_type(in, world_.schema());
        if (!path_.emplace(world_.schema().type(type_), condition_.field).empty()) {
            note_column(type_);
        }
    } else if (condition_.kind == ConditionKind::NotANumber) {
        std::ranges::for_each(world_.schema().ids(), [this](TypeId type) { note_column(type); });
    }
}

void Watch::note_column(TypeId type) {
    if (world_.schema().type(type).is_component()) {
        first_changed(type, state_of(world_).tables.pool(type).ids());
    }
}

std::uint64_t Watch::fingerprint(TypeId type, std::uint32_t id) const {
    const Pool& pool = state_of(world_).tables.pool(type);
    if (!pool.contains(id) || pool.type().is_tag()) {
        return 0;
    }
    const ValueView value{pool.type(), pool.row(id)};
    if (!path_) {
        constexpr std::size_t lane = sizeof(std::uint32_t);
        const bool has_lanes = pool.type().is_trivial() && pool.type().alignment() >= lane;
        const bool is_clean =
            has_lanes && !may_hold_nan(static_cast<const std::uint32_t*>(value.data()), pool.type().size() / lane);
        return is_clean ? 0 : count_nans(value);
    }
    constexpr std::uint64_t no_such_part = 0x9E37'79B9'7F4A'7C15;
    const ValueView part = path_->find(value);
    return part ? digest(part) : no_such_part;
}

std::uint32_t Watch::first_changed(TypeId type, const IdSet& ids) {
    fingerprints_.resize(std::max<std::size_t>(fingerprints_.size(), type.index() + 1));
    std::vector<std::uint64_t>& known = fingerprints_[type.index()];
    std::uint32_t first = IdSet::none;
    const auto note = [&](std::uint32_t id) {
        // One entity's fingerprint needs no room for the ids below it.
        const std::size_t slot = condition_.entity ? 0 : id;
        const std::uint64_t now = fingerprint(type, id);
        const std::uint64_t before = slot < known.size() ? known[slot] : 0;
        if (now != before) {
            known.resize(std::max(known.size(), slot + 1));
            known[slot] = now;
            first = path_ || now > before ? std::min(first, id) : first;
        }
    };
    if (!condition_.entity) {
        ids.for_each(note);
    } else if (ids.contains(condition_.entity.id())) {
        note(condition_.entity.id());
    }
    return first;
}

IdSet Watch::follow_matches(const History& history, Moment number) {
    const TextQuery& query = query_.value(); // NOLINT(bugprone-unchecked-optional-access): `start` made it
    const Step step = history.outline(number);
    std::vector<TypeId> named = query.named_types();
    named.push_back(world_.schema().find(type_of<Prefab>().name()));
    const auto forget = [this](std::uint32_t word, std::uint64_t bits) {
        match_count_ -= static_cast<std::uint64_t>(std::popcount(matching_.word(word) & bits));
        matching_.erase_word(word, bits);
    };
    IdSet written;
    for (std::size_t group = 0; group < step.writes.size(); ++group) {
        const Type* type = step.writes[group].type;
        if (type != nullptr && !query.searches_labels() &&
            std::ranges::find(named, world_.schema().find(type->name())) == named.end()) {
            continue;
        }
        history.ids(number, group).for_each_word([&](std::uint32_t word, std::uint64_t bits) {
            written.insert_word(word, bits);
            // The step may have given the id to another entity, which is new whatever the old one matched.
            forget(word, step.writes[group].kind == ChangeKind::EntityRemoved ? bits : 0);
        });
    }
    if (query.follows_links()) {
        query.add_dependents(IdSet{written}, written);
    }
    IdSet fresh;
    written.for_each_word([&](std::uint32_t word, std::uint64_t bits) {
        const std::uint64_t now = watched_matches(world_, query, word, bits);
        forget(word, bits & ~now);
        fresh.insert_word(word, matching_.insert_word(word, now));
    });
    match_count_ += fresh.count();
    return fresh;
}

bool Watch::check_count(const History& history, Hit& hit) {
    const std::uint64_t before = match_count_;
    const IdSet fresh = follow_matches(history, hit.step);
    if (condition_.bound.admits(before) || !condition_.bound.admits(match_count_)) {
        return false;
    }
    hit.entity = match_count_ > before ? lowest_entity(world_, fresh) : Entity::null;
    hit.message = hit.writer + " took the count of " + (condition_.subject.empty() ? "entities" : condition_.subject) +
                  " from " + std::to_string(before) + " to " + std::to_string(match_count_);
    return true;
}

bool Watch::check_match(const History& history, Hit& hit) {
    const IdSet fresh = follow_matches(history, hit.step);
    if (fresh.empty()) {
        return false;
    }
    hit.entity = lowest_entity(world_, fresh);
    const std::size_t others = fresh.count() - 1;
    hit.message = hit.writer + " made " + owner_text(hit.entity) +
                  (others > 0 ? " and " + std::to_string(others) + " more" : "") + " match " + condition_.subject;
    return true;
}

bool Watch::check_values(const History& history, Hit& hit) {
    const std::vector<WriteGroup> writes = history.outline(hit.step).writes;
    std::optional<Write> culprit;
    for (std::size_t group = 0; group < writes.size(); ++group) {
        const TypeId type = writes[group].type != nullptr ? world_.schema().find(writes[group].type->name()) : TypeId{};
        if (!type || (path_ && type != type_)) {
            continue;
        }
        const IdSet ids = history.ids(hit.step, group);
        const bool whole = path_ && path_->empty();
        std::uint32_t id = whole ? IdSet::none : first_changed(type, ids);
        if (whole || (path_ && writes[group].kind != ChangeKind::ComponentModified)) {
            id = condition_.entity ? condition_.entity.id() : ids.next(0);
        }
        if (const auto index = id == IdSet::none ? std::nullopt : history.index_of(hit.step, group, id)) {
            Write write = history.write(hit.step, group, *index);
            const bool watched = !condition_.entity || write.entity == condition_.entity;
            if (watched && (!culprit || id < culprit->entity.id())) {
                culprit = std::move(write);
            }
        }
    }
    if (culprit) {
        describe(*culprit, hit);
    }
    return culprit.has_value();
}

void Watch::describe(const Write& write, Hit& hit) const {
    hit.entity = write.entity;
    hit.type = write.type->name();
    const std::string owner = owner_text(write.entity);
    if (!path_) {
        hit.field = find_new_nan(write.before, write.after).value_or("");
        hit.message = hit.writer + " made " + owner + ' ' + field_text(*write.type, hit.field) + " NaN";
        return;
    }
    hit.field = condition_.field;
    if (write.kind != ChangeKind::ComponentModified) {
        hit.message = hit.writer + (write.after ? " added " : " removed ") + condition_.subject +
                      (write.after ? " to " : " from ") + owner;
        return;
    }
    hit.message = hit.writer + " changed " + owner;
    for (const FieldChange& change : changed_fields(write.before, write.after)) {
        if (fields_overlap(change.field, condition_.field)) {
            const auto text = [](ValueView value) { return value ? preview(value, longest_value) : "nothing"; };
            hit.field = change.field;
            hit.message +=
                ' ' + field_text(*write.type, change.field) + ": " + text(change.before) + " -> " + text(change.after);
            return;
        }
    }
}

bool Watch::is_subject(const Type& type) const {
    return condition_.subject.empty() || condition_.subject == type.name() || condition_.subject == type.short_name();
}

bool Watch::check_command(const Step& step, Hit& hit) const {
    const bool fails = condition_.kind == ConditionKind::Failure;
    if (step.kind != StepKind::Command || !step.command || (fails ? !step.error : step.continues) ||
        !is_subject(step.command.type())) {
        return false;
    }
    hit.entity = first_entity_in(step.command);
    hit.type = step.command.type().name();
    hit.message =
        command_line(world_, step.command, 2 * longest_value) + (step.error ? " failed: " + *step.error : " ran");
    return true;
}

bool Watch::check_event(const Step& step, Hit& hit) const {
    if (!step.extras) {
        return false;
    }
    const std::vector<StoredEvent>& emitted = step.extras->emitted;
    const auto is_watched = [this](const StoredEvent& event) { return is_subject(event.value.type()); };
    const auto first = std::ranges::find_if(emitted, is_watched);
    if (first == emitted.end()) {
        return false;
    }
    const auto others = std::count_if(first + 1, emitted.end(), is_watched);
    hit.entity = first_entity_in(first->value);
    hit.type = first->value.type().name();
    hit.message = hit.writer + " emitted " + command_line(world_, first->value, 2 * longest_value) +
                  (others > 0 ? " and " + std::to_string(others) + " more" : "");
    return true;
}

bool Watch::check_time(const Step& step, Hit& hit) const {
    const bool is_game_code =
        step.kind == StepKind::System || step.kind == StepKind::Command || step.kind == StepKind::Subscriber;
    if (!is_game_code || step.nanoseconds < condition_.nanoseconds ||
        (!condition_.subject.empty() && (step.kind != StepKind::System || step.writer.name() != condition_.subject))) {
        return false;
    }
    // Three digits are as many as a measured time can bear.
    std::uint64_t unit = 1;
    while (step.nanoseconds / unit >= 1000) {
        unit *= 10;
    }
    hit.message = hit.writer + " took " + nanoseconds_text((step.nanoseconds + unit / 2) / unit * unit);
    return true;
}

bool Watch::is_met(const History& history, const Step& step, Hit& hit) {
    switch (condition_.kind) {
    case ConditionKind::Match:
        return check_match(history, hit);
    case ConditionKind::Count:
        return check_count(history, hit);
    case ConditionKind::Change:
    case ConditionKind::NotANumber:
        return check_values(history, hit);
    case ConditionKind::Event:
        return check_event(step, hit);
    case ConditionKind::Slow:
        return check_time(step, hit);
    default:
        return check_command(step, hit);
    }
}

std::optional<Hit> Watch::check(const History& history, Moment number) {
    const Step& step = history.step(number);
    if (step.kind == StepKind::Load) {
        start();
        return std::nullopt;
    }
    if (condition_.kind == ConditionKind::System) {
        const bool runs = step.kind == StepKind::System && !step.continues && step.writer.name() == condition_.subject;
        return runs ? std::optional{system_hit(condition_.subject, number, step.tick)} : std::nullopt;
    }
    if (reads_world(condition_) && step.writes.empty()) {
        return std::nullopt;
    }
    Hit hit{.step = number, .moment = number + 1, .tick = step.tick, .writer = writer_text(step)};
    if (!is_met(history, step, hit)) {
        return std::nullopt;
    }
    hit.message.insert(0, when(step.tick));
    return hit;
}

} // namespace oecs::detail
