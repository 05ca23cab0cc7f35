// Steps that move through a session's history.

#include "driver.hpp"

#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/history/timeline.hpp>

#include <QTemporaryDir>

namespace simulation {

void Driver::remember() {
    constexpr std::size_t most = 10;
    // It ends the step that the writes from outside have been gathering in.
    session_->start_recording();
    std::erase_if(checkpoints_, [&](const Checkpoint& kept) { return kept.moment < session_->history().first(); });
    while (checkpoints_.size() >= most) {
        checkpoints_.erase(checkpoints_.begin() + static_cast<std::ptrdiff_t>(random_.below(most / 2)));
    }
    checkpoints_.push_back(checkpoint());
    checkpoints_.back().moment = session_->moment();
}

// Between the systems of a tick that is run whole.
void Driver::remember_pauses() {
    remember();
    const oecs::Moment start = session_->moment();
    std::deque<Twin::State> pauses;
    twin_.on_pause = [&] { pauses.push_back(twin_.state()); };
    advance(false);
    twin_.on_pause = {};
    const oecs::History& history = session_->history();
    bool is_first = true;
    for (oecs::Moment moment = start; start >= history.first() && moment < history.last(); ++moment) {
        const oecs::Step& step = history.step(moment);
        if (step.kind == oecs::StepKind::System && !step.continues && !std::exchange(is_first, false)) {
            expect(!pauses.empty() && history.is_at_rest(moment), "where a tick could have paused");
            checkpoints_.push_back({std::move(pauses.front()), history.snapshot(moment), real_.stock_fields(), moment});
            pauses.pop_front();
        }
    }
}

// The present is the last of them.
const Driver::Checkpoint& Driver::any_checkpoint() {
    remember();
    return checkpoints_[checkpoints_.size() - 1 - random_.below(1 + random_.below(checkpoints_.size()))];
}

void Driver::note_branch(std::uint64_t generation, oecs::Moment fork) {
    const oecs::Timeline& timeline = session_->timeline();
    if (timeline.generation() != generation) {
        branches_[timeline.generation()] = checkpoints_;
    }
    std::erase_if(checkpoints_, [&](const Checkpoint& kept) { return kept.moment > fork; });
    std::erase_if(branches_, [&](const auto& left) {
        return std::ranges::count(timeline.branches(), left.first, &oecs::Branch::number) == 0;
    });
}

// The writes on either side of a moment must have the values of that moment, marked or not.
void Driver::check_writes(const Checkpoint& past) {
    const auto& [entity, row] =
        *std::next(past.state.rows.begin(), static_cast<std::ptrdiff_t>(random_.below(past.state.rows.size())));
    for (const Part part : {Part::Name, Part::Follows, Part::Health, Part::Bulky, Part::Plan}) {
        const std::vector<oecs::Write> writes =
            session_->history().writes_to(entity, real_.world.schema().type(real_.id(part)).name());
        const auto next = std::ranges::lower_bound(writes, past.moment, {}, &oecs::Write::step);
        const auto is_right = [&, values = row](const oecs::Value& value) {
            return value ? values.has(part) && decode(part, value) == values.at(part) : !values.has(part);
        };
        expect(next == writes.begin() || is_right(next[-1].after), "the value that a recorded write left");
        expect(next == writes.end() || is_right(next->before), "the value that a recorded write replaced");
    }
}

// The game's subscribers are not hushed: they must hear nothing, and afterwards all that was waiting for them.
void Driver::rewind() {
    const Checkpoint past = any_checkpoint();
    check_writes(past);
    const oecs::History& history = session_->history();
    const oecs::Moment anywhere = history.first() + random_.below(history.last() - history.first() + 1);
    for (const oecs::Moment moment : {past.moment, anywhere, std::min(anywhere + random_.below(8), history.last())}) {
        real_.count("rewind");
        session_->go_to(moment);
        if (!session_->in_past()) {
            continue;
        }
        const Picture shown = real_.picture();
        if (moment == past.moment) {
            expect_same(shown, past.state);
            expect_bytes(real_.world, past);
            expect(history.snapshot(moment) == past.bytes, "the history's snapshot is not what was saved then");
        }
        check_followers(shown.rows);
        attempt(real_, [&] { real_.create(); });
        attempt(twin_, [] { throw oecs::Error{"the past is read-only"}; });
        show(true);
    }
    session_->go_to_present();
    expect_bytes(real_.world, checkpoints_.back());
}

void Driver::branch() {
    real_.count("branch");
    const bool by_ticking = one_in(random_, 2);
    by_ticking ? quietly([] {}) : void();
    const Checkpoint past = any_checkpoint();
    past.state.next_system != system_count ? real_.count("branch within a tick") : void();
    const std::uint64_t generation = session_->timeline().generation();
    session_->go_to(past.moment);
    twin_.restore(past.state);
    if (by_ticking) {
        advance(one_in(random_, 2));
    } else {
        quietly([&] { session_->resume(); });
        expect_bytes(real_.world, past);
    }
    note_branch(generation, past.moment);
}

void Driver::switch_branch() {
    remember();
    const std::vector<oecs::Branch>& branches = session_->timeline().branches();
    if (branches.empty()) {
        return;
    }
    real_.count("switch branch");
    const std::uint64_t number = branches[random_.below(branches.size())].number;
    Checkpoints taken = branches_.at(number);
    const std::uint64_t generation = session_->timeline().generation();
    quietly([&] {
        session_->switch_to(number);
        twin_.restore(taken.back().state);
    });
    expect_bytes(real_.world, taken.back());
    note_branch(generation, 0);
    checkpoints_ = std::move(taken);
}

// Runs a command and a tick, and then has another command, or none, run in its place.
void Driver::amend() {
    const auto run_on = [](Stage& stage, Random& /*random*/) {
        stage.drain();
        stage.advance(false, true);
    };
    quietly([&] {
        on_both([](Stage& stage, Random& random) { stage.enqueue(any_number(random)); });
        remember();
        Checkpoint before = checkpoints_.back();
        on_both(run_on);
        remember();
        if (before.moment < session_->history().first()) {
            return;
        }
        real_.count("amend");
        oecs::Moment command = before.moment;
        while (session_->history().step(command).kind != oecs::StepKind::Command) {
            ++command;
        }
        const std::uint64_t generation = session_->timeline().generation();
        const bool skips = one_in(random_, 2);
        before.state.queue.front() = any_number(random_);
        session_->amend(command, skips ? oecs::Value{} : command_of(before.state.queue.front()));
        skips ? before.state.queue.pop_front() : void();
        twin_.restore(before.state);
        run_on(twin_, random_);
        note_branch(generation, before.moment);
    });
}

// The same inputs must lead to the same present.
void Driver::replay() {
    const oecs::Moment from = any_checkpoint().moment;
    const Checkpoint present = checkpoints_.back();
    const std::uint64_t generation = session_->timeline().generation();
    const oecs::Moment fork = from == present.moment ? from : session_->timeline().replay_start(from);
    real_.count("replay");
    quietly([&] {
        session_->go_to(from);
        Counts* const counts = std::exchange(real_.counts, nullptr);
        session_->replay_from_here();
        real_.counts = counts;
        real_.trace.clear();
    });
    expect_same(real_.picture(), twin_.state());
    expect_bytes(real_.world, present);
    note_branch(generation, fork);
}

void Driver::open_recording() {
    real_.count("open the recording");
    remember();
    const std::string growing = folder_.filePath("growing.oecsrec").toStdString();
    session_->record_to(growing);
    const oecs::History grown = oecs::open_recording(growing).history;
    expect(grown.snapshot(grown.last()) == checkpoints_.back().bytes, "the end of the file that is recorded to");
    const std::string file = folder_.filePath("run.oecsrec").toStdString();
    session_->export_recording(file, session_->history().first(), session_->history().last());
    const oecs::History opened = oecs::open_recording(file).history;
    expect(opened.snapshot(opened.last()) == checkpoints_.back().bytes, "the end of the recording");
    if (!real_.scenario.meddling) {
        BareWorld other{real_.scenario};
        const oecs::ReplayResult result = oecs::replay(opened, other.world);
        // The other world's stock lacks the columns that imports gave this one's before the recording or a load.
        const oecs::Divergence found = result.divergence.value_or(oecs::Divergence{});
        const auto is_imported = [](const std::string& omitted) { return omitted.starts_with("stock.extra"); };
        expect(!found.has_difference() && std::ranges::all_of(found.not_compared, is_imported),
               "the replay diverged: " + to_string(found));
        expect_same(other.real.picture(), twin_.state());
    }
}

} // namespace simulation
