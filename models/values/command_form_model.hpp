#pragma once

#include "value_tree_model.hpp"

/// A command being filled in. Nothing reaches the world before enqueue().
class CommandFormModel : public ValueTreeModel {
    Q_OBJECT
    QML_ELEMENT
    /// The names of the commands that the world can run, in order.
    Q_PROPERTY(QStringList commands READ commands NOTIFY commandChanged)
    /// The command that the form shows. Choosing another starts from its defaults.
    Q_PROPERTY(QString command READ command WRITE setCommand NOTIFY commandChanged)

public:
    explicit CommandFormModel(QObject* parent = nullptr) : ValueTreeModel(parent) {}

    QStringList commands() const { return commands_; }
    QString command() const { return command_; }
    void setCommand(const QString& command);

    /// Starts from the command with this serial in the session's log.
    Q_INVOKABLE bool recall(double serial);
    Q_INVOKABLE bool enqueue();

Q_SIGNALS:
    void commandChanged();

private:
    void followTypes() override;
    int bind() override;
    std::optional<std::vector<Root>> roots() const override;
    std::vector<oecs::ValueView> values(oecs::TypeId root, size_t most) const override;
    void change(oecs::Session& session, oecs::TypeId root, const std::string& path, const Change& how) override;

    QStringList commands_;
    QString command_;
    oecs::Value draft_;
};
