#pragma once

#include <models/shell/job.hpp>
#include <models/shell/panel_model.hpp>

/// Writes a range of the open world's history to files. Each end is a tick's number, `start`, `shown` or `present`.
class HistoryExport : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(Job* job READ job CONSTANT)

public:
    HistoryExport();

    Job* job() const { return job_; }

    /// Returns why that range cannot be exported, or "".
    Q_INVOKABLE QString check(const QString& from, const QString& to) const;
    /// Writes a recording, or else a snapshot and, under its name plus ".txt", the console lines that lead on from it.
    Q_INVOKABLE void write(const QString& from, const QString& to, const QString& path, bool asRecording);

Q_SIGNALS:
    void written();
    void failed(const QString& why);

private:
    void writeLines(const QString& path, quint64 from, quint64 to);
    void announce(const QString& files);

    Job* job_;
};
