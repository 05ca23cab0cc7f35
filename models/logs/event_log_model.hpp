#pragma once

#include "log_model.hpp"

/// The events that the game emitted, oldest first. Roles: `tick`, `sender`, `event`, `future`, and the `entity`
/// and `label` of the first that it names.
class EventLogModel : public LogModel {
    Q_OBJECT
    QML_ELEMENT

public:
    explicit EventLogModel(QObject* parent = nullptr);

private:
    Extent extent() const override;
    std::optional<quint64> stepOf(quint64 number) const override;
    Roles line(quint64 number) const override;
};
