// Makes steps of what has changed. step_maker_listener.cpp decides when.

#include <oecs/history/capture/step_maker.hpp>

#include <oecs/history/drawn/drawings.hpp>
#include <oecs/history/format/recording_writer.hpp>
#include <oecs/systems/game.hpp>
#include <oecs/systems/system_slot.hpp>

#include <cstdio>

namespace oecs::detail {

namespace {

std::uint64_t nanoseconds_of(std::chrono::steady_clock::duration time) {
    return static_cast<std::uint64_t>(std::chrono::nanoseconds{time}.count());
}

History without_moments() {
    return History{std::make_unique<StepStore>(std::make_shared<RecordedTypes>())};
}

} // namespace

StepMaker::StepMaker(World& world, std::optional<History> earlier, RecorderOptions options)
    : pipe(earlier ? std::move(*earlier) : without_moments()),
      rows(state_of(world), pipe.backlog(), [this](const Type& type) { return pipe.number(type); }),
      state_(state_of(world)), systems_(state_, [this](const Type& type) { return pipe.number(type); }) {
    require_at_rest(world, "Recorder");
    state_.set_listener(this);
    try {
        frames_[0].opening = {.is_input = true};
        // Ticks can be run again only from keyframes that are true, and leaving a type out saves a light file nothing.
        rows.left_out = options.light ? std::vector<std::string>{} : std::move(options.left_out);
        pipe.start();
        if (!pipe.history.store().blocks().empty()) {
            resynchronise();
        } else {
            // The world as it is makes the first moment, not a step.
            describe_everything();
            note_unposted(true);
            close(opening(StepKind::Load), EndHead::IsKept | EndHead::IsFirstMoment);
            (void)pipe.settle();
        }
        pipe.history.store().is_light = options.light;
        if (const std::optional<GameInfo> game = find_game(state_.progress.game); game && !pipe.history.can_remake()) {
            pipe.history.set_code(code_of_game(*game));
        }
        if (!options.file.empty()) {
            record_to(options.file, options.light);
        }
        pipe.history.set_max_bytes(options.max_bytes);
        if (!attached_) {
            throw Error{failure.empty() ? "the recording could not begin" : failure};
        }
    } catch (...) {
        state_.set_listener(nullptr);
        throw;
    }
}

StepMaker::StepMaker(World& world, History first)
    : pipe(std::move(first)), rows(state_of(world), pipe.backlog(), {}), state_(state_of(world)), systems_(state_, {}),
      attached_(false) {}

StepMaker::~StepMaker() {
    on_step = {};
    on_finding = {};
    if (attached_) {
        world_ends();
        state_.set_listener(nullptr);
    }
    if (pipe.was_left_by_fork()) {
        return;
    }
    try {
        pipe.stop();
        pipe.history.store().close_file();
        settle();
    } catch (const std::bad_alloc&) {
        return; // the file has no index, and opens all the same
    }
}

void StepMaker::fail(const Type* type, const std::string& message) {
    // A value that cannot be recorded fails again in every tick, so only the first is printed.
    if (type == nullptr || failure.empty()) {
        if (!on_finding) {
            std::fprintf(stderr, "oecs: %s\n", message.c_str());
        }
        failure = message;
    }
    if (on_finding) {
        const History& history = pipe.history;
        on_finding({.kind = Finding::Kind::Failure,
                    .step = history.last(),
                    .writer = attached_ ? state_.writer : Writer{},
                    .tick = attached_ ? state_.progress.clock.tick : history.tick_at(history.last()),
                    .type = type,
                    .message = message});
    }
}

void StepMaker::stop_listening() {
    attached_ = false;
    state_.set_listener(nullptr);
}

void StepMaker::abandon(const std::string& reason) noexcept {
    if (attached_) {
        stop_listening();
        try {
            // The tip may be ahead of the steps by now.
            pipe.stop();
            if (StepStore& store = pipe.history.store(); store.has_keyframes() && !store.is_light) {
                store.forget_tip();
            }
            fail(nullptr, "the recording has stopped: " + reason);
        } catch (const std::bad_alloc&) {
            return; // there is no memory even to say so
        }
    }
}

void StepMaker::settle() {
    std::string stopped;
    try {
        stopped = pipe.settle();
    } catch (...) {
        abandon(exception_message());
        return;
    }
    for (const auto& [holder, kept] : pipe.take_findings(on_finding && tells_all_findings)) {
        if (const std::optional<Finding> finding = on_finding ? finding_of(pipe.history, holder, kept) : std::nullopt) {
            on_finding(*finding);
        }
    }
    if (!stopped.empty()) {
        fail(nullptr, stopped);
    }
}

void StepMaker::record_to(const std::filesystem::path& file, bool light) {
    StepStore& store = pipe.history.store();
    if (store.file() != nullptr && is_same_file(store.file()->path(), file)) {
        return;
    }
    if (light && attached_ && !rows.left_out.empty()) {
        leave_out({});
    }
    const bool was_light = std::exchange(store.is_light, light);
    try {
        store.record_to(file);
    } catch (...) {
        store.is_light = was_light;
        throw;
    }
    is_on_disk = true;
    pipe.follow_file();
}

StepMaker::Opening StepMaker::opening(StepKind kind, Writer writer) const {
    const bool reacts = kind == StepKind::Subscriber || !frames_[depth_].opening.is_input;
    return {.kind = kind, .is_input = calls_.empty() && !reacts, .writer = writer};
}

StepExtras& StepMaker::extras() {
    has_extras_ = true;
    return *extras_;
}

bool StepMaker::has_news() const {
    return !state_.touched.types.empty() || state_.touched.has_entities || has_extras_ || advanced_ != nullptr ||
           !drawn_.empty();
}

void StepMaker::note_idle_run(Writer writer) {
    const TimePoint now = std::chrono::steady_clock::now();
    std::vector<OtherRun>& runs = step_.other_runs;
    if (runs.empty() || runs.back().writer != writer || runs.back().thread != 0) {
        constexpr std::size_t most_runs = 256;
        if (runs.size() >= most_runs) {
            return; // the time goes to the next step
        }
        runs.push_back({writer});
    }
    runs.back().nanoseconds += nanoseconds_of(now - std::exchange(began_, now));
}

void StepMaker::describe(const Opening& opened, Frame* run) {
    const Clock& clock = state_.progress.clock;
    step_.kind = opened.kind;
    step_.is_input = opened.is_input;
    step_.continues = opened.continues;
    step_.call = opened.call;
    step_.writer = opened.writer;
    step_.tick = std::ranges::any_of(calls_, is_tick) ? tick_ : clock.tick + (clock.next_system.empty() ? 0 : 1);
    step_.call_tick = opened.call_tick;
    if (step_.group != opened.group) {
        step_.group = opened.group;
    }
    step_.clock = clock;
    step_.next_event = state_.progress.next_event;
    step_.last_command = state_.last_command;
    if (run != nullptr && (run->error || run->command.value)) {
        step_.error = run->error;
        step_.command = run->command.value;
        step_.sender = run->command.sender;
    }
    const DrawnContents contents = drawn_.empty() ? DrawnContents{} : drawn_contents(drawn_);
    step_.has_shapes = contents.shapes;
    step_.has_messages = contents.messages;
    step_.drawn.swap(drawn_);
    if (std::exchange(advanced_, nullptr) != nullptr) {
        step_.advance = advance_;
    }
    if (std::exchange(has_extras_, false)) {
        step_.extras = extras_;
    }
}

void StepMaker::close(const Opening& opened, std::uint32_t flags, Frame* run) {
    if (pipe.was_left_by_fork()) [[unlikely]] {
        stop_listening();
    }
    if (!attached_) [[unlikely]] {
        return;
    }
    RunImage& image = pipe.run_image();
    if (!has_extras_ || !extras_->reset) {
        note_unseen(image.unseen(), false);
    }
    // A tick posts after each system, so only what it leaves over is noted, when its call ends.
    if (opened.kind != StepKind::Load && (calls_.empty() || !is_tick(calls_.front()))) {
        note_unposted(false);
    }
    const bool is_first_part = run == nullptr || !run->has_record;
    const bool only_if_rows_differ = opened.kind == StepKind::Load && (flags & EndHead::IsKept) == 0;
    const bool is_kept = (flags & EndHead::IsKept) != 0 || ((flags & EndHead::IsKeptIfFirst) != 0 && is_first_part) ||
                         (!only_if_rows_differ && (has_extras_ || advanced_ != nullptr || !drawn_.empty())) ||
                         (run != nullptr && run->error);
    const bool has_rows = !state_.touched.types.empty() || state_.touched.has_entities;
    if (!is_kept && !has_rows && flags == 0) {
        opened.kind == StepKind::Subscriber ? note_idle_run(opened.writer) : void();
        return;
    }
    const bool is_timed = !is_outside() && !(opened.kind == StepKind::Call && opened.is_input);
    const TimePoint ended = std::chrono::steady_clock::now();
    step_.nanoseconds = is_timed ? nanoseconds_of(ended - began_) : 0;
    if (reported_nanoseconds_) {
        // The rest went into finding what the system wrote.
        own_nanoseconds_ += step_.nanoseconds - std::min(step_.nanoseconds, *reported_nanoseconds_);
        step_.nanoseconds = *std::exchange(reported_nanoseconds_, std::nullopt);
    }
    began_ = ended;
    const bool opens_file = std::exchange(is_first_step_, (flags & EndHead::IsFirstMoment) != 0) && !is_first_step_;
    if (opens_file) {
        pipe.follow_file();
    }
    // Whoever is told of steps needs their numbers, and those are known only once the backlog is empty.
    const bool tells =
        on_step && (tells_every_step || (tells_steps_in_memory && !is_on_disk) || opened.kind == StepKind::Edit ||
                    opened.kind == StepKind::Load || (run != nullptr && run->error));
    const bool must_know = !is_kept && (only_if_rows_differ || state_.progress.clock != image.clock());
    const Moment number = tells || must_know ? pipe.history.last() : 0;

    if (has_rows && rows.copy(opened.is_input)) {
        awaits_marks_ = true;
    }
    // Light work is not worth a look at the clock, so its time goes to the next step.
    const bool is_light_work = !has_rows && !has_extras_ && !opens_file && !tells && !must_know;
    const AtExit forget{[&] { clear_step(); }};
    describe(opened, run);
    const auto prompter = run != nullptr && run->prompter ? image.types()->find(*run->prompter) : std::nullopt;
    const EndHead head{.flags = flags | (is_kept ? EndHead::IsKept : 0U) | (is_first_part ? EndHead::BeginsRun : 0U),
                       .depth = run != nullptr ? depth_ : depth_ + 1,
                       .cause = prompter                               ? *prompter + 1
                                : run != nullptr && run->command.value ? run->command.serial
                                                                       : 0};
    if (run != nullptr) {
        run->has_record = depth_ > 0;
    }
    pipe.end_step(step_, head, [this, is_light_work] {
        const TimePoint done = is_light_work ? began_ : std::chrono::steady_clock::now();
        return std::exchange(own_nanoseconds_, 0) + nanoseconds_of(done - std::exchange(began_, done));
    });
    const bool is_step = (tells || must_know) && pipe.history.last() > number;
    if (is_kept || (must_know && is_step)) {
        apply_progress(image);
    }
    finish_close(tells && is_step ? std::optional{number} : std::nullopt);
}

void StepMaker::apply_progress(RunImage& image) {
    image.apply_progress(step_);
    const StepExtras* changes = step_.extras.get();
    if (changes != nullptr && (changes->reset || !changes->systems.empty() || !changes->removed_systems.empty())) {
        systems_.forget();
    }
    if (changes != nullptr && changes->loaded_previous) {
        pipe.history.tip().apply_previous(*changes);
    }
    if (step_.kind == StepKind::TickEnd ? calls_.size() == 1 : is_outside() && is_between_ticks(step_)) {
        pipe.offer_keyframe();
    }
}

void StepMaker::finish_close(std::optional<Moment> told) {
    const bool writes_out = pipe.must_write_out();
    if (!writes_out && !told && !pipe.has_failed() && rows.failures.empty()) [[likely]] {
        return;
    }
    if (writes_out) {
        pipe.write_out_now();
    }
    for (const auto& [type, message] : std::exchange(rows.failures, {})) {
        fail(type, "a change to " + type->name() + " was not recorded: " + message);
    }
    settle();
    if (told && on_step && attached_) {
        on_step(*told);
    }
    const TimePoint now = std::chrono::steady_clock::now();
    own_nanoseconds_ += nanoseconds_of(now - std::exchange(began_, now));
}

// The lists that most steps use keep their memory.
void StepMaker::clear_step() {
    if (step_.extras) {
        step_.extras.reset();
        StepExtras& used = *extras_;
        used.enqueued.clear();
        used.dequeued.clear();
        used.emitted.clear();
        used = {.enqueued = std::move(used.enqueued),
                .dequeued = std::move(used.dequeued),
                .emitted = std::move(used.emitted)};
    }
    if (step_.error || step_.command) {
        step_.error.reset();
        step_.command = {};
    }
    step_.drawn.clear();
    step_.other_runs.clear();
    step_.advance.reset();
}

void StepMaker::append(const Step& step) {
    const Moment number = pipe.history.last();
    pipe.history.append(step);
    if (const RecordingWriter* file = pipe.history.store().file();
        file != nullptr && file->use() == RecordingWriter::Use::Recording && is_between_ticks(step)) {
        pipe.write_out_now();
    }
    settle();
    if (on_step) {
        on_step(number);
    }
}

void StepMaker::touch_again(Frame& run) {
    for (const auto& [type, ids] : run.handed) {
        ids.for_each_word([&handed = state_.touched.of(type).rows](std::uint32_t word, std::uint64_t bits) {
            handed.insert_word(word, bits);
        });
    }
    run.handed.clear();
}

// Ends the running step for now, so that what comes next is not taken for its work.
void StepMaker::interrupt() {
    Frame& run = frame();
    Touched& touched = state_.touched;
    // The program's own code does not run during a call that it made.
    if (depth_ == 0 && !calls_.empty() && touched.types.empty() && !has_extras_ && advanced_ == nullptr) {
        return;
    }
    touch_again(run);
    for (const TypeId type : touched.types) {
        run.handed.emplace_back(type, touched.by_type[type.index()].rows);
    }
    if (!has_news()) {
        depth_ > 0 ? note_idle_run(run.opening.writer) : void();
        return;
    }
    Opening part = run.opening;
    part.is_input = part.is_input && calls_.empty();
    close(part, 0, &run);
}

void StepMaker::flush() {
    if (pipe.was_left_by_fork() && attached_) [[unlikely]] {
        stop_listening();
    }
    if (pipe.has_failed()) {
        settle();
    }
    if (!attached_ || !is_outside() || state_.read_only != nullptr) {
        return;
    }
    // What an edit or a run has changed is told by the comparison below too.
    advanced_ = nullptr;
    extras_->systems.clear();
    systems_.compare_all(pipe.run_image(), [this]() -> StepExtras& { return extras(); });
    interrupt();
    if (attached_ && setting() != pipe.run_image().setting()) {
        resynchronise();
    }
    if (on_finding && tells_all_findings) {
        settle();
    }
}

void StepMaker::system_changes(const SystemSlot& system) {
    if (is_outside()) {
        return; // the next flush compares all systems
    }
    std::erase_if(extras_->systems, [&](const SystemRecord& other) {
        return other.group == system.full_name().group && other.name == system.name();
    });
    advanced_ = advanced_ == &system ? nullptr : advanced_;
    // An input holds whole records, since today's code may have to migrate them.
    const bool may_advance = advanced_ == nullptr && !frame().opening.is_input;
    SystemAdvance other;
    const SystemWatch::Change change = systems_.compare(system, pipe.run_image(), may_advance ? advance_ : other);
    if (change == SystemWatch::Change::Advance && may_advance) {
        advanced_ = &system;
    } else if (change != SystemWatch::Change::None) {
        extras().systems.push_back(system.record());
    }
}

} // namespace oecs::detail
