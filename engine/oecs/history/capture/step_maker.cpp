// Makes steps of what has changed. step_maker_listener.cpp decides when.

#include <oecs/history/capture/step_maker.hpp>

#include <oecs/core/state/copying.hpp>
#include <oecs/schema/compare.hpp>
#include <oecs/snapshot/type_table.hpp>
#include <oecs/systems/system_slot.hpp>

#include <cstdio>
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
    WriteFinder write_finder{state};
    write_finder.touch_everything(image);
    Step step{.kind = StepKind::Load};
    StepExtras extras;
    WriteFinder::Notes notes;
    write_finder.compare(image, step, extras, notes);
    step.extras = std::make_shared<const StepExtras>(std::move(extras));
    return std::make_shared<const Step>(std::move(step));
}

} // namespace

StepMaker::StepMaker(World& world, std::optional<History> earlier, RecorderOptions options)
    : write_finder(state_of(world)), findings(state_of(world)), state_(state_of(world)) {
    require_at_rest(world, "Recorder");
    state_.set_listener(this);
    try {
        frames_.push_back({begin_step(StepKind::Outside, {})});
        write_finder.left_out = std::move(options.left_out);
        if (earlier) {
            history = std::move(*earlier);
            resynchronise();
        } else {
            // The world as it is makes the first moment, not a step.
            describe_everything();
            note_unposted(true);
            close(begin_step(StepKind::Load, {}), true);
            history = History{history.step(0), history.tip().types()};
            enqueued_in_.clear();
            last_writing_.reset();
        }
        if (!options.file.empty()) {
            file = std::make_unique<RecordingWriter>(options.file, history);
        }
        history.set_max_bytes(options.max_bytes);
    } catch (...) {
        state_.set_listener(nullptr);
        throw;
    }
}

StepMaker::StepMaker(World& world, History first)
    : history(std::move(first)), write_finder(state_of(world)), findings(state_of(world)), state_(state_of(world)),
      attached_(false) {}

StepMaker::~StepMaker() {
    if (attached_) {
        on_step = {};
        findings.callback = {};
        world_ends();
        state_.set_listener(nullptr);
    }
}

void StepMaker::fail(const Type* type, const std::string& message) {
    // A value that cannot be recorded fails again in every tick, so only the first is printed.
    if (type == nullptr || failure.empty()) {
        if (!findings.callback) {
            std::fprintf(stderr, "oecs: %s\n", message.c_str());
        }
        failure = message;
    }
    findings.fail(history, type, message);
}

void StepMaker::abandon(const std::string& reason) noexcept {
    if (attached_) {
        attached_ = false;
        state_.set_listener(nullptr);
        try {
            fail(nullptr, "the recording has stopped: " + reason);
        } catch (const std::bad_alloc&) {
            return; // there is no memory even to say so
        }
    }
}

Step StepMaker::begin_step(StepKind kind, Writer writer) const {
    const bool reacts = kind == StepKind::Subscriber || (!frames_.empty() && !frames_.back().step.is_input);
    return {.kind = kind, .is_input = calls_.empty() && !reacts, .writer = writer};
}

StepExtras& StepMaker::extras() {
    return extras_ ? *extras_ : extras_.emplace();
}

