#include "playback.hpp"

#include "light_parts.hpp"
#include <models/shell/notices.hpp>
#include <models/shell/open_world.hpp>

#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

#include <cmath>

using oecs::Moment;

namespace {

/// A logical tick takes no time in the game, and is shown for as long as a frame.
constexpr double logicalTickSeconds = 1.0 / 60;
/// After a longer wait than this, playback goes on without making up for it.
constexpr double longestCatchUp = 0.25;

double secondsOf(const oecs::Step& call) {
    const double seconds = call.call_tick.delta_time;
    return seconds > 0 && std::isfinite(seconds) ? seconds : logicalTickSeconds;
}

} // namespace

Playback::Playback(OpenWorld& world, Notices& notices, LightParts& lightParts)
    : world_(world), notices_(notices), lightParts_(lightParts) {
    beat_.setTimerType(Qt::PreciseTimer);
    beat_.setInterval(16);
    connect(&beat_, &QTimer::timeout, this, [this] {
        const double seconds = static_cast<double>(clock_.nsecsElapsed()) / 1e9;
        clock_.start();
        advance(std::min(seconds, longestCatchUp));
    });
    connect(&world, &OpenWorld::frame, this, &Playback::followHistory);
    connect(&world, &OpenWorld::sessionEnding, this, [this] {
        stop();
        clearLoop();
        generation_ = 0;
    });
}

void Playback::setSpeed(double speed) {
    if (std::isfinite(speed)) {
        speed_ = std::clamp(speed, 0.1, 16.0);
        Q_EMIT speedChanged();
    }
}

MomentSpan Playback::range() const {
    const oecs::History& history = world_.session()->history();
    return loop_.value_or(MomentSpan{history.first(), history.last()});
}

void Playback::start(bool backwards) {
    followHistory();
    const bool ready = world_.perform([&](oecs::Session& session) {
        const MomentSpan span = range();
        backwards_ = backwards;
        awaited_.reset();
        if (!span.holds(session.moment()) || session.moment() == (backwards ? span.from : span.to)) {
            show(session, backwards ? span.to : span.from);
        }
        shown_ = session.moment();
    });
    if (ready && range().length() > 0) {
        elapsed_ = 0;
        played_.clear();
        clock_.start();
        beat_.start();
        Q_EMIT playingChanged();
    }
}

void Playback::stop() {
    if (isPlaying()) {
        beat_.stop();
        world_.requestFrame();
        Q_EMIT playingChanged();
    }
}

Moment Playback::due(const oecs::History& history, Moment moment, double mostOwed) {
    constexpr int mostTicks = 20'000;
    const MomentSpan span = range();
    const auto [start, end] = backwards_ ? std::pair{span.to, span.from} : std::pair{span.from, span.to};
    for (int ticks = 0; ticks < mostTicks && (loop_ || moment != end); ++ticks) {
        const bool wraps = moment == end || !span.holds(moment);
        const Moment next = wraps ? start
                                  : std::clamp(backwards_ ? history.previous_tick(moment) : history.next_tick(moment),
                                               span.from, span.to);
        // The way back to the start of a loop takes as long as its last tick did.
        const MomentSpan tick = wraps ? MomentSpan{history.previous_tick(span.to), span.to}
                                      : MomentSpan{std::min(moment, next), std::max(moment, next)};
        const oecs::Step call = callOf(history, tick);
        const double seconds = secondsOf(call);
        // Rounding to the nearest tick keeps one tick to a beat when dt is about a beat long.
        double& played = played_[call.group];
        played = std::max(played, elapsed_ - mostOwed - seconds);
        if (elapsed_ - played < seconds / 2) {
            break;
        }
        played += seconds;
        moment = next;
    }
    return moment;
}

void Playback::show(oecs::Session& session, Moment moment) {
    awaited_.reset();
    if (!lightParts_.canShow(moment)) {
        awaited_ = moment;
        return;
    }
    session.go_to(moment);
    const oecs::History& history = session.history();
    const Moment step = stepLeadingTo(history, moment);
    if (const Moment edge = backwards_ ? history.segment_start(step) : history.segment_end(step);
        edge > range().from && edge < range().to) {
        lightParts_.runAhead(backwards_ ? edge - 1 : edge);
    }
}

void Playback::advance(double seconds) {
    followHistory();
    if (!isPlaying() || world_.isHeld()) {
        return;
    }
    elapsed_ += awaited_ ? 0 : seconds * speed_;
    const Moment before = shown_;
    const QString failure = failureOf([&] {
        oecs::Session& session = *world_.session();
        show(session, awaited_ ? *awaited_ : due(session.history(), shown_, (seconds + longestCatchUp) * speed_));
    });
    shown_ = world_.session()->moment();
    if (!failure.isEmpty()) {
        notices_.show(Notices::Error, tr("Playback has stopped: %1").arg(failure));
    }
    if (!failure.isEmpty() || (!loop_ && !awaited_ && shown_ == (backwards_ ? range().from : range().to))) {
        stop();
    }
    if (shown_ != before) {
        world_.deliverFrame();
    }
}

void Playback::changeLoop(MomentSpan span) {
    const std::optional<MomentSpan> loop = span.from < span.to ? std::optional{span} : std::nullopt;
    if (std::exchange(loop_, loop) != loop) {
        loopText_.clear();
        if (loop) {
            failureOf([&] { loopText_ = ticksText(world_.session()->history(), span); });
        }
        world_.requestFrame();
        Q_EMIT loopChanged();
    }
}

void Playback::setLoop(double one, double other) {
    if (world_.session()) {
        const oecs::History& history = world_.session()->history();
        const auto kept = [&](double moment) { return std::clamp(toMoment(moment), history.first(), history.last()); };
        changeLoop({kept(std::min(one, other)), kept(std::max(one, other))});
    }
}

void Playback::loopFromHere() {
    if (const oecs::Session* session = world_.session()) {
        changeLoop({session->moment(), range().to > session->moment() ? range().to : session->history().last()});
    }
}

void Playback::loopToHere() {
    if (const oecs::Session* session = world_.session()) {
        changeLoop({range().from < session->moment() ? range().from : session->history().first(), session->moment()});
    }
}

void Playback::followHistory() {
    if (!world_.session()) {
        return;
    }
    const oecs::Timeline& timeline = world_.session()->timeline();
    const std::uint64_t generation = std::exchange(generation_, timeline.generation());
    if (generation != generation_ || timeline.moment() != shown_) {
        stop();
    }
    if (loop_) {
        changeLoop({std::max(loop_->from, timeline.history().first()),
                    std::min<Moment>(loop_->to, lastSharedMoment(timeline, generation))});
    }
}
