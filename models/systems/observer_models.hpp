#pragma once

#include <models/shell/row_model.hpp>

#include <oecs/core/subscription.hpp>

/// The game's subscriptions, in the order in which they are served. Roles: `name`, `subject` and `deliveries`.
class SubscriptionsModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT

public:
    explicit SubscriptionsModel(QObject* parent = nullptr);

private:
    int bind() override { return 0; }
    void catchUp() override;
    Row format(int row) const override;

    std::vector<oecs::SubscriptionInfo> listed_;
};

/// The changes that are marked and not yet posted. Roles: `writer`, `sign`, `subject`, `label` and `entity`.
class PendingChangesModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT

public:
    explicit PendingChangesModel(QObject* parent = nullptr);

private:
    int bind() override { return 0; }
    void catchUp() override;
    Row format(int row) const override;
};
