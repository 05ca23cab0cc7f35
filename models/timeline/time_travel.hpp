#pragma once

#include "activity.hpp"

#include <QObject>
#include <QTimer>
#include <QVariantMap>
#include <QtQml/qqmlregistration.h>

#include <functional>
#include <optional>

namespace oecs {
class Session;
}

class ExclusiveWork;
class LightParts;
class Notices;
class OpenWorld;

/// Moves the open world through its history and between its branches. Every move pauses it first. A move into
/// a light part waits until that has been run again, and is given up if anything else moves the world meanwhile.
class TimeTravel : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.travel")
    Q_PROPERTY(bool inPast READ inPast NOTIFY changed)
    Q_PROPERTY(bool canGoBack READ canGoBack NOTIFY changed)
    /// Whether the past is shown, and the game takes no tick or edit there until resumeHere().
    Q_PROPERTY(bool needsResuming READ needsResuming NOTIFY changed)
    /// Whether the game may go on from the past at all. One on another ECS has to opt in.
    Q_PROPERTY(bool mayResume READ mayResume NOTIFY changed)
    /// Whether a move waits for a light part.
    Q_PROPERTY(bool waiting READ isWaiting NOTIFY changed)
    /// The moment shown, such as "tick 13, after Hit".
    Q_PROPERTY(QString position READ position NOTIFY changed)
    /// The last tick of the run that is shown: the present's, unless the game was restarted or loaded afterwards.
    Q_PROPERTY(QString lastTick READ lastTick NOTIFY changed)
    Q_PROPERTY(bool beforeRestart READ isBeforeRestart NOTIFY changed)
    /// The runs that were left, newest first, each as {number, name, span}.
    Q_PROPERTY(QVariantList branches READ branches NOTIFY branchesChanged)

public:
    TimeTravel(OpenWorld& world, Notices& notices, ExclusiveWork& work, LightParts& lightParts);

    bool inPast() const { return state_.inPast; }
    bool canGoBack() const { return state_.canGoBack; }
    bool needsResuming() const { return state_.needsResuming; }
    bool mayResume() const { return state_.mayResume; }
    bool isWaiting() const { return state_.waiting; }
    QString position() const { return state_.position; }
    QString lastTick() const { return QString::number(state_.lastTick); }
    bool isBeforeRestart() const { return state_.beforeRestart; }
    /// The activity of the whole history, as far as it has been read. It is read between the window's events.
    const ActivityIndex& overview() const { return overview_; }
    QVariantList branches() const { return branches_; }

    Q_INVOKABLE void goTo(double moment);
    /// Goes to a tick by its number, or to another moment that `namedMoment` reads. Returns why it is refused, or "".
    /// Of the runs of a game that was restarted, the one that is shown comes first.
    Q_INVOKABLE QString goToNamed(const QString& text);
    /// Does what goTo() does at most once a frame: of the moments that come sooner, only the last is shown.
    Q_INVOKABLE void scrubTo(double moment);
    Q_INVOKABLE void moveByTick(bool forward);
    Q_INVOKABLE void moveBySystem(bool forward);
    Q_INVOKABLE void toStart();
    Q_INVOKABLE void toPresent();
    /// Gives up the move that waits.
    Q_INVOKABLE void stopWaiting();

    /// Makes the moment shown the present, and keeps what followed it as a branch.
    Q_INVOKABLE void resumeHere();
    Q_INVOKABLE void switchTo(double branch);
    Q_INVOKABLE void nameBranch(double branch, const QString& name);
    Q_INVOKABLE void removeBranch(double branch);
    /// The command that a step ran, as {line, cause}; empty if it ran none.
    Q_INVOKABLE QVariantMap commandAt(double step);
    /// Replays with `line` in place of that command, or with "" without it. Returns why that is refused, or "".
    /// The replay runs as ExclusiveWork.
    Q_INVOKABLE QString amend(double step, const QString& line);
    /// Feeds the inputs that followed the moment shown to the code as it is now, as ExclusiveWork.
    Q_INVOKABLE void replayFromHere();

Q_SIGNALS:
    void changed();
    void branchesChanged();
    /// More of the overview has been read, outside a frame.
    void overviewAdvanced();
    /// The world is about to be moved or replayed, so it must stop playing.
    void pauseWanted();
    /// replayFromHere() has run to its end, and the run that was left is this branch.
    void replayed(double branch);

private:
    struct State {
        bool inPast = false;
        bool canGoBack = false;
        bool needsResuming = false;
        bool mayResume = false;
        bool waiting = false;
        QString position;
        quint64 lastTick = 0;
        bool beforeRestart = false;

        bool operator==(const State&) const = default;
    };

    /// A move that waits, and the moment and generation at which it was asked for.
    struct Awaited {
        oecs::Moment moment = 0;
        std::pair<oecs::Moment, quint64> askedAt;
    };

    void show(oecs::Session& session, oecs::Moment moment);
    void resumeWaiting();
    void move(const std::function<quint64(const oecs::History&, quint64 shown)>& destination);
    /// Runs a replay, and returns whether it ran to its end.
    bool replay(const QString& news, const std::function<void(oecs::Session&)>& action);
    /// The steps around the moment shown that no restart interrupts.
    MomentSpan shownRun(const oecs::Timeline& timeline) const;
    void readOverview();
    void refresh();
    void announceBranch(const oecs::Timeline& timeline);

    OpenWorld& world_;
    Notices& notices_;
    ExclusiveWork& work_;
    LightParts& lightParts_;
    std::optional<Awaited> awaited_;
    State state_;
    QVariantList branches_;
    quint64 generation_ = 0;
    /// What the next change of branch is announced with.
    QString news_;
    std::optional<double> scrubbed_;
    QTimer scrubPause_;
    ActivityIndex overview_;
    HistoryBookmark overviewRead_;
    QTimer overviewSlicer_;
};
