#pragma once

#include "game_context.hpp"

#include <QImage>
#include <QQuickPaintedItem>

/// A singleton's array or vector, drawn as a map of coloured tiles. docs/game-views.md is the contract.
class TileMap : public QQuickPaintedItem {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(GameContext* game READ game WRITE setGame NOTIFY settingsChanged)
    Q_PROPERTY(QString field MEMBER field_ NOTIFY settingsChanged)
    Q_PROPERTY(int columns MEMBER columns_ NOTIFY settingsChanged)
    Q_PROPERTY(QString colourField MEMBER colourField_ NOTIFY settingsChanged)
    Q_PROPERTY(QVariantList colours MEMBER colours_ NOTIFY settingsChanged)
    Q_PROPERTY(double colourFrom MEMBER colourFrom_ NOTIFY settingsChanged)
    Q_PROPERTY(double colourTo MEMBER colourTo_ NOTIFY settingsChanged)
    Q_PROPERTY(QRectF bounds MEMBER bounds_ NOTIFY boundsChanged)
    Q_PROPERTY(QSize tiles READ tiles NOTIFY drawn)
    Q_PROPERTY(QString error READ error NOTIFY drawn)

public:
    explicit TileMap(QQuickItem* parent = nullptr);

    GameContext* game() const { return game_; }
    void setGame(GameContext* game);
    QSize tiles() const { return image_.size(); }
    QString error() const { return error_; }

    void paint(QPainter* painter) override;

Q_SIGNALS:
    void settingsChanged();
    void boundsChanged();
    void drawn();

private:
    void updatePolish() override;
    /// Returns a picture with one pixel for each tile.
    QImage read() const;

    QPointer<GameContext> game_;
    QString field_;
    int columns_ = 0;
    QString colourField_;
    QVariantList colours_;
    double colourFrom_ = 0;
    double colourTo_ = 1;
    QRectF bounds_;

    QImage image_;
    QString error_;
};
