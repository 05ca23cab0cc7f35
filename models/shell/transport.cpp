#include "transport.hpp"

#include "conversions.hpp"
#include "notices.hpp"
#include "open_world.hpp"
#include "remote_game.hpp"
#include "selection.hpp"
#include "wording.hpp"
#include <models/timeline/history_reading.hpp>

#include <oecs/control/amounts.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/systems/system_group.hpp>

#include <QDeadlineTimer>

#include <algorithm>
#include <cmath>

namespace {

constexpr int beatMilliseconds = 16;
/// A beat is shifted within these bounds to meet the next tick.
constexpr double shortestBeat = 15;
constexpr double longestBeat = 32;
/// How long one beat may go on starting ticks, which leaves the rest of the frame to the window.
constexpr int tickingMilliseconds = 8;
constexpr int hurryingMilliseconds = 50;

bool systemFailedSince(oecs::Session& session, quint64 serial) {
    const oecs::Log<oecs::Problem>& problems = session.problems();
    for (serial = std::max<quint64>(serial, problems.first_serial()); serial < problems.end_serial(); ++serial) {
        const oecs::Problem& problem = *problems.find(serial);
        if (problem.kind == oecs::ProblemKind::System && problem.is_news) {
            return true;
        }
    }
    return false;
}

QString nextSystemOf(const oecs::SystemGroup& group) {
    if (!group.next_system().empty()) {
        return toQt(group.next_system());
    }
    const std::vector<oecs::SystemInfo> systems = group.systems();
    const auto first = std::ranges::find(systems, true, &oecs::SystemInfo::enabled);
    return first == systems.end() ? QString() : toQt(first->name);
}

} // namespace

Transport::Transport(OpenWorld& world, Notices& notices, Selection& selection, RemoteGame& remote,
                     LightParts& lightParts)
    : world_(world), notices_(notices), selection_(selection), remote_(remote), playback_(world, notices, lightParts) {
    beat_.setTimerType(Qt::PreciseTimer);
    connect(&beat_, &QTimer::timeout, this, &Transport::play);
    connect(&world, &OpenWorld::frame, this, &Transport::refresh);
    connect(&world, &OpenWorld::sessionChanged, this, [this] {
        beat_.stop();
        problemsSeen_ = world_.session() ? world_.session()->problems().end_serial() : 0;
        isDeltaTimeTyped_ = false;
        takeGamesDeltaTime();
        Q_EMIT runningChanged();
    });
    connect(&remote, &RemoteGame::stepChanged, this, &Transport::takeGamesDeltaTime);
    connect(&remote, &RemoteGame::runningChanged, this, &Transport::runningChanged);
    connect(&playback_, &Playback::playingChanged, this, &Transport::runningChanged);
}

bool Transport::isRunning() const {
    return beat_.isActive() || remote_.isRunning() || playback_.isPlaying();
}

bool Transport::hasOwnLoop() const {
    return world_.session() && world_.session()->traits().has_own_loop;
}

void Transport::setRunning(bool running) {
    const oecs::Session* session = world_.session();
    if (!running) {
        playback_.stop();
        setTicking(false);
    } else if (session && !isRunning()) {
        // A breakpoint may show its step as the past, and the game runs on from there without a branch.
        const bool runsOn = session->stopping_hit() != nullptr || (!session->in_past() && !playback_.loop());
        runsOn&& canTick() ? setTicking(true) : playback_.start(false);
    }
}

void Transport::toggleBackwards() {
    const bool wanted = !playback_.isBackwards();
    setRunning(false);
    if (wanted) {
        playback_.start(true);
    }
}

void Transport::setTicking(bool ticking) {
    if (ticking == isRunning() || (ticking && !canTick())) {
        return;
    }
    if (hasOwnLoop()) {
        remote_.setRunning(ticking);
        return;
    }
    if (ticking) {
        hurrying_ = false;
        owed_ = deltaTime_;
        clock_.start();
        beat_.start(beatMilliseconds);
    } else {
        beat_.stop();
    }
    world_.requestFrame();
    Q_EMIT runningChanged();
}

QString Transport::deltaTime() const {
    return toQt(oecs::delta_time_text(deltaTime_));
}

QString Transport::setDeltaTime(const QString& text) {
    float seconds = 0;
    failureOf([&] { seconds = oecs::parse_delta_time(text.trimmed().toStdString()); });
    if (seconds <= 0) {
        return tr("dt is a number of seconds above 0, such as 0.016 or 1/60");
    }
    deltaTime_ = seconds;
    isDeltaTimeTyped_ = true;
    Q_EMIT deltaTimeChanged();
    return {};
}

