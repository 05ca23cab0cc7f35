#pragma once

#include "plots_model.hpp"

#include <QFont>
#include <QQuickPaintedItem>

/// One row of a PlotsModel as a line over ticks, with axes. The line breaks where there is no number, and a NaN or an
/// infinity is marked at the foot. Pointing reads a value out, and a click shows its tick.
class PlotChart : public QQuickPaintedItem {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(PlotsModel* plots READ plots WRITE setPlots NOTIFY changed)
    Q_PROPERTY(int row MEMBER row_ NOTIFY changed)
    /// The most ticks that the chart shows.
    Q_PROPERTY(int span MEMBER span_ NOTIFY changed)
    Q_PROPERTY(QColor lineColour MEMBER lineColour_ NOTIFY changed)
    Q_PROPERTY(QColor gridColour MEMBER gridColour_ NOTIFY changed)
    Q_PROPERTY(QColor textColour MEMBER textColour_ NOTIFY changed)
    Q_PROPERTY(QColor faultColour MEMBER faultColour_ NOTIFY changed)
    Q_PROPERTY(QFont font MEMBER font_ NOTIFY changed)
    /// The tick and value under the pointer, or "".
    Q_PROPERTY(QString reading READ reading NOTIFY changed)

public:
    explicit PlotChart(QQuickItem* parent = nullptr);

    PlotsModel* plots() const { return plots_; }
    void setPlots(PlotsModel* plots);
    QString reading() const;

    void paint(QPainter* painter) override;

Q_SIGNALS:
    void changed();

private:
    struct Frame;

    std::optional<Frame> frame() const;
    void paintAxes(QPainter& painter, const Frame& shown) const;
    void paintLine(QPainter& painter, const Frame& shown) const;
    void hoverMoveEvent(QHoverEvent* event) override;
    void hoverLeaveEvent(QHoverEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

    QPointer<PlotsModel> plots_;
    int row_ = -1;
    int span_ = 1000;
    QColor lineColour_;
    QColor gridColour_;
    QColor textColour_;
    QColor faultColour_;
    QFont font_;
    std::optional<double> pointer_;
};
