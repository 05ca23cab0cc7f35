#pragma once

#include <models/shell/job.hpp>
#include <models/shell/panel_model.hpp>

#include <QStringList>

namespace oecs {
struct HistoryUsage;
}

/// How much memory and disk the open world's history may take, what takes them, and which components it leaves out.
class HistorySettings : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    /// The most that a history may take in memory, in MiB, and on disk, in GiB. They are remembered, and hold for every
    /// world.
    Q_PROPERTY(QString limit MEMBER limit_ NOTIFY changed)
    Q_PROPERTY(QString diskBudget MEMBER diskBudget_ NOTIFY changed)
    /// A sentence or two on what is kept now.
    Q_PROPERTY(QString use MEMBER use_ NOTIFY changed)
    /// What the steps have written, largest first, each as {name, bytes, share, isComponent}. `bytes` is text, and is
    /// "" until the job has counted them.
    Q_PROPERTY(QVariantList written MEMBER written_ NOTIFY writtenChanged)
    Q_PROPERTY(QStringList leftOut MEMBER leftOut_ NOTIFY changed)
    Q_PROPERTY(Job* job MEMBER job_ CONSTANT)

public:
    HistorySettings();

    /// Reads the properties anew, and starts to count the bytes on another thread.
    Q_INVOKABLE void reload();
    /// These two return why `text` is refused, or "".
    Q_INVOKABLE QString setLimit(const QString& text);
    Q_INVOKABLE QString setDiskBudget(const QString& text);
    Q_INVOKABLE void setRecorded(const QString& type, bool recorded);

Q_SIGNALS:
    void changed();
    void writtenChanged();

private:
    /// Gives the open world the remembered limits.
    void bind() override;
    void unbind() override { job_->cancel(); }

    void readSettings();
    /// `usage` is null if it is yet to be counted.
    void show(const oecs::HistoryUsage* usage);

    Job* job_;
    QString limit_;
    QString diskBudget_;
    QString use_;
    QVariantList written_;
    QStringList leftOut_;
};
