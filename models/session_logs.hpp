#pragma once

#include "log_model.hpp"

/// The session's commands, oldest first.
/// Roles: `tick`, `sender`, `status` ("pending", "done", "failed" or "removed"), `command` and `reason`.
class CommandLogModel : public LogModel {
    Q_OBJECT
    QML_ELEMENT

public:
    explicit CommandLogModel(QObject* parent = nullptr);

private:
    int bind() override;
    Extent extent() const override;
    QVariantList line(quint64 number) const override;

    mutable quint64 firstPending_ = 0;
};
