#pragma once

#include <models/timeline/playback.hpp>

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>
#include <QtQml/qqmlregistration.h>

#include <array>
#include <optional>

namespace oecs {
struct Hit;
}

class Notices;
class OpenWorld;
class RemoteGame;
class Selection;

/// Plays and steps the world. A step pauses it first, and so does a breakpoint. In the past, with a range to loop, and
/// in a recording that cannot tick, to play is to play back what was recorded.
class Transport : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.transport")
    Q_PROPERTY(bool running READ isRunning WRITE setRunning NOTIFY runningChanged)
    Q_PROPERTY(Playback* playback READ playback CONSTANT)
    /// Whether the world can tick, or has recorded ticks to play back.
    Q_PROPERTY(bool canPlay READ canPlay NOTIFY changed)
    /// The seconds in a timed tick, as exact text.
    Q_PROPERTY(QString deltaTime READ deltaTime NOTIFY deltaTimeChanged)
    Q_PROPERTY(bool canTick READ canTick NOTIFY changed)
    /// Whether the game ticks in a loop of its own, at its own pace, in place of being ticked by the window.
    Q_PROPERTY(bool hasOwnLoop READ hasOwnLoop NOTIFY runningChanged)
    /// Why an open world cannot tick, or "".
    Q_PROPERTY(QString whyStill READ whyStill NOTIFY changed)
    /// The tick under way if it is `midTick`, and otherwise the last that has ended.
    Q_PROPERTY(QString tick READ tick NOTIFY changed)
    Q_PROPERTY(bool midTick READ isMidTick NOTIFY changed)
    Q_PROPERTY(QString nextSystem READ nextSystem NOTIFY changed)
    Q_PROPERTY(int pendingCommands READ pendingCommands NOTIFY changed)

public:
    Transport(OpenWorld& world, Notices& notices, Selection& selection, RemoteGame& remote, LightParts& lightParts);

    bool isRunning() const;
    void setRunning(bool running);
    Playback* playback() const { return &playback_; }
    bool canPlay() const { return state_.canTick || state_.hasPast; }
    QString deltaTime() const;
    /// Sets the seconds in a timed tick. Returns why `text` is refused, or "".
    Q_INVOKABLE QString setDeltaTime(const QString& text);
    bool canTick() const { return state_.canTick; }
    bool hasOwnLoop() const;
    QString whyStill() const { return state_.whyStill; }
    QString tick() const { return QString::number(state_.tick); }
    bool isMidTick() const { return state_.midTick; }
    QString nextSystem() const { return state_.nextSystem; }
    int pendingCommands() const { return state_.pendingCommands; }

    /// Plays without waiting for the clock, until it is paused. A game with its own loop keeps its own pace.
    Q_INVOKABLE void fastForward();
    /// Plays back towards the start, or pauses if it is doing so.
    Q_INVOKABLE void toggleBackwards();
    Q_INVOKABLE void stepLogical();
    Q_INVOKABLE void stepTimed();
    Q_INVOKABLE void stepSystem();
    Q_INVOKABLE void drain();

    /// Selects the culprit, and shows `notice` with the hit's message in place of %1.
    void pointOut(const oecs::Hit& hit, const QString& notice);

Q_SIGNALS:
    void runningChanged();
    void deltaTimeChanged();
    void changed();

private:
    struct State {
        bool canTick = false;
        bool hasPast = false;
        QString whyStill;
        quint64 tick = 0;
        bool midTick = false;
        QString nextSystem;
        int pendingCommands = 0;

        bool operator==(const State&) const = default;
    };

    /// Starts or stops the ticks of the game itself.
    void setTicking(bool ticking);
    /// Takes the dt of an attached game's loop, or else of the last recorded tick, unless the user has typed one.
    void takeGamesDeltaTime();
    void play();
    void refresh();
    void announceStop();

    OpenWorld& world_;
    Notices& notices_;
    Selection& selection_;
    RemoteGame& remote_;
    mutable Playback playback_;
    /// The serial of the first problem that may yet pause a game with its own loop.
    quint64 problemsSeen_ = 0;
    QTimer beat_;
    QElapsedTimer clock_;
    /// Seconds of the clock that no tick has covered yet.
    double owed_ = 0;
    bool hurrying_ = false;
    float deltaTime_ = 0.016F;
    bool isDeltaTimeTyped_ = false;
    State state_;
    /// The breakpoint, step and generation of the stop that was last announced, while the world stays there.
    std::optional<std::array<quint64, 3>> stop_;
    QString stopNotice_;
};
