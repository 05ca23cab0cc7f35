#pragma once

#include "span_zoom.hpp"
#include "strip_picture.hpp"
#include <models/shell/inspector.hpp>

#include <QFont>
#include <QPointer>
#include <QQuickPaintedItem>

/// Draws the kept history from left to right, every step as wide as any other: a bar for the writes, marks for
/// commands, edits, errors and breakpoint hits, the forks, bookmarks, restarts and light parts, and tick numbers. Its
/// work in a frame follows its width, and it draws what has been read so far.
class TimelineStrip : public QQuickPaintedItem {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(Inspector* inspector READ inspector WRITE setInspector NOTIFY inspectorChanged)
    /// A colour for each of `writes`, `command`, `edit`, `error`, `hit`, `fork`, `bookmark`, `loop`, `rule` and `text`.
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
    bool isZoomed() const { return zoom_.isZoomed(); }

    /// The moment at `x`. Where ticks are too narrow to tell their steps apart, it is the end of the tick there.
    /// Beside a bookmark, it is the bookmark's, and in a light part that cannot be run again, its keyframe's.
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
    void geometryChange(const QRectF& now, const QRectF& before) override;
    void refresh();
    void layOut(const oecs::Timeline& timeline);
    void layOutColumns();
    void numberTicks(const oecs::History& history, MomentSpan run);
    const oecs::History* history() const;
    double placeOf(oecs::Moment moment) const;
    /// The moment at `x`, with a fraction for the way through its step.
    double positionAt(double x) const;
    const oecs::Bookmark* bookmarkAt(double x) const;
    /// The steps that `x` stands for: a tick where those are narrow, and otherwise one step.
    MomentSpan stepsAt(double x) const;
    QStringList marksAt(double x) const;

    QPointer<Inspector> inspector_;
    QVariantMap colours_;
    QFont font_;
    SpanZoom zoom_;
    MomentSpan span_;
    /// The activity of a zoomed span. That of the whole history is TimeTravel's overview.
    ActivityIndex zoomed_;
    HistoryBookmark zoomedRead_;
    QTimer slicer_;
    oecs::Moment shown_ = 0;
    double head_ = 0;
    StripPicture picture_;
};
