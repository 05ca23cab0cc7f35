// What a StepMaker learns by comparing the world with the history, where the world does not tell it of each change.

#include <oecs/history/capture/step_maker.hpp>

#include <oecs/core/state/copying.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/snapshot/type_table.hpp>

#include <numeric>

namespace oecs::detail {

namespace {

bool same_values(const Value& a, const Value& b) {
    return a && b ? (&a.type() == &b.type() || same_shape(a.type(), b.type())) && equal(a, b) : !a && !b;
}

bool same_records(const SystemRecord& a, const SystemRecord& b) {
    return a.enabled == b.enabled && a.faulted == b.faulted && a.next_event == b.next_event &&
           same_values(a.state, b.state);
}

// Whether two steps that each say all about the commands, events and systems say the same, but for commands' serials.
bool same_progress(const Step& a, const Step& b) {
    const StepExtras& x = *a.extras;
    const StepExtras& y = *b.extras;
    const auto changes = [](const StepExtras& extras) {
        return std::transform_reduce(extras.unposted.begin(), extras.unposted.end(), std::size_t{0}, std::plus{},
                                     [](const UnpostedRun& run) { return run.versions.size(); });
    };
    return a.clock == b.clock && a.next_event == b.next_event && *x.reset == *y.reset && changes(x) == changes(y) &&
           x.unseen == y.unseen && std::ranges::equal(x.systems, y.systems, same_records) &&
           std::ranges::equal(x.enqueued, y.enqueued, same_values, &QueuedCommand::value, &QueuedCommand::value) &&
           std::ranges::equal(x.emitted, y.emitted, same_values, &StoredEvent::value, &StoredEvent::value);
}

std::shared_ptr<const Step> keyframe_of(const WorldTables& tables, const Schema& schema,
                                        std::shared_ptr<RecordedTypes> types) {
    const World scratch;
    State& state = state_of(scratch);
    const std::vector<TypeId> ids = merge_schema(state.schema, schema, true);
    state.tables.add_pools(state.schema);
    copy_tables(state.tables, tables, ids);
    Image image{std::move(types)};
    Step step{.kind = StepKind::Load};
    StepExtras extras;
    compare_whole(state, image, step, extras.dead);
    step.extras = std::make_shared<const StepExtras>(std::move(extras));
    return std::make_shared<const Step>(std::move(step));
}

} // namespace

void StepMaker::note_unposted(bool all) {
    for (const ChangeRun& run : state_.changes.take_unrecorded(all)) {
        extras().unposted.push_back(rows.describe(run));
    }
}

void StepMaker::note_unseen(const UnseenImage& known, bool all) {
    UnseenSets& live = state_.progress.unseen;
    if (live.all().empty() && !live.lost_any) {
        return;
    }
    const std::vector<Touched::OfType>& touched = state_.touched.by_type;
    std::vector<UnseenChange> changes;
    for (const auto& set : live.all()) {
        const bool whole = std::exchange(set->rewritten, false) || all;
        const std::uint32_t type = set->type.index();
        if ((!whole && (type >= touched.size() || !touched[type].listed)) ||
            !state_.schema.type(set->type).is_component()) {
            continue;
        }
        if (auto change = known.change_to({rows.number(set->type), set->since, set->system}, set->ids,
                                          whole ? nullptr : &touched[type].marked)) {
            changes.push_back(std::move(*change));
        }
    }
    if (std::exchange(live.lost_any, false)) {
        for (const auto& [key, ids] : known.sets()) {
            const TypeId type = state_.schema.find(pipe.run_image().types()->codec(key.number).type().name());
            if (live.find(type, key.since, key.system) == nullptr) {
                changes.push_back({.key = key, .gone = true});
            }
        }
    }
    if (!changes.empty()) {
        std::ranges::sort(changes, {}, &UnseenChange::key);
        extras().unseen = std::move(changes);
    }
}

Setting StepMaker::setting() {
    Setting now{state_.progress.game, state_.progress.save_version};
    for (std::uint32_t index = 0; index < state_.schema.size(); ++index) {
        if (const TypeId base = state_.schema.base(TypeId{index})) {
            now.bases.emplace_back(rows.number(TypeId{index}), rows.number(base));
        }
    }
    std::ranges::sort(now.bases);
    return now;
}

void StepMaker::describe_everything() {
    const Image& tip = pipe.history.tip();
    rows.forget_types();
    pipe.forget_types();
    systems_.forget();
    rows.touch_everything(tip);
    frames_[0].handed.clear();
    advanced_ = nullptr;
    const RunProgress& progress = state_.progress;
    StepExtras& all = extras() = {.reset = std::make_shared<const Setting>(setting()),
                                  .enqueued = progress.commands,
                                  .systems = state_.system_records()};
    for (const std::vector<StoredEvent>& events : progress.events) {
        all.emitted.insert(all.emitted.end(), events.begin(), events.end());
    }
    std::ranges::sort(all.emitted, {}, &StoredEvent::serial);
    note_unseen({}, true);
    if (progress.previous && !progress.clock.next_system.empty()) {
        all.loaded_previous = keyframe_of(*progress.previous, state_.schema, pipe.history.recorded_types());
    }
}

void StepMaker::resynchronise() {
    describe_everything();
    note_unposted(true);
    const Step was = pipe.run_image().progress();
    const Step is{.clock = state_.progress.clock, .next_event = state_.progress.next_event, .extras = extras_};
    const Moment before = pipe.history.last();
    close(opening(StepKind::Load), same_progress(was, is) ? 0 : std::uint32_t{EndHead::IsKept});
    // If the history goes on as if nothing had happened, the pending commands must go by the numbers that it knows.
    for (std::size_t i = 0; attached_ && pipe.history.last() == before && i < was.extras->enqueued.size(); ++i) {
        QueuedCommand& command = state_.progress.commands[i];
        command.serial = was.extras->enqueued[i].serial;
        command.sender = was.extras->enqueued[i].sender;
    }
    // No serial may be given out twice within one history.
    state_.last_command = std::max(state_.last_command, was.last_command);
}

void StepMaker::require_outside(const char* operation) const {
    if (!attached_ || !is_outside()) {
        State::refuse(operation, nullptr,
                      attached_ ? "this cannot be done inside a step" : "the recording has stopped");
    }
    state_.require_writable(operation);
}

void StepMaker::leave_out(std::vector<std::string> types) {
    require_outside("leave_out");
    flush();
    rows.left_out = pipe.history.store().is_light ? std::vector<std::string>{} : std::move(types);
    resynchronise();
}

History StepMaker::exchange(History next, const std::function<void()>& change) {
    require_outside("exchange");
    flush();
    state_.set_listener(nullptr);
    {
        const AtExit end{[&] { state_.set_listener(this); }};
        change();
    }
    History left = pipe.replace(std::move(next));
    resynchronise();
    return left;
}

} // namespace oecs::detail
