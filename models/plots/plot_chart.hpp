#pragma once

#include "plots_model.hpp"

#include <QFont>
#include <QQuickPaintedItem>

/// One row of a PlotsModel, or all of them, as lines over ticks, with axes. A line breaks where there is no number, and
/// a NaN or an infinity is marked at the foot. Pointing reads the values out, a click shows that tick, the wheel zooms
/// and a drag pans.
class PlotChart : public QQuickPaintedItem {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(PlotsModel* plots READ plots WRITE setPlots NOTIFY changed)
    /// The row that is drawn, or -1 for all of them over each other.
    Q_PROPERTY(int row MEMBER row_ NOTIFY changed)
    /// The colours of the rows' lines. Where they have to be used again, the line is dashed.
    Q_PROPERTY(QVariantList lineColours MEMBER lineColours_ NOTIFY changed)
    Q_PROPERTY(QColor gridColour MEMBER gridColour_ NOTIFY changed)
    Q_PROPERTY(QColor textColour MEMBER textColour_ NOTIFY changed)
    Q_PROPERTY(QColor faultColour MEMBER faultColour_ NOTIFY changed)
    Q_PROPERTY(QFont font MEMBER font_ NOTIFY changed)
    /// For each row that is drawn, the tick and value under the pointer. It is empty while the pointer is elsewhere.
    Q_PROPERTY(QStringList readings READ readings NOTIFY changed)

public:
    explicit PlotChart(QQuickItem* parent = nullptr);

    PlotsModel* plots() const { return plots_; }
    void setPlots(PlotsModel* plots);
    QStringList readings() const;

    void paint(QPainter* painter) override;

Q_SIGNALS:
    void changed();

private:
    struct Frame;

    /// Returns what is drawn and where, but for the scale of the values.
    std::optional<Frame> frame() const;
    void paintAxes(QPainter& painter, const Frame& shown) const;
    void paintLine(QPainter& painter, const Frame& shown, int row) const;
    void hoverMoveEvent(QHoverEvent* event) override;
    void hoverLeaveEvent(QHoverEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

    QPointer<PlotsModel> plots_;
    int row_ = -1;
    QVariantList lineColours_;
    QColor gridColour_;
    QColor textColour_;
    QColor faultColour_;
    QFont font_;
    std::optional<double> pointer_;
    /// Where the button went down, and the first tick then.
    double pressX_ = 0;
    double pressTick_ = 0;
    bool dragging_ = false;
};
