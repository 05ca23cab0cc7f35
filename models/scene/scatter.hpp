#pragma once

#include "game_context.hpp"

#include <QImage>
#include <QQuickPaintedItem>

/// A point for each entity that has two numeric fields. docs/game-views.md is the contract.
/// It writes pixels straight into an image, and keeps nothing for each entity: picking reads the world again.
class Scatter : public QQuickPaintedItem {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(GameContext* game READ game WRITE setGame NOTIFY settingsChanged)
    Q_PROPERTY(QString xField MEMBER xField_ NOTIFY settingsChanged)
    Q_PROPERTY(QString yField MEMBER yField_ NOTIFY settingsChanged)
    Q_PROPERTY(QString query MEMBER query_ NOTIFY settingsChanged)
    Q_PROPERTY(QString colourField MEMBER colourField_ NOTIFY settingsChanged)
    Q_PROPERTY(QVariantList colours MEMBER colours_ NOTIFY settingsChanged)
    Q_PROPERTY(QStringList symbols MEMBER symbols_ NOTIFY settingsChanged)
    Q_PROPERTY(double colourFrom MEMBER colourFrom_ NOTIFY settingsChanged)
    Q_PROPERTY(double colourTo MEMBER colourTo_ NOTIFY settingsChanged)
    Q_PROPERTY(QColor ringColour MEMBER ringColour_ NOTIFY settingsChanged)
    Q_PROPERTY(QRectF bounds MEMBER bounds_ NOTIFY settingsChanged)
    Q_PROPERTY(int pointSize MEMBER pointSize_ NOTIFY settingsChanged)
    Q_PROPERTY(QRectF shownBounds READ shownBounds NOTIFY drawn)
    Q_PROPERTY(int leftOut READ leftOut NOTIFY drawn)
    Q_PROPERTY(int count READ count NOTIFY drawn)
    Q_PROPERTY(QString error READ error NOTIFY drawn)

public:
    explicit Scatter(QQuickItem* parent = nullptr);

    GameContext* game() const { return game_; }
    void setGame(GameContext* game);
    QRectF shownBounds() const { return bounds_.isEmpty() ? fitted_ : bounds_; }
    int leftOut() const { return leftOut_; }
    int count() const { return count_; }
    QString error() const { return error_; }

    Q_INVOKABLE QString entityAt(double x, double y) const;

    void paint(QPainter* painter) override;

Q_SIGNALS:
    void settingsChanged();
    void drawn();

private:
    struct Source;

    void updatePolish() override;
    void mousePressEvent(QMouseEvent* event) override;
    void invalidate();
    Source source() const;
    void draw(const Source& points);

    QPointer<GameContext> game_;
    QString xField_;
    QString yField_;
    QString query_;
    QString colourField_;
    QVariantList colours_;
    QStringList symbols_;
    double colourFrom_ = 0;
    double colourTo_ = 1;
    QColor ringColour_ = Qt::gray;
    QRectF bounds_;
    int pointSize_ = 2;

    QRectF fitted_;
    QImage image_;
    std::optional<QPointF> ring_;
    int count_ = 0;
    int leftOut_ = 0;
    QString error_;
};
