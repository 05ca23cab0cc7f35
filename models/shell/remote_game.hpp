#pragma once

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

public:
    enum Health { Sound, Silent, Ended };
    Q_ENUM(Health)

    /// How long the window waits for the game to carry something out.
    static constexpr std::chrono::milliseconds patience{400};

    RemoteGame(OpenWorld& world, Notices& notices);

    bool isAttached() const { return state_.attached; }
    Health health() const { return state_.health; }
    QString status() const { return state_.status; }
    int gaps() const { return state_.gaps; }
    bool canReconnect() const { return !successor_.isEmpty(); }
    QStringList groups() const { return groups_; }
    int group() const { return state_.group; }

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
