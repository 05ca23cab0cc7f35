#pragma once

#include "log_model.hpp"

/// The session's commands, oldest first.
/// Roles: `tick`, `sender`, `status` ("pending", "done", "failed" or "removed"), `command`, `reason`, `serial`,
/// `isCommand`, which an edit is not, `step` (the one that ran it, or -1), `future`, and the `entity` and `label` of
/// the first that it names.
class CommandLogModel : public LogModel {
    Q_OBJECT
    QML_ELEMENT

public:
    explicit CommandLogModel(QObject* parent = nullptr);

    /// Takes a pending command out of the queue.
    Q_INVOKABLE void remove(double serial);

private:
    int bind() override;
    Extent extent() const override;
    std::optional<quint64> stepOf(quint64 number) const override;
    Roles line(quint64 number) const override;

    mutable quint64 firstPending_ = 0;
};
