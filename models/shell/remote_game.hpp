#pragma once

#include "game_wait.hpp"

#include <QObject>
#include <QSocketNotifier>
#include <QTimer>
#include <QtQml/qqmlregistration.h>

#include <memory>
#include <optional>

namespace oecs {
class Attachment;
}

class Notices;
class OpenWorld;
class Selection;

/// The game in another process that the open world mirrors, if it does. Takes in what that game sends, once a frame.
class RemoteGame : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.remote")
    Q_PROPERTY(bool attached READ isAttached NOTIFY changed)
    Q_PROPERTY(Health health READ health NOTIFY changed)
    /// One line on how things stand with the game.
    Q_PROPERTY(QString status READ status NOTIFY changed)
    Q_PROPERTY(int gaps READ gaps NOTIFY changed)
    Q_PROPERTY(bool canReconnect READ canReconnect NOTIFY changed)
    /// The game's groups of systems, and the one that is listed and stepped.
    Q_PROPERTY(QStringList groups READ groups NOTIFY groupsChanged)
    Q_PROPERTY(int group READ group NOTIFY changed)
    Q_PROPERTY(GameWait* wait READ wait CONSTANT)

public:
    enum Health { Sound, Silent, Ended };
    Q_ENUM(Health)

    RemoteGame(OpenWorld& world, Notices& notices);
    /// From now on, keeps the current entity and that which the game has selected the same.
    void share(Selection& selection);

    bool isAttached() const { return state_.attached; }
    Health health() const { return state_.health; }
    QString status() const { return state_.status; }
    int gaps() const { return state_.gaps; }
    bool canReconnect() const { return !successor_.isEmpty(); }
    QStringList groups() const { return groups_; }
    int group() const { return state_.group; }
    GameWait* wait() const { return &wait_; }
    /// The dt with which the game's own loop runs the chosen group, if it runs timed ticks.
    std::optional<float> step() const { return step_; }

    bool isRunning() const { return running_; }
    void setRunning(bool running);

    Q_INVOKABLE void chooseGroup(int index);
    Q_INVOKABLE void reconnect();

    /// Whether the history tells how the game ended or hung, and is in no file.
    Q_INVOKABLE bool holdsUnsavedHistory() const;
    /// Takes note that a recording has been written up to that moment.
    void noteHistorySaved(quint64 moment) { historySavedUntil_ = moment; }

Q_SIGNALS:
    void changed();
    void groupsChanged();
    void runningChanged();
    void stepChanged();

private:
    struct State {
        bool attached = false;
        Health health = Sound;
        QString status;
        int gaps = 0;
        int group = 0;

        bool operator==(const State&) const = default;
    };

    oecs::Attachment* attachment() const;
    void start();
    void listen();
    void pump();
    void lookAround();
    void refresh();
    QString statusOf(const oecs::Attachment& game, Health health) const;

    OpenWorld& world_;
    Notices& notices_;
    Selection* selection_ = nullptr;
    /// This is false while the session changes, which clears the selection without the user having asked for that.
    bool sharing_ = false;
    mutable GameWait wait_{world_};
    std::optional<float> step_;
    std::unique_ptr<QSocketNotifier> notifier_;
    /// This timer runs instead of the notifier, until the next frame is due.
    QTimer rest_;
    /// This timer finds what no message announces: silence, a tick that never ends, and a game that has started again.
    QTimer watch_;
    State state_;
    QStringList groups_;
    QString successor_;
    bool running_ = false;
    /// The process that the session was first attached to.
    qint64 firstProcess_ = 0;
    std::optional<quint64> historySavedUntil_;
};
