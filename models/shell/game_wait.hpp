#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QPointer>
#include <QTimer>
#include <QtQml/qqmlregistration.h>

class OpenWorld;

/// Keeps the window alive while a call into the session waits for an attached game. At first the window only draws, and
/// what is typed meanwhile takes its turn afterwards. A longer wait gets a dialog, and can be cancelled. The world is
/// held throughout.
class GameWait : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use RemoteGame.wait")
    /// Whether the wait has gone on for long enough to be seen, and to be worth a dialog.
    Q_PROPERTY(bool noticeable READ isNoticeable NOTIFY changed)
    Q_PROPERTY(bool slow READ isSlow NOTIFY changed)
    /// How much of its work the game has done, from 0 to 1.
    Q_PROPERTY(double progress READ progress NOTIFY changed)

public:
    explicit GameWait(OpenWorld& world);

    bool isNoticeable() const { return noticeable_; }
    bool isSlow() const { return slow_; }
    double progress() const { return progress_; }

    /// This is the session's `Attachment::on_waiting` callback.
    bool goOn(double done);
    Q_INVOKABLE void cancel() { cancelled_ = true; }

Q_SIGNALS:
    void changed();

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void finish();

    OpenWorld& world_;
    /// This runs only between two calls of goOn(), so it fires when the window has its own turn again.
    QTimer over_;
    QElapsedTimer waiting_;
    bool noticeable_ = false;
    bool slow_ = false;
    bool cancelled_ = false;
    double progress_ = 0;
    /// The objects whose deletion has been put off until the wait is over.
    QList<QPointer<QObject>> spared_;
};