void StepMaker::close(Step step, bool even_if_empty) {
    Touched& touched = state_.touched;
    Image& tip = history.tip();
    const auto ended = std::chrono::steady_clock::now();
    const AtExit restart{[&] { began_ = std::chrono::steady_clock::now(); }};
    const bool is_timed =
        step.kind == StepKind::System || step.kind == StepKind::Command || step.kind == StepKind::Subscriber;
    step.nanoseconds = is_timed ? static_cast<std::uint64_t>((ended - began_).count()) : 0;
    step.drawn = std::exchange(drawn_, {});
    notes_.suspect_nans.clear();
    notes_.failures.clear();
    if (!extras_ || !extras_->reset) {
        note_unseen(tip.unseen(), false);
    }
    if (!touched.types.empty() || touched.has_entities) {
        StepExtras found;
        if (step.kind != StepKind::Load) { // which counts every row as marked
            findings.note_marks();
        }
        write_finder.compare(tip, step, found, notes_);
        touched.clear();
        if (!found.dead.empty() || !found.marks.empty()) {
            extras().dead = std::move(found.dead);
            extras().marks = std::move(found.marks);
        }
    }
    // A tick posts after each system, so only what it leaves over is noted, when its call ends.
    if (step.kind != StepKind::Load && (calls_.empty() || !is_tick(calls_.front()))) {
        note_unposted(false);
    }
    for (const auto& [type, message] : notes_.failures) {
        fail(type, "a change to " + type->name() + " was not recorded: " + message);
    }
    if (!even_if_empty && step.writes.empty() && !extras_ && !step.error && step.drawn.empty()) {
        return;
    }
    const Moment number = history.last();
    step.clock = state_.progress.clock;
    step.next_event = state_.progress.next_event;
    step.tick =
        std::ranges::any_of(calls_, is_tick) ? tick_ : step.clock.tick + (step.clock.next_system.empty() ? 0 : 1);
    if (std::vector<StepFinding> found = findings.take(history, step, notes_); !found.empty()) {
        extras().findings = std::move(found);
    }
    if (extras_) {
        for (const QueuedCommand& command : extras_->enqueued) {
            enqueued_in_[command.serial] = number;
        }
        for (const std::uint64_t serial : extras_->dequeued) {
            enqueued_in_.erase(serial);
        }
        step.extras = std::make_shared<const StepExtras>(*std::exchange(extras_, std::nullopt));
    }
    last_writing_ = step.writes.empty() ? last_writing_ : number;
    tip.apply_rest(step);
    append(std::move(step));
}

void StepMaker::append(Step step) {
    const Moment number = history.last();
    if (file) {
        try {
            file->append(step, history);
        } catch (const Error& error) {
            file.reset();
            fail(nullptr, error.what());
        }
    }
    history.append(std::move(step));
    findings.note_step(history);
    if (on_step) {
        on_step(number);
    }
}

void StepMaker::note_unposted(bool all) {
    for (const ChangeRun& run : state_.changes.take_unrecorded(all)) {
        extras().unposted.push_back(write_finder.describe(history.tip(), run));
    }
}

