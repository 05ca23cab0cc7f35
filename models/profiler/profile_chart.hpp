#pragma once

#include "profile_model.hpp"
#include <models/timeline/span_zoom.hpp>

#include <QFont>
#include <QQuickPaintedItem>

/// The base of the Profiler's two charts: boxes along an axis that can be zoomed, each of which leads to a moment.
class ProfileChart : public QQuickPaintedItem {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("A base class")
    Q_PROPERTY(ProfileModel* source READ source WRITE setSource NOTIFY sourceChanged)
    /// A colour for each of `system`, `command`, `subscriber`, `recorder`, `shown`, `lane`, `rule`, `text` and
    /// `boxText`.
    Q_PROPERTY(QVariantMap colours MEMBER colours_ NOTIFY styleChanged)
    Q_PROPERTY(QFont font MEMBER font_ NOTIFY styleChanged)
    Q_PROPERTY(bool zoomed READ isZoomed NOTIFY zoomedChanged)

public:
    ProfileModel* source() const { return source_; }
    void setSource(ProfileModel* source);
    bool isZoomed() const { return zoom_.isZoomed(); }

    /// The moment that a click there leads to, or -1.
    Q_INVOKABLE virtual double momentAt(double x, double y) const = 0;
    /// Says what is there, or returns "".
    Q_INVOKABLE virtual QString describe(double x, double y) const = 0;
    /// Magnifies about `x`; a factor below 1 shows more.
    Q_INVOKABLE void zoom(double x, double factor);
    Q_INVOKABLE void showAll();

    void paint(QPainter* painter) override;

Q_SIGNALS:
    void sourceChanged();
    void styleChanged();
    void zoomedChanged();

protected:
    /// A box without a colour is only its text.
    struct Box {
        QRectF place;
        const char* colour = nullptr;
        QString text{};
        Qt::Alignment alignment = Qt::AlignLeft;

        bool operator==(const Box&) const = default;
    };

    explicit ProfileChart(QQuickItem* parent);

    /// All of the axis, in the chart's own unit. There is a source.
    virtual MomentSpan whole() const = 0;
    /// The place on the axis that a zoom keeps in sight when it moves, if there is one.
    virtual std::optional<oecs::Moment> followed() const { return std::nullopt; }
    virtual std::vector<Box> layOut() const = 0;
    /// How far from the left edge the axis begins.
    virtual double indent() const { return 0; }

    /// The part of the axis that is in sight.
    MomentSpan span() const { return span_; }
    double xOf(oecs::Moment place) const;
    double placeAt(double x) const;
    double lineHeight() const { return font_.pixelSize() + 4; }

private:
    void geometryChange(const QRectF& now, const QRectF& before) override;
    void refresh();

    QPointer<ProfileModel> source_;
    QVariantMap colours_;
    QFont font_;
    SpanZoom zoom_;
    MomentSpan span_;
    std::optional<oecs::Moment> followed_;
    /// paint() reads only these, and never the source.
    std::vector<Box> boxes_;
};

/// A bar for each tick of the history, with the recorder's time on top of the game's. Where ticks are narrower than a
/// bar, it is that of the slowest.
class TickGraph : public ProfileChart {
    Q_OBJECT
    QML_ELEMENT

public:
    explicit TickGraph(QQuickItem* parent = nullptr) : ProfileChart(parent) {}

    /// These are for the slowest tick within a few pixels of `x`.
    double momentAt(double x, double y) const override;
    QString describe(double x, double y) const override;

private:
    MomentSpan whole() const override;
    std::optional<oecs::Moment> followed() const override;
    std::vector<Box> layOut() const override;
    const TickTimes::Tick* tickAt(double x) const;
};

/// What ran in the tick shown, on an axis of time, with a lane for each thread and one for the recorder.
class TickLanes : public ProfileChart {
    Q_OBJECT
    QML_ELEMENT

public:
    explicit TickLanes(QQuickItem* parent = nullptr) : ProfileChart(parent) {}

    /// The moment after the run that is there.
    double momentAt(double x, double y) const override;
    QString describe(double x, double y) const override;

private:
    MomentSpan whole() const override;
    std::vector<Box> layOut() const override;
    double indent() const override { return 4.2 * lineHeight(); }
    /// The recorder's lane comes after those of the threads.
    quint32 recorderLane() const;
    QRectF laneRect(quint32 lane, quint32 lanes) const;
    const oecs::TimedRun* runAt(double x, double y) const;
};
