#include "time_travel.hpp"

#include "history_reading.hpp"
#include "light_parts.hpp"
#include <models/shell/conversions.hpp>
#include <models/shell/exclusive_work.hpp>
#include <models/shell/notices.hpp>
#include <models/shell/open_world.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/core/foreign.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/console.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

using oecs::History;
using oecs::Moment;

namespace {

constexpr int frameMilliseconds = 16;

std::pair<Moment, quint64> placeOf(const oecs::Session& session) {
    return {session.moment(), session.timeline().generation()};
}

} // namespace

TimeTravel::TimeTravel(OpenWorld& world, Notices& notices, ExclusiveWork& work, LightParts& lightParts)
    : world_(world), notices_(notices), work_(work), lightParts_(lightParts) {
    scrubPause_.setSingleShot(true);
    scrubPause_.setInterval(frameMilliseconds);
    connect(&scrubPause_, &QTimer::timeout, this, [this] {
        if (const std::optional<double> moment = std::exchange(scrubbed_, std::nullopt)) {
            scrubTo(*moment);
        }
    });
    overviewSlicer_.setSingleShot(true);
    connect(&overviewSlicer_, &QTimer::timeout, this, [this] {
        refresh();
        Q_EMIT overviewAdvanced();
    });
    connect(&lightParts, &LightParts::ended, this, &TimeTravel::resumeWaiting);
    connect(&world, &OpenWorld::frame, this, &TimeTravel::refresh);
    connect(&world, &OpenWorld::sessionChanged, this, [this] {
        // The branches that came with a file are no news.
        generation_ = world_.session() != nullptr ? world_.session()->timeline().generation() : 0;
        awaited_.reset();
        scrubbed_.reset();
        overview_ = {};
        overviewRead_ = {};
    });
}

void TimeTravel::show(oecs::Session& session, Moment moment) {
    awaited_.reset();
    if (lightParts_.canShow(moment)) {
        session.go_to(moment);
    } else {
        awaited_ = {moment, placeOf(session)};
    }
}

void TimeTravel::resumeWaiting() {
    if (const std::optional<Awaited> awaited = std::exchange(awaited_, std::nullopt);
        awaited && awaited->askedAt == placeOf(*world_.session())) {
        world_.perform([&](oecs::Session& session) { show(session, awaited->moment); });
    }
}

void TimeTravel::stopWaiting() {
    scrubbed_.reset();
    if (std::exchange(awaited_, std::nullopt)) {
        lightParts_.job()->cancel();
        world_.requestFrame();
    }
}

void TimeTravel::move(const std::function<quint64(const History&, quint64)>& destination) {
    scrubbed_.reset();
    Q_EMIT pauseWanted();
    world_.perform([&](oecs::Session& session) {
        const bool goesOn = awaited_ && awaited_->askedAt == placeOf(session);
        show(session, destination(session.history(), goesOn ? awaited_->moment : session.moment()));
    });
}

void TimeTravel::goTo(double moment) {
    move([moment](const History& history, Moment) {
        if (const MomentSpan kept{history.first(), history.last()}; !kept.holds(toMoment(moment))) {
            throw oecs::Error{tr("That tick is no longer in the history, which holds %1.")
                                  .arg(ticksText(history, kept))
                                  .toStdString()};
        }
        return toMoment(moment);
    });
}

MomentSpan TimeTravel::shownRun(const oecs::Timeline& timeline) const {
    const std::set<Moment>& restarts = overview_.restarts();
    const auto next = restarts.lower_bound(timeline.moment());
    return {next == restarts.begin() ? timeline.history().first() : *std::prev(next) + 1,
            next == restarts.end() ? timeline.history().last() : *next};
}

QString TimeTravel::goToNamed(const QString& text) {
    Q_EMIT pauseWanted();
    QString refusal = world_.attempt([&](oecs::Session& session) {
        readOverview();
        const History& history = session.history();
        const MomentSpan run = shownRun(session.timeline());
        bool isNumber = false;
        if (const quint64 tick = text.trimmed().toULongLong(&isNumber); isNumber && run.to < history.last()) {
            if (const Moment end = firstMomentAt(history, run, tick); history.tick_at(end) == tick) {
                show(session, end);
                return;
            }
        }
        const std::optional<Moment> moment = namedMoment(session.timeline(), text);
        if (!moment) {
            throw oecs::Error{tr("Type the number of a tick, start or present").toStdString()};
        }
        show(session, *moment);
    });
    // The field that was typed in takes the new tick as it lets go of the focus.
    world_.deliverFrame();
    return refusal;
}

void TimeTravel::scrubTo(double moment) {
    if (scrubPause_.isActive()) {
        scrubbed_ = moment;
        return;
    }
    move([moment](const History& history, Moment) {
        return std::clamp(toMoment(moment), history.first(), history.last());
    });
    world_.deliverFrame();
    scrubPause_.start();
}

void TimeTravel::moveByTick(bool forward) {
    move([forward](const History& history, Moment shown) {
        return forward ? history.next_tick(shown) : history.previous_tick(shown);
    });
}

void TimeTravel::moveBySystem(bool forward) {
    move([forward](const History& history, Moment shown) {
        return forward ? history.next_stop(shown) : history.previous_stop(shown);
    });
}

void TimeTravel::toStart() {
    move([](const History& history, Moment) { return history.first(); });
}

void TimeTravel::toPresent() {
    move([](const History& history, Moment) { return history.last(); });
}

void TimeTravel::resumeHere() {
    world_.perform([](oecs::Session& session) { session.resume(); });
}