void Transport::takeGamesDeltaTime() {
    std::optional<float> seconds = remote_.step();
    if (const oecs::Session* session = world_.session(); !seconds && session) {
        const oecs::History& history = session->history();
        failureOf([&] {
            seconds = callOf(history, {history.previous_tick(history.last()), history.last()}).call_tick.delta_time;
        });
    }
    if (!isDeltaTimeTyped_ && seconds > 0 && std::isfinite(*seconds)) {
        deltaTime_ = *seconds;
        Q_EMIT deltaTimeChanged();
    }
}

void Transport::fastForward() {
    playback_.stop();
    setTicking(true);
    hurrying_ = true;
}

void Transport::stepLogical() {
    setRunning(false);
    world_.perform([](oecs::Session& session) { session.tick(); });
}

void Transport::stepTimed() {
    setRunning(false);
    world_.perform([this](oecs::Session& session) { session.tick(deltaTime_); });
}

void Transport::stepSystem() {
    setRunning(false);
    world_.perform(
        [this](oecs::Session& session) { session.step(remote_.step() ? std::optional{deltaTime_} : std::nullopt); });
}

void Transport::drain() {
    world_.perform([](oecs::Session& session) { session.drain(); });
}

void Transport::play() {
    owed_ += static_cast<double>(clock_.nsecsElapsed()) / 1e9;
    clock_.start();
    // Rounding to the nearest tick keeps one tick to a beat when dt is about a beat long.
    const auto due = [this] { return hurrying_ || owed_ >= deltaTime_ / 2; };
    // A fixed beat that is a little shorter than dt would now and then find nothing due, and the game would judder.
    const double untilNextTick = ((due() ? 2.0 : 1.0) * deltaTime_ - owed_) * 1e3;
    beat_.setInterval(hurrying_ ? beatMilliseconds : qRound(std::clamp(untilNextTick, shortestBeat, longestBeat)));
    if (!due() || world_.isHeld()) {
        return;
    }
    bool stopped = false;
    const bool ticked = world_.perform([&](oecs::Session& session) {
        const QDeadlineTimer enough(hurrying_ ? hurryingMilliseconds : tickingMilliseconds);
        do {
            const quint64 problems = session.problems().end_serial();
            session.tick(deltaTime_);
            owed_ -= deltaTime_;
            stopped = session.stopping_hit() != nullptr || systemFailedSince(session, problems);
        } while (due() && !stopped && !enough.hasExpired());
    });
    if (due()) {
        owed_ = 0;
    }
    if (!ticked || stopped) {
        setRunning(false);
    }
    world_.deliverFrame();
}

void Transport::pointOut(const oecs::Hit& hit, const QString& notice) {
    if (hit.entity) {
        selection_.setEntity(hit.entity);
    }
    notices_.show(Notices::Warning, notice.arg(toQt(hit.message)));
}

void Transport::announceStop() {
    const oecs::Hit* hit = world_.session() ? world_.session()->stopping_hit() : nullptr;
    const auto stop = hit ? std::optional{std::array<quint64, 3>{hit->breakpoint, hit->step,
                                                                 world_.session()->timeline().generation()}}
                          : std::nullopt;
    if (std::exchange(stop_, stop) == stop) {
        return;
    }
    if (hit) {
        setRunning(false);
        pointOut(*hit, tr("Stopped in %1"));
        stopNotice_ = notices_.text();
    } else if (notices_.text() == stopNotice_) {
        notices_.dismiss();
    }
}

void Transport::refresh() {
    announceStop();
    if (oecs::Session* session = world_.session();
        hasOwnLoop() && systemFailedSince(*session, std::exchange(problemsSeen_, session->problems().end_serial()))) {
        setRunning(false);
    }
    State now;
    if (const oecs::Session* session = world_.session()) {
        const oecs::World& world = session->world();
        quint64 tick = world.tick();
        failureOf([&] { tick = tickShownAt(session->history(), session->moment()); });
        now = {.canTick = session->why_it_cannot_tick().empty(),
               .hasPast = session->history().last() > session->history().first(),
               .whyStill = inWindowWords(toQt(session->why_it_cannot_tick())),
               .tick = tick,
               .midTick = tick > world.tick(),
               .nextSystem = isRunning() ? QString() : nextSystemOf(session->systems()),
               .pendingCommands = static_cast<int>(world.commands().size())};
    }
    if (now != state_) {
        state_ = now;
        Q_EMIT changed();
    }
}
