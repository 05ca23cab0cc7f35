#pragma once

#include "log_model.hpp"

/// What went wrong, oldest first.
/// Roles: `tick`, `kind`, `source`, `label`, `message`, `stack`, `entity`, `failure` (else it is a warning), `future`,
/// `step` (or -1), the `path` of the value at fault (or ""), and for what was found in a script, `file` and `fileLine`.
/// Those that a later save has outdated are left out.
class ProblemLogModel : public LogModel {
    Q_OBJECT
    QML_ELEMENT
    /// How many there are since it was cleared, whatever the filter, and also while it is inactive.
    Q_PROPERTY(int total READ total NOTIFY totalChanged)

public:
    explicit ProblemLogModel(QObject* parent = nullptr);

    int total() const { return total_; }

Q_SIGNALS:
    void totalChanged();

private:
    int bind() override;
    Extent extent() const override;
    std::optional<quint64> stepOf(quint64 number) const override;
    Roles line(quint64 number) const override;
    bool isHidden(quint64 number) const override;
    void clearing() override;

    void noteFrame() override { countThem(); }
    void countThem();

    int total_ = 0;
    quint64 countedFrom_ = 0;
    quint64 countedRevision_ = 0;
    int outdated_ = 0;
};
