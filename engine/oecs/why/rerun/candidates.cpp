#include <oecs/why/rerun/detail/candidates.hpp>

#include <oecs/history/value_diff.hpp>
#include <oecs/schema/hidden_parts.hpp>
#include <oecs/schema/lifecycle.hpp>
#include <oecs/schema/value_copy.hpp>
#include <oecs/systems/scheduler.hpp>

namespace oecs::detail {

namespace {

constexpr std::size_t most_candidates = 250'000;
constexpr std::size_t most_entities_in_play = 12;

/// Whether a read was made on the way to the write, and whether in another turn of a loop round the write.
std::pair<bool, bool> place_of_read(std::uint32_t number, const SurveyedRead& read, const SurveyPoint& write) {
    bool is_near = read.turn == 0;
    bool is_aside = false;
    for (std::size_t i = 0; i < write.loop_count; ++i) {
        const SurveyPoint::OpenLoop& loop = write.loops[i];
        is_near = is_near || read.turn == loop.turn;
        is_aside = is_aside || (number >= loop.reads_before && number < loop.reads_before_turn);
    }
    // A behaviour's singletons are fetched in its first turn, for all turns.
    const bool is_singleton = read.source == SurveyedRead::Source::Row && read.key == Entity::singleton.bits();
    return {is_near || is_singleton, is_aside && !is_singleton};
}

std::size_t salt_of(std::size_t candidate, Variation variation) {
    return ((candidate * 8 + static_cast<std::size_t>(variation) + 1) * 0x9E3779B97F4A7C15U) >> 40U;
}

} // namespace

Candidates::Candidates(State& state, const RerunRequest& request, const SurveyResult& survey, const ValueRef& command)
    : state_(state), request_(request), labeller_(*state.world), own_{request.entity} {
    for (std::size_t i = 0; i < survey.point.loop_count; ++i) {
        own_.push_back(survey.point.loops[i].entity);
    }
    note_unheard_reads(command);
    note_reads(survey);
    // What is near the write comes first, so that a limit falls on the rest.
    std::ranges::stable_partition(reads_, &ReadValue::is_near);
    places_.clear();
    for (std::size_t read = 0; read < reads_.size() && !is_cut_short_; ++read) {
        add_candidates(read, true);
    }
    note_presences();
}

CandidateSet Candidates::where(const std::function<bool(const Candidate&)>& test) const {
    CandidateSet set;
    for (std::size_t index = 0; index < all_.size(); ++index) {
        if (test(all_[index])) {
            set.push_back(index);
        }
    }
    return set;
}

bool Candidates::is_own(const ReadValue& read) const {
    return read.entity ? std::ranges::find(own_, read.entity) != own_.end() : !read.type;
}

bool Candidates::is_written(const ReadValue& read) const {
    return read.kind == CauseKind::Value && read.entity == request_.entity && !read.is_previous &&
           state_.schema.type(read.type).name() == request_.type;
}

bool Candidates::is_subject(const Candidate& candidate) const {
    return is_written(reads_[candidate.read]) && fields_overlap(candidate.leaf.field, request_.field);
}

ReadValue* Candidates::note(CauseKind kind, Entity entity, TypeId type, bool is_previous, std::uint32_t event) {
    // What the step has made itself is no input.
    const WorldTables* const tables = is_previous ? state_.progress.previous.get() : &state_.tables;
    if (tables == nullptr || (type && type.index() >= tables->pool_count())) {
        return nullptr;
    }
    const auto& events = state_.progress.events;
    if (kind == CauseKind::Event ? type.index() >= events.size() || event >= events[type.index()].size()
                                 : !tables->entities.is_alive(entity)) {
        return nullptr;
    }
    const std::uint64_t key =
        (type ? std::uint64_t{type.index()} + 1 : 0) << 33U | std::uint64_t{is_previous} << 32U | entity.bits() | event;
    const auto [place, is_new] = places_.try_emplace(key, reads_.size());
    if (is_new) {
        ReadValue& read = reads_.emplace_back(ReadValue{kind, entity, {}, type, is_previous});
        if (kind == CauseKind::Event) {
            StoredEvent& stored = state_.progress.events[type.index()][event];
            read.value = stored.value.ref();
            read.serial = stored.serial;
        } else if (type && tables->pool(type).contains(entity.id())) {
            read.value = {tables->pool(type).type(), tables->pool(type).row(entity.id())};
        }
    }
    return &reads_[place->second];
}

void Candidates::note_unheard_reads(const ValueRef& command) {
    if (command) {
        reads_.push_back({.kind = CauseKind::Command, .value = command, .is_near = true, .is_aside = false});
    }
    // A subscriber is called with copies of the newest events.
    const Batch<EventReport>& reports = state_.event_feed.delivering();
    std::uint64_t serial = state_.progress.next_event - state_.event_feed.count_waiting() - reports.size();
    for (const EventReport& report : reports) {
        reads_.push_back({.kind = CauseKind::Event,
                          .value = const_cast<Value&>(report.value).ref(),
                          .serial = serial++,
                          .is_near = true,
                          .is_aside = false});
    }
    for (const SystemHost* group : state_.groups) {
        const SystemSlot* const system = static_cast<const Scheduler*>(group)->find(state_.writer.name());
        if (system != nullptr && system->writer() == state_.writer && system->state()) {
            reads_.push_back(
                {.kind = CauseKind::SystemState, .value = system->state(), .is_near = true, .is_aside = false});
        }
    }
}

void Candidates::note_reads(const SurveyResult& survey) {
    using Source = SurveyedRead::Source;
    const std::uint32_t count = survey.point.reads;
    const std::size_t first_kept =
        survey.read_count - std::min<std::size_t>(survey.read_count, SurveyResult::most_reads);

    bool has_all = first_kept == 0;
    for (std::uint32_t number = count; number-- > first_kept;) {
        const SurveyedRead& read = survey.reads[number % SurveyResult::most_reads];
        if (read.source == Source::WholePool) {
            whole_pools_.insert(read.type.index());
            continue;
        }
        const auto [is_near, is_aside] = place_of_read(number, read, survey.point);
        if (!is_near && reads_.size() >= most_candidates) {
            has_all = false;
            continue;
        }
        ReadValue* const noted = read.source == Source::Event
                                     ? note(CauseKind::Event, {}, read.type, false, read.key)
                                     : note(read.source == Source::Life ? CauseKind::Life : CauseKind::Value,
                                            entity_from_bits(read.key), read.type, read.source == Source::PreviousRow);
        if (noted != nullptr) {
            noted->is_near = noted->is_near || is_near;
            noted->is_aside = noted->is_aside && is_aside;
        }
    }
    for (const std::uint32_t type : whole_pools_) {
        if (type < state_.tables.pool_count()) {
            state_.tables.pool(TypeId{type}).ids().for_each([&](std::uint32_t id) {
                has_all = has_all && reads_.size() < most_candidates;
                has_all ? void(note(CauseKind::Value, state_.tables.entities.at(id), TypeId{type})) : void();
            });
        }
    }
    has_lost_reads_ = !has_all;
}

void Candidates::add_candidates(std::size_t read, bool with_leaves) {
    const ReadValue& value = reads_[read];
    const std::size_t column = std::size_t{value.type ? value.type.index() + 1U : 0U} * 4 + (value.value ? 0 : 1);
    const bool can_be_added = value.type && value.type != prefab_type &&
                              state_.schema.type(value.type).role() == Role::Component &&
                              state_.schema.type(value.type).kind() != Kind::Managed;
    const bool can_go = value.kind == CauseKind::Event ||
                        (value.kind == CauseKind::Value && value.type != prefab_type) ||
                        (value.kind == CauseKind::Life && value.entity != Entity::singleton && !is_own(value));
    if (!value.is_previous && (value.value || !value.type ? can_go : can_be_added) && !is_written(value)) {
        all_.push_back({Candidate::What::Presence, read, {.value = {}, .field = {}, .column = column}});
    }
    if (!value.value || !with_leaves) {
        return;
    }
    if (value.kind == CauseKind::Value && value.value.kind() != Kind::Managed && has_hidden_parts(value.value.type())) {
        all_.push_back({Candidate::What::Cache, read, {.value = {}, .field = {}, .column = column + 2}});
    }
    visit_leaves(value.value, [&](Leaf&& leaf) {
        all_.push_back({Candidate::What::Leaf, read, std::move(leaf)});
        is_cut_short_ = all_.size() >= most_candidates;
        return !is_cut_short_;
    });
}

void Candidates::note_presences() {
    std::vector<Entity> in_play;
    const auto bring_in = [&](Entity entity) {
        if (state_.tables.entities.is_alive(entity) && in_play.size() < most_entities_in_play &&
            std::ranges::find(in_play, entity) == in_play.end()) {
            in_play.push_back(entity);
        }
    };
    std::ranges::for_each(own_, bring_in);
    bring_in(Entity::singleton);
    for (const Candidate& candidate : all_) {
        if (const ReadValue& read = reads_[candidate.read]; read.is_near) {
            bring_in(read.entity);
            const ValueRef& leaf = candidate.leaf.value;
            bring_in(leaf && leaf.kind() == Kind::Entity ? leaf.as_entity() : Entity{});
        }
    }
    std::set<std::pair<Entity, std::uint32_t>> known;
    for (const ReadValue& read : reads_) {
        if (!read.is_previous && std::ranges::find(in_play, read.entity) != in_play.end()) {
            known.emplace(read.entity, read.type.index());
        }
    }
    for (const Entity entity : in_play) {
        std::vector<TypeId> types = state_.schema.ids();
        // Any entity at all would change a count by gaining the component.
        std::erase_if(types, [&](TypeId type) {
            return !state_.schema.type(type).is_component() || whole_pools_.contains(type.index());
        });
        types.emplace_back();
        for (const TypeId type : types) {
            if (!known.contains({entity, type.index()})) {
                note(type ? CauseKind::Value : CauseKind::Life, entity, type);
                add_candidates(reads_.size() - 1, false);
            }
        }
    }
}

void Candidates::change_one(const Candidate& candidate, Variation variation, std::size_t salt) const {
    const ReadValue& read = reads_[candidate.read];
    World& world = *state_.world;
    const OtherEntities others{state_.tables, own_, is_own(read) ? own_.back() : read.entity};
    if (candidate.what == Candidate::What::Cache) {
        Value fresh{read.value.type()};
        assign_fields(fresh.ref(), read.value);
        move_assign(fresh.type(), read.value.data(), fresh.data());
    } else if (candidate.leaf.is_indexed && !read.is_previous) {
        const FieldPath path{read.value.type(), candidate.leaf.field};
        world.patch(read.entity, read.type, [&](ValueRef row) { vary(path.at(row), variation, salt, others); });
    } else if (candidate.what == Candidate::What::Leaf) {
        vary(candidate.leaf.value, variation, salt, others);
    } else if (read.kind == CauseKind::Event) {
        std::erase_if(state_.progress.events[read.type.index()],
                      [&](const StoredEvent& event) { return event.serial == read.serial; });
    } else if (read.kind == CauseKind::Life) {
        world.destroy(read.entity);
    } else {
        read.value ? void(world.remove(read.entity, read.type)) : world.add(read.entity, read.type);
    }
}

void Candidates::change(const CandidateSet& candidates, Variation variation) const {
    // Backwards, because changing a container may move the leaves within it.
    for (std::size_t left = candidates.size(); left > 0; --left) {
        const std::size_t index = candidates[left - 1];
        const Candidate& candidate = all_[index];
        if (candidate.leaf.value && static_cast<std::size_t>(variation) >= count_variations(candidate.leaf.value)) {
            continue;
        }
        try {
            change_one(candidate, variation, salt_of(index, variation));
        } catch (const Error&) {
            continue; // the world or the type refuses that value, so the input stays as it was
        }
    }
}

RerunInput Candidates::describe(const ReadValue& read, const std::string& field) const {
    RerunInput input{.kind = read.kind, .entity = read.entity, .field = field, .is_previous = read.is_previous};
    input.serial = read.serial;
    input.label = state_.tables.entities.is_alive(read.entity) ? labeller_.label(read.entity) : "";
    input.type = read.value ? read.value.type().name() : read.type ? state_.schema.type(read.type).name() : "";
    if (read.value) {
        const ValueView part = FieldPath{read.value.type(), field}.find(read.value);
        input.value = preview(part, longest_shown_value);
        input.is_nan = has_nan(part);
    }
    return input;
}

} // namespace oecs::detail
