#include "remote_game.hpp"

#include "conversions.hpp"
#include "notices.hpp"
#include "open_world.hpp"
#include "selection.hpp"

#include <oecs/debug/session.hpp>
#include <oecs/history/history.hpp>
#include <oecs/remote/attachment.hpp>

#include <QElapsedTimer>

using namespace std::chrono_literals;
using Link = oecs::Attachment::State;

namespace {

/// A little under a frame, so that a game at 60 frames a second never has to wait for the next.
constexpr qint64 frameMilliseconds = 12;
constexpr auto longestSilence = 2s;

} // namespace

RemoteGame::RemoteGame(OpenWorld& world, Notices& notices) : world_(world), notices_(notices) {
    rest_.setSingleShot(true);
    rest_.setTimerType(Qt::PreciseTimer);
    watch_.setInterval(300ms);
    connect(&rest_, &QTimer::timeout, this, &RemoteGame::pump);
    connect(&watch_, &QTimer::timeout, this, &RemoteGame::lookAround);
    connect(&world, &OpenWorld::sessionEnding, this, [this] {
        sharing_ = false;
        notifier_.reset();
        rest_.stop();
        watch_.stop();
    });
    connect(&world, &OpenWorld::sessionChanged, this, &RemoteGame::start);
    connect(&world, &OpenWorld::frame, this, &RemoteGame::refresh);
    connect(&wait_, &GameWait::changed, this, &RemoteGame::refresh);
}

void RemoteGame::share(Selection& selection) {
    selection_ = &selection;
    connect(&selection, &Selection::moved, this, [this] {
        if (sharing_) {
            attachment()->select(selection_->entity());
        }
    });
}

oecs::Attachment* RemoteGame::attachment() const {
    return world_.session() ? world_.session()->attachment() : nullptr;
}

void RemoteGame::start() {
    successor_.clear();
    historySavedUntil_.reset();
    Q_EMIT changed();
    if (oecs::Attachment* game = attachment()) {
        firstProcess_ = game->game().process;
        // It is the user who gives up on a game.
        game->set_patience(oecs::Attachment::Duration::max());
        game->on_waiting([this](double done) { return wait_.goOn(done); });
        game->set_waits_for_stacks(false);
        sharing_ = selection_ != nullptr;
        listen();
        watch_.start();
    }
    refresh();
}

void RemoteGame::listen() {
    if (const int descriptor = attachment()->descriptor(); descriptor >= 0) {
        notifier_ = std::make_unique<QSocketNotifier>(descriptor, QSocketNotifier::Read);
        connect(notifier_.get(), &QSocketNotifier::activated, this, &RemoteGame::pump);
    }
    rest_.start(0);
}

// The models read the world whenever they are asked, so it moves on only just before they catch up.
void RemoteGame::pump() {
    if (world_.isHeld()) {
        rest_.start(frameMilliseconds);
        return;
    }
    oecs::Attachment* game = attachment();
    QElapsedTimer spent;
    spent.start();
    const bool moved = game->update();
    if (moved || game->is_behind()) {
        rest_.start(static_cast<int>(moved ? std::max<qint64>(0, frameMilliseconds - spent.elapsed()) : 1));
    }
    if (notifier_) {
        notifier_->setEnabled(!rest_.isActive() && game->state() != Link::Ended);
    }
    moved ? world_.deliverFrame() : refresh();
}

void RemoteGame::lookAround() {
    const std::optional<oecs::RunningGame> next = attachment()->successor();
    if (const QString id = next ? toQt(next->id) : QString(); id != successor_) {
        successor_ = id;
        Q_EMIT changed();
    }
    if (!rest_.isActive()) {
        pump();
    }
}

QString RemoteGame::statusOf(const oecs::Attachment& game, Health health) const {
    const QString name = tr("%1, process %2").arg(toQt(game.game().name), QString::number(game.game().process));
    if (health == Ended) {
        QString why = toQt(game.why_ended());
        why = why.left(1).toUpper() + why.mid(1);
        return canReconnect() ? tr("%1. %2 is running now.").arg(why, successor_)
                              : tr("%1. Its history stays here, and can be saved.").arg(why);
    }
    if (health == Silent) {
        const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(game.silence()).count();
        return tr("%1, has not answered for %2 s. It hangs, is stopped, or does not poll.")
            .arg(name, QString::number(seconds));
    }
    if (wait_.isNoticeable()) {
        return tr("Waiting for %1…").arg(name);
    }
    return game.state() == Link::Connecting ? tr("Connecting to %1…").arg(name) : tr("Attached to %1").arg(name);
}

void RemoteGame::refresh() {
    State now;
    QStringList groups;
    oecs::Attachment* game = attachment();
    if (game) {
        // A line of the console may have gone into the past.
        if (game->state() == Link::Running && world_.session()->in_past()) {
            game->set_paused(true);
        }
        if (sharing_ && game->selected() != selection_->entity()) {
            selection_->setEntity(game->selected());
        }
        const Health health = game->state() == Link::Ended ? Ended : game->silence() > longestSilence ? Silent : Sound;
        now = {true, health, statusOf(*game, health), static_cast<int>(game->gaps())};
        for (const std::string& name : game->groups()) {
            now.group = name == game->chosen_group() ? static_cast<int>(groups.size()) : now.group;
            groups << (name.empty() ? tr("Main group") : toQt(name));
        }
    }
    if (std::exchange(groups_, groups) != groups) {
        Q_EMIT groupsChanged();
    }
    if (std::exchange(state_, now) != now) {
        Q_EMIT changed();
    }
    if (const bool running = game && game->state() == Link::Running; std::exchange(running_, running) != running) {
        Q_EMIT runningChanged();
    }
    if (const std::optional<float> step = game ? game->step() : std::nullopt; std::exchange(step_, step) != step) {
        Q_EMIT stepChanged();
    }
}

void RemoteGame::setRunning(bool running) {
    // Pausing leaves the mirror alone, so a breakpoint may do it even while the world is held.
    if (!running && attachment()) {
        attachment()->set_paused(true);
        world_.requestFrame();
    } else {
        world_.perform([](oecs::Session& session) { session.attachment()->set_paused(false); });
    }
    refresh();
}

void RemoteGame::chooseGroup(int index) {
    const std::vector<std::string> names = attachment() ? attachment()->groups() : std::vector<std::string>{};
    if (static_cast<size_t>(index) < names.size()) {
        world_.perform([&](oecs::Session& session) { session.attachment()->choose_group(names[index]); });
    }
}

void RemoteGame::reconnect() {
    const std::optional<oecs::RunningGame> next = attachment() ? attachment()->successor() : std::nullopt;
    notifier_.reset();
    if (next && world_.perform([&](oecs::Session& session) { session.attachment()->reconnect(*next); })) {
        successor_.clear();
        notices_.dismiss();
        Q_EMIT changed();
    }
    if (attachment()) {
        listen();
    }
}

bool RemoteGame::holdsUnsavedHistory() const {
    return attachment() && world_.session()->is_recording() &&
           historySavedUntil_ != world_.session()->history().last() &&
           (health() != Sound || attachment()->game().process != firstProcess_);
}
