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
    /// Each is a {title, hint}, the hint being about the text that `add` takes for it.
    Q_PROPERTY(QVariantList kinds READ kinds CONSTANT)
    /// The backward search.
    Q_PROPERTY(Job* job READ job CONSTANT)

public:
    explicit BreakpointModel(QObject* parent = nullptr);

    static QVariantList kinds();
    Job* job() const { return job_; }

    /// `kind` is a place in kinds(). These two return why it is refused, or "".
    Q_INVOKABLE QString add(int kind, const QString& text);
    /// For when that part of the selected entity, such as "Chips.amount", changes.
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
