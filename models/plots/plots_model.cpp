#include "plots_model.hpp"

#include "history_sampler.hpp"
#include <models/timeline/history_reading.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

#include <QLocale>

#include <cmath>

namespace {

constexpr double fewestTicksShown = 10;
constexpr double mostTicksShown = 1e15;

} // namespace

PlotsModel::PlotsModel(QObject* parent) : ProbeList(true, mostPinned, parent) {
    taker_.setInterval(50);
    connect(&taker_, &QTimer::timeout, this, &PlotsModel::takeSamples);
    connect(&job_, &Job::failed, this, &PlotsModel::takeSamples);
    rest_.setSingleShot(true);
    connect(&rest_, &QTimer::timeout, this, &PlotsModel::takeSamples);
    connect(this, &RowModel::activeChanged, this, [this] {
        if (!isActive()) {
            stopSampling();
        }
    });
}

PlotsModel::~PlotsModel() = default;

const PlotSeries* PlotsModel::series(int row) const {
    return row >= 0 && row < std::ssize(series_) ? &series_[static_cast<size_t>(row)] : nullptr;
}

int PlotsModel::bind() {
    stopSampling();
    series_.clear();
    range_ = {};
    followed_.reset();
    generation_.reset();
    lastTick_ = 0;
    return ProbeList::bind();
}

void PlotsModel::pinned(const Probe& probe) {
    stopSampling();
    series_.push_back({probe});
}

void PlotsModel::unpinned(int row) {
    stopSampling();
    series_.erase(series_.begin() + row);
}

void PlotsModel::catchUp() {
    ProbeList::catchUp();
    if (!series_.empty()) {
        forgetWhatIsOutdated();
        followMoment();
        sampleShownTick();
        startSampling();
    }
    Q_EMIT sampled();
}

TickRange PlotsModel::wholeHistory() const {
    if (!session()->is_recording()) {
        TickRange seen{session()->world().tick(), session()->world().tick()};
        for (const PlotSeries& each : series_) {
            seen.first = each.samples.empty() ? seen.first : std::min(seen.first, each.samples.begin()->first);
        }
        return seen;
    }
    const oecs::History& history = session()->history();
    TickRange whole{0, session()->world().tick()};
    try {
        whole.last = history.tick_at(history.last());
        const quint64 first = history.tick_at(history.first());
        whole.first = first <= whole.last ? first : 0;
    } catch (const oecs::Error&) {
        // That end of the history is damaged, so the range reaches as far as is known.
    }
    return whole;
}

void PlotsModel::placeRange(quint64 first) {
    const TickRange whole = wholeHistory();
    const quint64 ticks = span_ == 0 ? whole.span() : std::min(span_, whole.span());
    first = std::clamp(first, whole.first, whole.last - ticks);
    range_ = {first, first + ticks};
}

void PlotsModel::followMoment() {
    placeRange(range_.first);
    const quint64 now = session()->world().tick();
    const bool moved = std::exchange(followed_, session()->moment()) != session()->moment();
    if ((moved || !session()->is_recording()) && !range_.contains(now)) {
        placeRange(now - std::min(now, range_.span() / 2));
    }
}

void PlotsModel::setSpan(double ticks) {
    const quint64 wanted = ticks > 0 ? static_cast<quint64>(std::clamp(ticks, fewestTicksShown, mostTicksShown)) : 0;
    if (std::exchange(span_, wanted) != wanted) {
        followed_.reset();
        refresh();
        Q_EMIT spanChanged();
    }
}

void PlotsModel::zoom(double factor, double share) {
    if (!session() || series_.empty() || !(factor > 0)) {
        return;
    }
    share = std::clamp(share, 0.0, 1.0);
    const auto before = static_cast<double>(range_.span());
    const double pivot = static_cast<double>(range_.first) + before * share;
    const double after = std::max(fewestTicksShown, std::round(before * factor));
    span_ = after >= static_cast<double>(wholeHistory().span()) ? 0 : static_cast<quint64>(after);
    panTo(pivot - after * share);
    Q_EMIT spanChanged();
}

void PlotsModel::panTo(double tick) {
    if (session() && std::isfinite(tick)) {
        placeRange(static_cast<quint64>(std::clamp(std::round(tick), 0.0, mostTicksShown)));
        refresh();
    }
}

void PlotsModel::panBy(double share) {
    panTo(static_cast<double>(range_.first) + static_cast<double>(range_.span()) * share);
}