void TimeTravel::switchTo(double branch) {
    Q_EMIT pauseWanted();
    if (world_.perform([&](oecs::Session& session) { session.switch_to(toMoment(branch)); })) {
        news_ = tr("Switched to branch %1.").arg(toMoment(branch));
    }
}

void TimeTravel::nameBranch(double branch, const QString& name) {
    world_.perform(
        [&](oecs::Session& session) { session.name_branch(toMoment(branch), name.simplified().toStdString()); });
}

void TimeTravel::removeBranch(double branch) {
    world_.perform([&](oecs::Session& session) { session.remove_branch(toMoment(branch)); });
}

QVariantMap TimeTravel::commandAt(double step) {
    if (!world_.session() || step < 0) {
        return {};
    }
    Q_EMIT pauseWanted();
    const History& history = world_.session()->timeline().history();
    const Moment number = toMoment(step);
    QVariantMap found;
    failureOf([&] {
        if (const oecs::Value command = history.outline(number).command) {
            found = {{"line", toQt(oecs::command_line(world_.session()->world(), command))},
                     {"cause", causeChain(history, number)}};
        }
    });
    return found;
}

QString TimeTravel::amend(double step, const QString& line) {
    Q_EMIT pauseWanted();
    oecs::Value command;
    QString refusal = world_.attempt([&](oecs::Session& session) {
        command = line.trimmed().isEmpty() ? oecs::Value{} : oecs::parse_command(session, line.toStdString());
        (void)session.timeline().amendment(toMoment(step), command);
    });
    if (refusal.isEmpty()) {
        work_.start(tr("Replaying"), [this, step, command](const Job::Progress& progress) {
            replay(command ? tr("Replayed with that command changed.") : tr("Replayed without that command."),
                   [&](oecs::Session& session) { session.amend(toMoment(step), command, progress); });
        });
    }
    return refusal;
}

void TimeTravel::replayFromHere() {
    Q_EMIT pauseWanted();
    work_.start(tr("Replaying"), [this](const Job::Progress& progress) {
        const oecs::Timeline& timeline = world_.session()->timeline();
        const quint64 before = timeline.generation();
        if (replay(tr("Replayed through the code as it is now."),
                   [&](oecs::Session& session) { session.replay_from_here(progress); }) &&
            timeline.generation() != before) {
            Q_EMIT replayed(static_cast<double>(timeline.generation()));
        }
    });
}

bool TimeTravel::replay(const QString& news, const std::function<void(oecs::Session&)>& action) {
    bool whole = false;
    world_.perform([&](oecs::Session& session) {
        try {
            action(session);
            whole = true;
            news_ = news;
        } catch (const oecs::Cancelled&) {
            news_ = tr("The replay was stopped at tick %1.").arg(session.world().tick());
        }
    });
    return whole;
}

void TimeTravel::readOverview() {
    constexpr int sliceMilliseconds = 4;
    const oecs::Timeline& timeline = world_.session()->timeline();
    overview_.forgetFrom(overviewRead_.advance(timeline));
    overview_.cover({timeline.history().first(), timeline.history().last()});
    if (!overview_.read(timeline.history(), QDeadlineTimer(sliceMilliseconds))) {
        overviewSlicer_.start();
    }
}

void TimeTravel::refresh() {
    State now;
    QVariantList branches;
    if (oecs::Session* session = world_.session()) {
        const oecs::Timeline& timeline = session->timeline();
        const History& history = timeline.history();
        readOverview();
        const MomentSpan run = shownRun(timeline);
        if (awaited_ && awaited_->askedAt != placeOf(*session)) {
            awaited_.reset();
        }
        now = {.inPast = timeline.in_past(),
               .canGoBack = timeline.moment() > history.first(),
               .needsResuming = timeline.in_past() && !session->traits().branches_on_input,
               .mayResume = !oecs::detail::forbids_resuming(session->world()),
               .waiting = awaited_.has_value(),
               .position = momentText(history, timeline.moment()),
               .beforeRestart = run.to < history.last()};
        failureOf([&] { now.lastTick = tickShownAt(history, run.to); });
        for (const oecs::Branch& branch : timeline.branches()) {
            const QString span =
                tr("from %1 to %2")
                    .arg(momentText(history, branch.fork), momentText(branch.history, branch.history.last()));
            branches.prepend(QVariantMap{
                {"number", static_cast<double>(branch.number)}, {"name", toQt(branch.name)}, {"span", span}});
        }
        if (!world_.isHeld()) {
            announceBranch(timeline);
        }
    }
    if (now != state_) {
        state_ = now;
        Q_EMIT changed();
    }
    if (branches != branches_) {
        branches_ = branches;
        Q_EMIT branchesChanged();
    }
}

void TimeTravel::announceBranch(const oecs::Timeline& timeline) {
    const QString news = std::exchange(news_, {});
    if (std::exchange(generation_, timeline.generation()) == timeline.generation() || timeline.branches().empty()) {
        return;
    }
    const oecs::Branch& left = timeline.branches().back();
    const QString begun = tr("A new branch starts at %1.").arg(momentText(timeline.history(), left.fork));
    const QString text = tr("%1 The run that you left is kept as branch %2.")
                             .arg(news.isEmpty() ? begun : news, QString::number(left.number));
    // What went wrong in the same frame must stay in sight.
    if (notices_.level() == Notices::Error) {
        notices_.show(Notices::Error, text + '\n' + notices_.text());
    } else {
        notices_.showBriefly(Notices::Warning, text);
    }
}
