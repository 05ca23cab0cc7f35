#pragma once

#include <QObject>
#include <QTimer>
#include <QVariantList>
#include <QtQml/qqmlregistration.h>

/// The games that can be attached to, kept up to date while it is active.
class RunningGames : public QObject {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(bool active READ isActive WRITE setActive NOTIFY activeChanged)
    /// The running games, each as {title, detail, source}, for `Document::open`.
    Q_PROPERTY(QVariantList sources READ sources NOTIFY sourcesChanged)

public:
    /// What a source begins with if the rest is the id of a running game.
    static constexpr QLatin1String prefix{"attach:"};

    explicit RunningGames(QObject* parent = nullptr);

    bool isActive() const { return timer_.isActive(); }
    void setActive(bool active);
    QVariantList sources() const { return sources_; }

Q_SIGNALS:
    void activeChanged();
    void sourcesChanged();

private:
    void refresh();

    QTimer timer_;
    QVariantList sources_;
};
