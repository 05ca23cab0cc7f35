#pragma once

#include <models/shell/job.hpp>
#include <models/shell/row_model.hpp>

namespace oecs {
class HistorySearch;
}

/// The session's breakpoints, oldest first. Roles: `on`, `kind`, `condition`, `hits` and `lastHit`.
class BreakpointModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    /// The kinds of breakpoint, each as {title, hint}. The hint describes the text that `add` takes for that kind.
    Q_PROPERTY(QVariantList kinds READ kinds CONSTANT)
    /// The job that runs searchBack().
    Q_PROPERTY(Job* job READ job CONSTANT)

public:
    explicit BreakpointModel(QObject* parent = nullptr);

    static QVariantList kinds();
    Job* job() const { return job_; }

    /// Adds a breakpoint, whose `kind` is a place in kinds(). Returns why it is refused, or "".
    Q_INVOKABLE QString add(int kind, const QString& text);
    /// Adds one on changes to a part of the selected entity, such as "Chips.amount". Returns why it is refused, or "".
    Q_INVOKABLE QString addForField(const QString& path);
    Q_INVOKABLE void setOn(int row, bool on);
    Q_INVOKABLE void remove(int row);
    /// Goes to the last moment before the one shown at which its condition was met, or says that there is none.
    Q_INVOKABLE void searchBack(int row);

private:
    int bind() override;
    void catchUp() override;
    Row format(int row) const override;

    QString addCondition(const QString& condition);
    SlicedWork search(std::unique_ptr<oecs::HistorySearch> past, QString condition);

    Job* job_;
};
