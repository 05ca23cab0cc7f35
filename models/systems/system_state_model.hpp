#pragma once

#include <models/values/value_tree_model.hpp>

/// The described state of one system, to be shown and edited in a ValueTree. It has no rows if there is none.
class SystemStateModel : public ValueTreeModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(QString system READ system WRITE setSystem NOTIFY systemChanged)

public:
    explicit SystemStateModel(QObject* parent = nullptr) : ValueTreeModel(parent) {}

    QString system() const { return system_; }
    void setSystem(const QString& system);

Q_SIGNALS:
    void systemChanged();

private:
    std::optional<std::vector<Root>> roots() const override;
    std::vector<oecs::ValueView> values(oecs::TypeId root, size_t most) const override;
    void change(oecs::Session& session, oecs::TypeId root, const std::string& path, const Change& how) override;

    QString system_;
};
