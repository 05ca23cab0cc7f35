#pragma once

#include <models/shell/row_model.hpp>

#include <oecs/host/scripts/script_status.hpp>

/// The session's scripts, by name. Also while it is inactive, it has them swapped in as soon as they are compiled,
/// and announces that.
///
/// Roles: `name`, `status` (as `oecs::to_string` gives it), `reloaded` (the time of day), `took`, `summary`,
/// and the place to open: `file` and `fileLine`.
class ScriptsModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    /// The folder that is watched, or "".
    Q_PROPERTY(QString folder READ folder NOTIFY changed)
    /// Whether the window can choose the folder. It cannot for a game that watches its own scripts.
    Q_PROPERTY(bool canWatch READ canWatch NOTIFY changed)
    /// How many scripts have failed to compile or have faulted.
    Q_PROPERTY(int troubled READ troubled NOTIFY changed)
    /// The name of the script whose report shows, or "".
    Q_PROPERTY(QString chosen READ chosen WRITE setChosen NOTIFY changed)
    Q_PROPERTY(QString report READ report NOTIFY changed)

public:
    explicit ScriptsModel(QObject* parent = nullptr);
    ~ScriptsModel() override;

    QString folder() const;
    bool canWatch() const;
    int troubled() const;
    QString chosen() const { return chosen_; }
    void setChosen(const QString& name);
    QString report() const;

    /// The row of the script of that name, or -1.
    Q_INVOKABLE int rowOf(const QString& name) const;
    /// Watches that folder instead or, given "", the game's own.
    Q_INVOKABLE void watch(const QString& folder);

Q_SIGNALS:
    void changed();

private:
    int bind() override;
    void catchUp() override;
    Row format(int row) const override;

    void listen();
    void unbind() final;
    void poll();
    void noteFrame() override;

    std::vector<oecs::ScriptStatus> statuses_;
    QString chosen_;
};
