#include "diff_model.hpp"

#include "comparison.hpp"
#include <models/shell/conversions.hpp>

#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

#include <QLocale>

namespace {

QString sideText(const std::optional<std::string>& value) {
    return value ? toQt(*value) : QString("–");
}

bool followsMoment(const QString& side) {
    const QString words = side.simplified().toLower();
    return words == "shown" || words == "previous tick";
}

double linkTo(std::optional<oecs::Moment> moment) {
    return moment ? static_cast<double>(*moment) : -1;
}

} // namespace

DiffModel::DiffModel(QObject* parent)
    : RowModel({"entity", "label", "sign", "subject", "a", "b"}, parent), job_(new Job(this)) {
    connect(job_, &Job::failed, this, [this](const QString& why) { show(nullptr, why); });
}

DiffModel::~DiffModel() = default;

void DiffModel::compare(const QString& a, const QString& b) {
    job_->cancel();
    names_ = {a, b};
    followed_.reset();
    const QString refusal = inspector()->attempt([&](oecs::Session& session) {
        if (followsMoment(a) || followsMoment(b)) {
            followed_ = session.moment();
        }
        generation_ = session.timeline().generation();
        const std::array sides{chooseSide(session.timeline(), a), chooseSide(session.timeline(), b)};
        job_->start([this, sides](const Job::Progress& progress) {
            return [this, result = std::make_shared<Comparison>(compareSides(sides, progress))] { show(result, {}); };
        });
    });
    if (!refusal.isEmpty()) {
        show(nullptr, refusal);
    }
}

void DiffModel::show(std::shared_ptr<Comparison> result, const QString& error) {
    resizeTo(0);
    result_ = std::move(result);
    error_ = error;
    restart();
}

int DiffModel::bind() {
    if (std::exchange(comparedIn_, session()) != session()) {
        job_->cancel();
        result_.reset();
        error_.clear();
        followed_.reset();
    }
    Q_EMIT compared();
    return result_ ? static_cast<int>(result_->lines.size()) : 0;
}

void DiffModel::catchUp() {
    if (followed_ && !job_->isBusy() && !inspector()->transport()->isRunning() && !inspector()->isHeld() &&
        (followed_ != session()->moment() || generation_ != session()->timeline().generation())) {
        const auto [a, b] = names_;
        compare(a, b);
    }
    // After a change of branch, the same numbers stand for other moments.
    if (result_ && !job_->isBusy() && generation_ != session()->timeline().generation()) {
        generation_ = session()->timeline().generation();
        result_->moments = {};
        result_->divergentMoment.reset();
        Q_EMIT compared();
    }
}

RowModel::Row DiffModel::format(int row) const {
    const Comparison::Line& line = result_->lines[static_cast<size_t>(row)];
    const oecs::Difference& difference = line.difference;
    const QString sign = !difference.a ? "+" : difference.b ? "~" : "−";
    return {.key = QString::number(row),
            .roles = {{"entity", toQt(difference.entity)},
                      {"label", line.label},
                      {"sign", sign},
                      {"subject", toQt(difference.subject)},
                      {"a", sideText(difference.a)},
                      {"b", sideText(difference.b)}}};
}

QString DiffModel::summary() const {
    if (!result_) {
        return {};
    }
    const size_t lines = result_->lines.size();
    const QString number = QLocale(QLocale::English).toString(qulonglong{lines});
    if (lines > 0) {
        return lines == 1                             ? tr("1 difference")
               : lines == Comparison::mostDifferences ? tr("The first %1 differences").arg(number)
                                                      : tr("%1 differences").arg(number);
    }
    return result_->divergence               ? tr("The two worlds are alike at that point")
           : !result_->notCompared.isEmpty() ? tr("Not everything could be compared")
           : result_->ofRuns                 ? tr("The two runs agree")
                                             : tr("No differences");
}

QString DiffModel::caveats() const {
    QStringList lines = result_ ? result_->warnings : QStringList{};
    if (result_ && !result_->notCompared.isEmpty()) {
        lines << tr("Not compared: %1").arg(result_->notCompared.join("; "));
    }
    return lines.join('\n');
}

QVariantList DiffModel::sides() const {
    QVariantList both;
    for (size_t which = 0; which < 2; ++which) {
        both << QVariantMap{{"title", result_ ? result_->titles.at(which) : QString()},
                            {"moment", linkTo(result_ ? result_->moments.at(which) : std::nullopt)}};
    }
    return both;
}

QVariantMap DiffModel::divergence() const {
    if (!result_ || !result_->divergence) {
        return {};
    }
    const oecs::Divergence& first = *result_->divergence;
    const oecs::Difference& difference = first.difference;
    return {{"tick", QString::number(first.tick)},
            {"moment", linkTo(result_->divergentMoment)},
            {"writer", toQt(first.writer)},
            {"entity", toQt(difference.entity)},
            {"label", result_->divergentLabel},
            {"change",
             tr("%1: %2 in A, %3 in B").arg(toQt(difference.subject), sideText(difference.a), sideText(difference.b))},
            {"inputs", !first.inputs.empty()        ? tr("The inputs differed: %1").arg(toQt(first.inputs))
                       : first.not_compared.empty() ? tr("The inputs were the same up to there.")
                                                    : tr("The inputs that could be compared were the same.")}};
}