void StepMaker::note_unseen(const UnseenImage& known, bool all) {
    UnseenSets& live = state_.progress.unseen;
    const std::vector<Touched::OfType>& touched = state_.touched.by_type;
    std::vector<UnseenChange> changes;
    for (const auto& set : live.all()) {
        const bool whole = std::exchange(set->rewritten, false) || all;
        const std::uint32_t type = set->type.index();
        if ((!whole && (type >= touched.size() || !touched[type].listed)) ||
            !state_.schema.type(set->type).is_component()) {
            continue;
        }
        if (auto change = known.change_to({write_finder.number(history.tip(), set->type), set->since, set->system},
                                          set->ids, whole ? nullptr : &touched[type].marked)) {
            changes.push_back(std::move(*change));
        }
    }
    if (std::exchange(live.lost_any, false)) {
        for (const auto& [key, ids] : known.sets()) {
            const TypeId type = state_.schema.find(history.tip().types()->codec(key.number).type().name());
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

void StepMaker::touch_again(Frame& frame) {
    for (const auto& [type, ids] : frame.handed) {
        ids.for_each_word([&rows = state_.touched.of(type).rows](std::uint32_t word, std::uint64_t bits) {
            rows.insert_word(word, bits);
        });
    }
    frame.handed.clear();
}

// Ends the running step for now, so that what comes next is not taken for its work.
void StepMaker::interrupt() {
    Frame& frame = frames_.back();
    Touched& touched = state_.touched;
    // The program's own code does not run during a call that it made.
    if (frames_.size() == 1 && !calls_.empty() && touched.types.empty() && !extras_) {
        return;
    }
    touch_again(frame);
    for (const TypeId type : touched.types) {
        frame.handed.emplace_back(type, touched.by_type[type.index()].rows);
    }
    if (touched.types.empty() && !touched.has_entities && !extras_) {
        return;
    }
    const Moment before = history.last();
    Step step = frame.step;
    step.is_input = step.is_input && calls_.empty();
    close(std::move(step), false);
    frame.step.continues = frames_.size() > 1 && (frame.step.continues || history.last() != before);
}

void StepMaker::flush() {
    if (!branch_failure_.empty()) {
        fail(nullptr, std::exchange(branch_failure_, {}));
    }
    if (!attached_ || !is_outside() || state_.read_only != nullptr) {
        return;
    }
    notice_systems();
    interrupt();
    if (setting() != history.tip().setting()) {
        resynchronise();
    }
}

Setting StepMaker::setting() {
    Setting now{state_.progress.game, state_.progress.save_version};
    for (std::uint32_t index = 0; index < state_.schema.size(); ++index) {
        if (const TypeId base = state_.schema.base(TypeId{index})) {
            now.bases.emplace_back(write_finder.number(history.tip(), TypeId{index}),
                                   write_finder.number(history.tip(), base));
        }
    }
    std::ranges::sort(now.bases);
    return now;
}

void StepMaker::system_changes(const SystemSlot& system) {
    system_changes(system.record());
}

void StepMaker::system_changes(const SystemRecord& record) {
    const auto is_named = [&](const SystemRecord& other) {
        return other.group == record.group && other.name == record.name;
    };
    if (extras_) {
        std::erase_if(extras_->systems, is_named);
    }
    const auto& known = history.tip().systems();
    if (const auto found = known.find({record.group, record.name});
        found == known.end() || !same_records(found->second, record)) {
        extras().systems.push_back(record);
    }
}

// The program may add and remove systems, and change their objects, without the world hearing of it.
void StepMaker::notice_systems() {
    std::vector<SystemRecord> records = state_.system_records();
    std::ranges::for_each(records, [&](const SystemRecord& record) { system_changes(record); });
    const auto key_of = [](const SystemRecord& record) { return std::tie(record.group, record.name); };
    for (const auto& [key, record] : history.tip().systems()) {
        if (!std::ranges::binary_search(records, key_of(record), {}, key_of)) {
            extras().removed_systems.push_back(key);
        }
    }
}

void StepMaker::describe_everything() {
    write_finder.forget_types();
    write_finder.touch_everything(history.tip());
    findings.reset();
    enqueued_in_.clear();
    frames_.front().handed.clear();
    const RunProgress& progress = state_.progress;
    extras_ = StepExtras{.reset = std::make_shared<const Setting>(setting()),
                         .enqueued = progress.commands,
                         .systems = state_.system_records()};
    for (const std::vector<StoredEvent>& events : progress.events) {
        extras_->emitted.insert(extras_->emitted.end(), events.begin(), events.end());
    }
    std::ranges::sort(extras_->emitted, {}, &StoredEvent::serial);
    note_unseen({}, true);
    if (progress.previous && !progress.clock.next_system.empty()) {
        extras_->loaded_previous = keyframe_of(*progress.previous, state_.schema, history.tip().types());
    }
}

void StepMaker::resynchronise() {
    describe_everything();
    note_unposted(true);
    Step step = begin_step(StepKind::Load, {});
    StepExtras found;
    write_finder.compare(history.tip(), step, found, notes_);
    state_.touched.clear();
    extras_->dead = std::move(found.dead);
    const Step was = history.tip().progress();
    const Step is{.clock = state_.progress.clock,
                  .next_event = state_.progress.next_event,
                  .extras = std::make_shared<const StepExtras>(*extras_)};
    if (!step.writes.empty() || !extras_->dead.empty() || !same_progress(was, is)) {
        close(std::move(step), true);
        return;
    }
    // The history goes on as if nothing had happened, so the pending commands must go by the numbers it knows.
    extras_.reset();
    for (std::size_t i = 0; i < was.extras->enqueued.size(); ++i) {
        QueuedCommand& command = state_.progress.commands[i];
        command.serial = was.extras->enqueued[i].serial;
        command.sender = was.extras->enqueued[i].sender;
        state_.last_command = std::max(state_.last_command, command.serial);
        if (const auto cause = history.enqueuing_step(command.serial)) {
            enqueued_in_[command.serial] = *cause;
        }
    }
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
    write_finder.left_out = std::move(types);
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
    branch_file(next);
    next.set_max_bytes(history.max_bytes());
    std::swap(history, next);
    last_writing_.reset();
    resynchronise();
    return next;
}

History StepMaker::replace(History next) {
    branch_file(next);
    next.set_max_bytes(history.max_bytes());
    std::swap(history, next);
    return next;
}

void StepMaker::branch_file(const History& next) {
    try {
        if (file) {
            file->branch(next, history.last_shared(next));
        }
    } catch (const Error& error) {
        file.reset();
        branch_failure_ = error.what();
    }
}

} // namespace oecs::detail
