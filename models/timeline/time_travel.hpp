#pragma once

#include <QObject>
#include <QTimer>
#include <QVariantMap>
#include <QtQml/qqmlregistration.h>

#include <functional>
#include <optional>

namespace oecs {
class History;
class Session;
class Timeline;
} // namespace oecs

class ExclusiveWork;
class Notices;
class OpenWorld;

/// Moves the open world through its history and between its branches. Every move pauses it first.
/// Moments and steps reach QML as numbers, which hold them exactly.
class TimeTravel : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.travel")
    Q_PROPERTY(bool inPast READ inPast NOTIFY changed)
    Q_PROPERTY(bool canGoBack READ canGoBack NOTIFY changed)
    /// Whether the past is shown, and the game takes no tick or edit there until resumeHere().
    Q_PROPERTY(bool needsResuming READ needsResuming NOTIFY changed)
    /// The moment shown, such as "tick 13, after Hit".
    Q_PROPERTY(QString position READ position NOTIFY changed)
    Q_PROPERTY(QString presentTick READ presentTick NOTIFY changed)
    /// The runs that were left, newest first, each as {number, span}.
    Q_PROPERTY(QVariantList branches READ branches NOTIFY branchesChanged)

public:
    TimeTravel(OpenWorld& world, Notices& notices, ExclusiveWork& work);

    bool inPast() const { return state_.inPast; }
    bool canGoBack() const { return state_.canGoBack; }
    bool needsResuming() const { return state_.needsResuming; }
    QString position() const { return state_.position; }
    QString presentTick() const { return QString::number(state_.presentTick); }
    QVariantList branches() const { return branches_; }

    Q_INVOKABLE void goTo(double moment);
    /// Does what goTo() does at most once a frame: of the moments that come sooner, only the last is shown.
    Q_INVOKABLE void scrubTo(double moment);
    Q_INVOKABLE void moveByTick(bool forward);
    Q_INVOKABLE void moveBySystem(bool forward);
    Q_INVOKABLE void toStart();
    Q_INVOKABLE void toPresent();

    /// Makes the moment shown the present, and keeps what followed it as a branch.
    Q_INVOKABLE void resumeHere();
    Q_INVOKABLE void switchTo(double branch);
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
    /// The world is about to be moved or replayed, so it must stop playing.
    void pauseWanted();
    /// replayFromHere() has run to its end, and the run that was left is this branch.
    void replayed(double branch);

private:
    struct State {
        bool inPast = false;
        bool canGoBack = false;
        bool needsResuming = false;
        QString position;
        quint64 presentTick = 0;

        bool operator==(const State&) const = default;
    };

    void move(const std::function<quint64(const oecs::History&, quint64 shown)>& destination);
    /// Runs a replay, and returns whether it ran to its end.
    bool replay(const QString& news, const std::function<void(oecs::Session&)>& action);
    void refresh();
    void announceBranch(const oecs::Timeline& timeline);

    OpenWorld& world_;
    Notices& notices_;
    ExclusiveWork& work_;
    State state_;
    QVariantList branches_;
    quint64 generation_ = 0;
    /// What the next change of branch is announced with.
    QString news_;
    std::optional<double> scrubbed_;
    QTimer scrubPause_;
};
