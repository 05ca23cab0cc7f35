#include <oecs/history/timeline.hpp>

#include <oecs/history/capture/step_maker.hpp>
#include <oecs/history/replaying/follower.hpp>
#include <oecs/history/replaying/input_player.hpp>
#include <oecs/schema/value_text.hpp>
#include <oecs/snapshot/snapshot.hpp>
#include <oecs/types/describe.hpp>

namespace oecs {

struct Timeline::Past {
    explicit Past(World& world) : detour(world, "its past is shown") {}

    detail::Detour detour;
    std::optional<detail::Image> image;
    /// A world from a little before the one that is shown, so that going backwards need not start from the keyframe.
    std::optional<detail::Image> earlier;
    Moment earlier_moment = 0;
};

namespace {

// Stands in a history where a command was left out of a replay. In a header, it would become a command of every game
// that includes it.
struct SkippedCommand {
    std::string command;
    void execute(World& /*world*/) const {}
};
OECS_COMMAND(SkippedCommand, command);

} // namespace

Timeline::Timeline(World& world, RecorderOptions options)
    : world_(world), max_bytes_(options.max_bytes), recorder_(world, std::move(options)) {
    watch();
}

Timeline::Timeline(World& world, History earlier, RecorderOptions options)
    : world_(world), max_bytes_(options.max_bytes), recorder_(world, std::move(earlier), std::move(options)) {
    watch();
}

Timeline::Timeline(World& world, History first, detail::Followed followed)
    : world_(world), max_bytes_(first.max_bytes()), recorder_(world, std::move(first), followed),
      follower_(std::make_unique<detail::WorldFollower>(world)) {
    watch();
}

Timeline::~Timeline() = default;

void Timeline::watch() {
    recorder_.on_step([this](Moment number) {
        if (history().first() != known_first_) {
            share_memory();
        }
        if (on_step_) {
            on_step_(number);
        }
    });
}

void Timeline::set_max_bytes(std::size_t max_bytes) {
    go_to_present();
    max_bytes_ = max_bytes;
    share_memory();
}

void Timeline::set_code(const MakeGame& make_game) {
    recorder_.step_maker().pipe.history.set_code(make_game);
    for (Branch& branch : branches_) {
        branch.history.set_code(make_game);
    }
}

void Timeline::add_branches(std::vector<Branch> saved) {
    for (Branch& branch : saved) {
        branch.number = ++generation_;
        branches_.push_back(std::move(branch));
    }
    share_memory();
}

void Timeline::add_note(Moment number, std::any note) {
    recorder_.step_maker().pipe.history.add_note(number, std::move(note));
}

void Timeline::share_memory() {
    std::size_t taken = 0;
    std::size_t kept = 0;
    for (; kept < std::min(branches_.size(), max_branches); ++kept) {
        // The newest stays whatever its size: it is the future that was just left.
        const Branch& branch = branches_[branches_.size() - 1 - kept];
        const std::size_t bytes = branch.history.store().bytes_after(branch.fork);
        if (kept > 0 && taken + bytes > max_bytes_ / 2) {
            break;
        }
        taken += bytes;
    }
    branches_.erase(branches_.begin(), branches_.end() - static_cast<std::ptrdiff_t>(kept));
    recorder_.set_max_bytes(max_bytes_ - std::min(taken, max_bytes_ - max_bytes_ / 8));
    known_first_ = history().first();
    if (std::erase_if(branches_, [&](const Branch& branch) { return branch.fork < known_first_; }) > 0 &&
        branches_.empty()) {
        recorder_.set_max_bytes(max_bytes_);
    }
    for (Branch& branch : branches_) {
        branch.history.drop_before(known_first_);
    }
}

void Timeline::rebuild(Moment moment) {
    const detail::StepStore& steps = history().store();
    Past& past = *past_;
    if (past.image && moment >= moment_) {
        steps.move_on(*past.image, moment_, moment);
        return;
    }
    const Moment start = history().segment_start(moment);
    if (!past.earlier || past.earlier_moment > moment || past.earlier_moment < start) {
        past.earlier.reset();
        // Whoever goes back a little from the past is likely to go on so.
        if (!past.image || moment_ - moment > (moment - start) / 4) {
            past.image = steps.image(moment);
            return;
        }
        past.earlier_moment = moment - (moment - start) / 8;
        past.earlier = steps.image(past.earlier_moment);
    }
    past.image.emplace(*past.earlier, steps.types);
    steps.move_on(*past.image, past.earlier_moment, moment);
}

void Timeline::go_to(Moment moment) {
    recorder_.flush();
    if (moment == history().last()) {
        go_to_present();
        return;
    }
    (void)history().segment_start(moment);
    const bool was_past = in_past();
    if (!past_) {
        past_ = std::make_unique<Past>(world_);
    }
    const Moment before = moment_;
    try {
        rebuild(moment);
        detail::Contents contents = past_->detour.blank();
        past_->image->fill(contents);
        moment_ = moment;
        past_->detour.show(std::move(contents));
    } catch (...) {
        moment_ = before;
        past_->image.reset();
        if (!was_past) {
            past_.reset();
        }
        throw;
    }
}

void Timeline::go_to_present() {
    if (past_) {
        detail::require_at_rest(world_, "go_to", true);
        past_.reset();
        catch_up();
    }
}

void Timeline::append(const Step& step) {
    follower_->note(step, *history().tip().types());
    recorder_.step_maker().append(step);
}

void Timeline::catch_up() {
    if (follower_ && !past_) {
        // Only a whole refill brings that copy, and a snapshot of this moment needs it.
        if (history().tip().holds_previous()) {
            follower_->start_afresh();
        }
        follower_->catch_up(history().tip(), true);
    } else if (past_ && moment_ < history().first()) {
        past_->image.reset();
        go_to(history().first());
    }
}

void Timeline::follow_branch(History next, Moment fork, std::uint64_t taken) {
    go_to_present();
    History left = recorder_.step_maker().pipe.replace(std::move(next));
    follower_->start_afresh();
    catch_up();
    std::erase_if(branches_, [&](const Branch& branch) { return branch.number == taken; });
    keep_branch(std::move(left), fork);
}

std::vector<std::string> Timeline::take_up(History next, Moment fork, bool for_replay) {
    go_to_present();
    std::vector<std::string> warnings;
    const auto load = [&](const std::string& bytes) { warnings = load_from_bytes(world_, bytes); };
    const auto bring_world = [&, bytes = for_replay ? "" : next.exact_snapshot(next.last())] {
        for_replay ? detail::InputPlayer::restore(history(), fork, world_, load) : load(bytes);
    };
    keep_branch(recorder_.exchange(std::move(next), bring_world), fork);
    return warnings;
}

void Timeline::keep_branch(History left, Moment fork) {
    for (Branch& branch : branches_) {
        branch.fork = history().last_shared(branch.history);
    }
    branches_.push_back({++generation_, fork, std::move(left)});
    share_memory();
    if (on_branch_) {
        on_branch_(fork);
    }
}

std::vector<std::string> Timeline::resume() {
    const Moment from = history().rest_from(moment());
    if (from == history().last()) {
        go_to_present();
        return {};
    }
    return take_up(history().until(from), from);
}

std::vector<Branch>::iterator Timeline::find_branch(std::uint64_t branch_number) {
    const auto found = std::ranges::find(branches_, branch_number, &Branch::number);
    if (found == branches_.end()) {
        throw Error{"there is no branch " + std::to_string(branch_number)};
    }
    return found;
}

void Timeline::name_branch(std::uint64_t branch_number, std::string name) {
    find_branch(branch_number)->name = std::move(name);
}

void Timeline::remove_branch(std::uint64_t branch_number) {
    branches_.erase(find_branch(branch_number));
    share_memory();
}

void Timeline::set_bookmark(Moment moment, std::optional<std::string> note) {
    recorder_.step_maker().pipe.history.set_bookmark(moment, std::move(note));
}

std::vector<std::string> Timeline::switch_to(std::uint64_t branch_number) {
    const auto found = find_branch(branch_number);
    std::vector<std::string> warnings = take_up(found->history.until(found->history.last()), found->fork);
    std::erase_if(branches_, [&](const Branch& branch) { return branch.number == branch_number; });
    share_memory();
    return warnings;
}

// From the input that the moment belongs to, so that a tick is begun as it was.
Moment Timeline::replay_start(Moment moment) const {
    while (moment > history().first() && !history().outline(moment).is_input) {
        --moment;
    }
    return moment;
}

std::vector<std::string> Timeline::replay_from(Moment from, std::map<Moment, Value> amendments,
                                               const Progress& progress) {
    from = replay_start(from);
    const History old = history().until(history().last());
    std::vector<std::string> warnings = take_up(history().until(from), from, true);
    detail::InputPlayer player{old, from, world_, recorder_};
    player.amendments = std::move(amendments);
    player.ends_at = old.last();
    for (Moment number = from; number < old.last(); ++number) {
        if (progress && number > from && old.outline(number).is_input &&
            !progress(static_cast<double>(number - from) / static_cast<double>(old.last() - from))) {
            break;
        }
        player.play_to(number + 1);
    }
    warnings.insert(warnings.end(), player.skipped.begin(), player.skipped.end());
    std::ranges::move(player.losses(), std::back_inserter(warnings));
    return warnings;
}

Value Timeline::amendment(Moment command_step, Value replacement) const {
    const Step step = history().outline(command_step);
    if (step.kind != StepKind::Command || step.continues || !step.command) {
        throw Error{"amend: step " + std::to_string(command_step) + " did not run a command"};
    }
    if (replacement && replacement.type().role() != Role::Command) {
        throw Error{"amend: " + replacement.type().name() + " is not a command"};
    }
    if (!replacement) {
        replacement =
            Value::of(SkippedCommand{std::string{step.command.type().short_name()} + ' ' + preview(step.command)});
    }
    return replacement;
}

std::vector<std::string> Timeline::amend(Moment command_step, Value replacement, const Progress& progress) {
    recorder_.flush();
    return replay_from(command_step, {{command_step, amendment(command_step, std::move(replacement))}}, progress);
}

std::vector<std::string> Timeline::replay_from_here(const Progress& progress) {
    return in_past() ? replay_from(moment_, {}, progress) : std::vector<std::string>{};
}

} // namespace oecs
