#pragma once

#include <QObject>
#include <QTimer>
#include <QtQml/qqmlregistration.h>

#include <functional>

/// The one message that the window shows beside its menus. A new one replaces it.
class Notices : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.notices")
    Q_PROPERTY(QString text READ text NOTIFY changed)
    Q_PROPERTY(Level level READ level NOTIFY changed)

public:
    enum Level { Done, Warning, Error };
    Q_ENUM(Level)

    explicit Notices(QObject* parent = nullptr) : QObject(parent) {
        expiry_.setSingleShot(true);
        connect(&expiry_, &QTimer::timeout, this, &Notices::dismiss);
    }

    QString text() const { return text_; }
    Level level() const { return level_; }

    /// Each message will pass through `reword`.
    void setWording(std::function<QString(const QString&)> reword) { reword_ = std::move(reword); }

    /// Shows a message until it is dismissed.
    Q_INVOKABLE void show(Level level, const QString& text) {
        constexpr int longest = 2000;
        expiry_.stop();
        level_ = level;
        text_ = reword_ ? reword_(text.left(longest)) : text.left(longest);
        Q_EMIT changed();
    }

    /// Shows a message for a few seconds, which suits one that is also in a log or needs no action.
    void showBriefly(Level level, const QString& text) {
        show(level, text);
        expiry_.start(level == Done ? 2500 : 6000);
    }

    Q_INVOKABLE void dismiss() { show(Done, {}); }

Q_SIGNALS:
    void changed();

private:
    std::function<QString(const QString&)> reword_;
    QString text_;
    Level level_ = Done;
    QTimer expiry_;
};
