#pragma once

#include "activity.hpp"
#include "history_reading.hpp"
#include <models/shell/inspector.hpp>

#include <QFont>
#include <QPointer>
#include <QQuickPaintedItem>

/// Draws the kept history from left to right, every step as wide as any other: a bar for the writes, marks for
/// commands, edits, errors and breakpoint hits, the forks, and tick numbers. Its work follows its width.
class TimelineStrip : public QQuickPaintedItem {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(Inspector* inspector READ inspector WRITE setInspector NOTIFY inspectorChanged)
    /// A colour for each of `writes`, `command`, `edit`, `error`, `hit`, `fork`, `rule` and `text`.
    Q_PROPERTY(QVariantMap colours MEMBER colours_ NOTIFY styleChanged)
    Q_PROPERTY(QFont font MEMBER font_ NOTIFY styleChanged)
    /// The x of the moment shown. It lies outside the strip if a zoom leaves it out.
    Q_PROPERTY(double head READ head NOTIFY changed)
    Q_PROPERTY(bool zoomed READ isZoomed NOTIFY changed)

public:
    explicit TimelineStrip(QQuickItem* parent = nullptr);

    Inspector* inspector() const { return inspector_; }
    void setInspector(Inspector* inspector);
    double head() const { return head_; }
    bool isZoomed() const { return zoom_.has_value(); }

    /// The moment at `x`. Where ticks are too narrow to tell their steps apart, it is the end of the nearest tick.
    Q_INVOKABLE double momentAt(double x) const;
    /// Describes the moment at `x`, and what the marks beside it stand for.
    Q_INVOKABLE QString describe(double x) const;
    /// Magnifies about `x`; a factor below 1 shows more.
    Q_INVOKABLE void zoom(double x, double factor);
    Q_INVOKABLE void showAll();

    void paint(QPainter* painter) override;

Q_SIGNALS:
    void inspectorChanged();
    void styleChanged();
    void changed();

private:
    struct Span {
        oecs::Moment from = 0;
        oecs::Moment to = 0;
        bool operator==(const Span&) const = default;
    };
    struct Column {
        double left;
        double right;
        Activity activity;
    };

    void geometryChange(const QRectF& now, const QRectF& before) override;
    void refresh();
    void layOut(const oecs::Timeline& timeline);
    void numberTicks(const oecs::History& history);
    const oecs::History* history() const;
    double placeOf(oecs::Moment moment) const;
    oecs::Moment nearest(const oecs::History& history, double x) const;

    QPointer<Inspector> inspector_;
    QVariantMap colours_;
    QFont font_;
    HistoryBookmark bookmark_;
    ActivityIndex index_;
    std::optional<Span> zoom_;
    Span span_;
    bool stale_ = true;
    double head_ = 0;

    // paint() reads only these members, and never the world.
    std::vector<Column> columns_;
    std::vector<std::pair<double, QString>> numbers_;
    std::vector<double> hits_;
    std::vector<double> forks_;
    bool cut_ = false;
};
