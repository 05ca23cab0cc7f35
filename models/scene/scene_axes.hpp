#pragma once

#include <models/plots/axis_marks.hpp>

#include <QFont>
#include <QQuickPaintedItem>

/// The grid behind a SceneMap, with its numbers to the left and below.
class SceneAxes : public QQuickPaintedItem {
    Q_OBJECT
    QML_ELEMENT
    /// The part of the world that `area` shows. Its height is negative if y grows upwards.
    Q_PROPERTY(QRectF bounds MEMBER bounds_ NOTIFY changed)
    /// Where the points are drawn, within this item.
    Q_PROPERTY(QRectF area MEMBER area_ NOTIFY changed)
    Q_PROPERTY(QColor gridColour MEMBER gridColour_ NOTIFY changed)
    Q_PROPERTY(QColor textColour MEMBER textColour_ NOTIFY changed)
    Q_PROPERTY(QFont font MEMBER font_ NOTIFY changed)
    /// The numbers in words, such as "Across 0, 5, 10. Down 1, 2."
    Q_PROPERTY(QString description READ description NOTIFY changed)

public:
    explicit SceneAxes(QQuickItem* parent = nullptr);

    QString description() const;

    void paint(QPainter* painter) override;

Q_SIGNALS:
    void changed();

private:
    QList<AxisMark> across() const;
    QList<AxisMark> down() const;

    QRectF bounds_;
    QRectF area_;
    QColor gridColour_;
    QColor textColour_;
    QFont font_;
};
