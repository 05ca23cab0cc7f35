#pragma once

#include "search.hpp"
#include <models/shell/panel_model.hpp>

/// Why the selected entity is not among the results of the typed query.
class Mismatch : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(Search* search MEMBER search_ NOTIFY searchChanged)
    /// What decided the first term that fails, such as "Card.rank is Three". It is "" if the entity matches, and if the
    /// query only searches labels.
    Q_PROPERTY(QString reason READ reason NOTIFY reasonChanged)

public:
    QString reason() const { return reason_; }

Q_SIGNALS:
    void searchChanged();
    void reasonChanged();

private:
    void catchUp() override;
    QString findReason() const;

    Search* search_ = nullptr;
    QString reason_;
};