void PlotsModel::forgetWhatIsOutdated() {
    const auto forget = [this](const auto& isOutdated) {
        for (PlotSeries& each : series_) {
            std::erase_if(each.samples,
                          [&](const auto& entry) { return isOutdated(entry.first, entry.second.moment); });
        }
    };
    const std::optional<quint64> generation =
        session()->is_recording() ? std::optional<quint64>(session()->timeline().generation()) : std::nullopt;
    const quint64 lastTick = wholeHistory().last;
    // A load can set the clock back without a branch, and its ticks then take the place of those before it.
    if (generation != generation_ || lastTick < lastTick_) {
        stopSampling();
        const bool branched = generation && generation_ && generation != generation_;
        const oecs::Moment shared = branched ? lastSharedMoment(session()->timeline(), *generation_) : 0;
        forget([&](quint64 tick, oecs::Moment moment) { return !branched || moment > shared || tick > lastTick; });
    }
    generation_ = generation;
    lastTick_ = lastTick;
    if (series_.front().samples.size() > 3 * HistorySampler::mostSamples) {
        forget([&, stride = HistorySampler::strideFor(range_)](quint64 tick, oecs::Moment) {
            return !range_.contains(tick) || tick % stride != 0;
        });
        covered_ =
            covered_ ? std::optional(TickRange{std::max(covered_->first, range_.first), covered_->last}) : covered_;
        stride_ = HistorySampler::strideFor(range_);
    }
}

void PlotsModel::sampleShownTick() {
    const oecs::World& world = session()->world();
    const oecs::Moment moment = session()->moment();
    // In the past, the world may show old values of a type that the recorder left out.
    if (session()->in_past() ||
        (session()->is_recording() ? HistorySampler::endOf(session()->history(), world.tick()) != moment
                                   : !world.next_system().empty())) {
        return;
    }
    for (size_t row = 0; row < series_.size(); ++row) {
        const auto& [probe, live] = *pins()[row];
        if (probe.entity) {
            series_[row].samples[world.tick()] = {moment, PlotSeries::numberIn(probe.fieldIn(world))};
        } else if (live.isExact(*session())) {
            series_[row].samples[world.tick()] = {moment, live.value()};
        }
    }
}

void PlotsModel::startSampling() {
    const bool playing = inspector()->transport()->isRunning();
    if (!session()->is_recording() || inspector()->isHeld() ||
        (playing && (rest_.isActive() || session()->world().size() > HistorySampler::largeWorld))) {
        return;
    }
    const quint64 stride = HistorySampler::strideFor(range_);
    TickRange wanted = range_;
    if (covered_ && stride >= stride_ && covered_->contains(range_.first)) {
        // A range that only moves on with the game lets the work under way finish first.
        if (sampler_ || covered_->last >= range_.last) {
            return;
        }
        wanted.first = covered_->last;
    }
    if (sampler_) {
        sampler_->handOver(series_);
    }
    stopSampling();
    covered_ = range_;
    stride_ = stride;
    sampling_.start();
    if (HistorySampler::isNeeded(series_, wanted, stride)) {
        failureOf([&] { sampler_ = std::make_shared<HistorySampler>(*session(), series_, wanted, stride); });
    }
    if (sampler_) {
        job_.start([this, sampler = sampler_](const Job::Progress& progress) -> Job::Finish {
            sampler->fill(progress);
            return [this] { takeSamples(); };
        });
        taker_.start();
    }
}

void PlotsModel::stopSampling() {
    job_.cancel();
    taker_.stop();
    rest_.stop();
    sampler_.reset();
    covered_.reset();
}

void PlotsModel::takeSamples() {
    if (inspector()->isHeld()) {
        return;
    }
    forgetWhatIsOutdated();
    if (sampler_) {
        sampler_->handOver(series_);
    }
    if (sampler_ && !job_.isBusy()) {
        sampler_.reset();
        taker_.stop();
        if (inspector()->transport()->isRunning()) {
            // A game that is playing keeps most of the time.
            rest_.start(static_cast<int>(std::clamp<qint64>(4 * sampling_.elapsed(), 100, 2000)));
        }
    }
    startSampling();
    Q_EMIT sampled();
}

void PlotsModel::copySamples() const {
    QVariantList titles{tr("Tick")};
    std::map<quint64, QVariantList> byTick;
    for (int row = 0; row < count(); ++row) {
        const PlotSeries& each = series_[static_cast<size_t>(row)];
        titles << (each.probe.entity ? inspector()->label(each.probe.entity) + ' ' : QString()) + each.probe.title();
        for (const auto& [tick, sample] : each.samples) {
            if (range_.contains(tick) && sample.value) {
                QVariantList& cells = byTick.try_emplace(tick, count() + 1, QString()).first->second;
                cells[0] = QString::number(tick);
                cells[row + 1] = QString::number(*sample.value, 'g', QLocale::FloatingPointShortest);
            }
        }
    }
    QVariantList rows;
    rows << QVariant(titles);
    for (const auto& [tick, cells] : byTick) {
        rows << QVariant(cells);
    }
    inspector()->clipboard()->setRows(rows);
}
