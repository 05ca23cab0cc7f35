#pragma once

#include "plot_series.hpp"
#include <models/shell/job.hpp>
#include <models/watches/probe_list.hpp>

#include <QElapsedTimer>
#include <QTimer>

class HistorySampler;

/// The numbers that are plotted, and the range of ticks that their charts show. The range keeps the moment shown in
/// sight, and whatever samples it lacks are read from the history on another thread.
class PlotsModel : public ProbeList {
    Q_OBJECT
    QML_ELEMENT
    /// How many ticks the charts show, or 0 for the whole history.
    Q_PROPERTY(double span READ span WRITE setSpan NOTIFY spanChanged)
    /// Whether samples are still being read from the history.
    Q_PROPERTY(bool busy READ isBusy NOTIFY sampled)

public:
    static constexpr int mostPinned = 12;

    explicit PlotsModel(QObject* parent = nullptr);
    ~PlotsModel() override;

    double span() const { return static_cast<double>(span_); }
    void setSpan(double ticks);
    bool isBusy() const { return sampler_ || rest_.isActive(); }
    TickRange range() const { return range_; }

    /// Multiplies the span, keeping in place the tick that lies at this share of the range.
    Q_INVOKABLE void zoom(double factor, double share);
    /// Makes the range start as near to this tick as it can. It stays there until another moment is shown.
    Q_INVOKABLE void panTo(double tick);
    Q_INVOKABLE void panBy(double share);
    /// Copies the samples in the range for a spreadsheet, with a column for each plot.
    Q_INVOKABLE void copySamples() const;

    /// The series of that row, or null if there is no such row.
    const PlotSeries* series(int row) const;

Q_SIGNALS:
    void spanChanged();
    /// The samples or the range may have changed.
    void sampled();

private:
    int bind() override;
    void unbind() override { stopSampling(); }
    void catchUp() override;
    void pinned(const Probe& probe) override;
    void unpinned(int row) override;

    TickRange wholeHistory() const;
    void placeRange(quint64 first);
    void followMoment();
    void forgetWhatIsOutdated();
    void sampleShownTick();
    void startSampling();
    void stopSampling();
    void takeSamples();

    std::vector<PlotSeries> series_;
    quint64 span_ = 0;
    TickRange range_;
    /// The moment that the range was last fitted to.
    std::optional<oecs::Moment> followed_;
    /// The history that the samples are of, which is none while the session is not recorded, and its last tick.
    std::optional<quint64> generation_;
    quint64 lastTick_ = 0;
    /// The range that has been sampled or is being so, and the stride at which.
    std::optional<TickRange> covered_;
    quint64 stride_ = 1;
    /// The sampler is there from its start until its last samples have been taken.
    std::shared_ptr<HistorySampler> sampler_;
    QElapsedTimer sampling_;
    QTimer taker_;
    /// While the game plays, this holds the next sampler back.
    QTimer rest_;
    Job job_{this};
};
