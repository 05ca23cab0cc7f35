#pragma once

#include "log_model.hpp"

class ChangeJournal;

/// The session's changes, oldest first.
/// Roles: `tick`, `writer`, `sign` (+, − or ~), `subject`, `label`, `detail` and `entity`.
class ChangeLogModel : public LogModel {
    Q_OBJECT
    QML_ELEMENT

public:
    explicit ChangeLogModel(QObject* parent = nullptr);
    ~ChangeLogModel() override;

private:
    int bind() override;
    Extent extent() const override;
    QVariantList line(quint64 number) const override;

    std::unique_ptr<ChangeJournal> journal_;
};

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
