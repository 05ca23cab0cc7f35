#pragma once

#include "game_context.hpp"

#include <QPointer>
#include <QQuickItem>
#include <QTemporaryDir>

namespace oecs {
class GameInfo;
}

/// Loads the open game's View.qml and fills itself with it, and does so again when the game is reloaded.
class GameView : public QQuickItem {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(Inspector* inspector READ inspector WRITE setInspector NOTIFY inspectorChanged)
    Q_PROPERTY(bool loaded READ isLoaded NOTIFY viewChanged)
    /// Why the game's view did not load; "" if it did, or there is none.
    Q_PROPERTY(QString error READ error NOTIFY viewChanged)

public:
    using QQuickItem::QQuickItem;

    Inspector* inspector() const { return inspector_; }
    void setInspector(Inspector* inspector);
    bool isLoaded() const { return view_ != nullptr; }
    QString error() const { return error_; }

Q_SIGNALS:
    void inspectorChanged();
    void viewChanged();

private:
    void geometryChange(const QRectF& now, const QRectF& before) override;
    /// Fills this item with the view, which is scaled down if it would otherwise be smaller than its `leastSize`.
    void fit();
    void reload();
    void load();

    QPointer<Inspector> inspector_;
    std::shared_ptr<const oecs::GameInfo> game_;
    /// QML finds the types beside a file only in a real folder.
    std::unique_ptr<QTemporaryDir> folder_;
    std::unique_ptr<GameContext> context_;
    std::unique_ptr<QQuickItem> view_;
    QString error_;
};
