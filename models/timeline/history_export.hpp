#pragma once

#include <models/shell/background_job.hpp>
#include <models/shell/inspector.hpp>

/// Writes a range of the open world's history to files. Each end is a tick's number, `start`, `shown` or `present`.
class HistoryExport : public QObject {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(Inspector* inspector MEMBER inspector_ NOTIFY inspectorChanged)
    Q_PROPERTY(BackgroundJob* job READ job CONSTANT)

public:
    explicit HistoryExport(QObject* parent = nullptr);

    BackgroundJob* job() const { return job_; }

    /// Returns why the range is refused, or "".
    Q_INVOKABLE QString check(const QString& from, const QString& to) const;
    /// Writes a recording, or else a snapshot and, under its name plus ".txt", the console lines that lead on from it.
    Q_INVOKABLE void write(const QString& from, const QString& to, const QString& path, bool asRecording);

Q_SIGNALS:
    void inspectorChanged();
    void written();
    void failed(const QString& why);

private:
    void writeLines(const QString& path, quint64 from, quint64 to);
    void announce(const QString& files);

    Inspector* inspector_ = nullptr;
    BackgroundJob* job_;
};
