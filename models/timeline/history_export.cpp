#include "history_export.hpp"

#include "history_reading.hpp"
#include <models/shell/file_names.hpp>

#include <oecs/debug/session.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/timeline.hpp>

namespace {

std::pair<oecs::Moment, oecs::Moment> rangeOf(const oecs::Session& session, const QString& from, const QString& to) {
    const auto read = [&](const QString& text) {
        const std::optional<oecs::Moment> moment = namedMoment(session.timeline(), text);
        if (!moment) {
            throw oecs::Error{'"' + text.toStdString() + "\" is not a tick's number, start, shown or present"};
        }
        return *moment;
    };
    const std::pair range{read(from), read(to)};
    if (range.second < range.first) {
        throw oecs::Error{"the range ends before it starts"};
    }
    return range;
}

} // namespace

HistoryExport::HistoryExport() : job_(new Job(this)) {
    connect(job_, &Job::failed, this, &HistoryExport::failed);
}

QString HistoryExport::check(const QString& from, const QString& to) const {
    return inspector()->attempt([&](oecs::Session& session) { rangeOf(session, from, to); });
}

void HistoryExport::write(const QString& from, const QString& to, const QString& path, bool asRecording) {
    const QString refusal = inspector()->attempt([&](oecs::Session& session) {
        const std::pair range = rangeOf(session, from, to);
        if (!asRecording) {
            writeLines(path, range.first, range.second);
            return;
        }
        const auto history = std::make_shared<const oecs::History>(session.history().detached());
        const auto branches = std::make_shared<std::vector<oecs::Branch>>();
        for (const oecs::Branch& branch : session.timeline().branches()) {
            branches->push_back({branch.number, branch.fork, branch.history.detached(), branch.name});
        }
        job_->start([this, history, branches, path, range](const Job::Progress& progress) {
            oecs::save_recording(*history, toPath(path), range.first, range.second,
                                 {.branches = *branches, .progress = progress});
            return [this, path, end = range.second] {
                inspector()->remote()->noteHistorySaved(end);
                announce(path);
            };
        });
    });
    if (!refusal.isEmpty()) {
        Q_EMIT failed(refusal);
    }
}

void HistoryExport::writeLines(const QString& path, quint64 from, quint64 to) {
    inspector()->work()->start(tr("Exporting"), [this, path, from, to](const Job::Progress& progress) {
        try {
            session()->export_lines(toPath(path), toPath(path + ".txt"), from, to, progress);
            announce(tr("%1 and %1.txt").arg(path));
        } catch (const oecs::Cancelled&) {
            Q_EMIT failed(tr("The export was cancelled, and nothing was written."));
        } catch (const std::exception& error) {
            Q_EMIT failed(QString::fromUtf8(error.what()));
        }
    });
}

void HistoryExport::announce(const QString& files) {
    inspector()->notices()->showBriefly(Notices::Done, tr("Exported %1").arg(files));
    Q_EMIT written();
}
