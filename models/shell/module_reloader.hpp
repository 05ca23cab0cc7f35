#pragma once

#include "job.hpp"
#include "panel_model.hpp"

namespace oecs {
class GameInfo;
struct ReloadReport;
} // namespace oecs

/// Watches the module that the open game came from, and reloads it between ticks when it has been rebuilt. A notice
/// tells how that went. A build that is refused leaves the old code running.
class ModuleReloader : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    /// The name of the module's file; "" if the game has none.
    Q_PROPERTY(QString module READ module NOTIFY changed)
    /// How the last reload went, in one line; "" before the first.
    Q_PROPERTY(QString outcome READ outcome NOTIFY changed)
    /// All that the last reload had to say, each line as {text, lost}.
    Q_PROPERTY(QVariantList report READ report NOTIFY changed)

public:
    ModuleReloader();
    ~ModuleReloader() override;

    QString module() const;
    QString outcome() const { return outcome_; }
    QVariantList report() const { return report_; }

    /// Loads the module's file as it is now, on another thread.
    Q_INVOKABLE void reload();

Q_SIGNALS:
    void changed();

private:
    void bind() override;
    void poll();
    void adopt();
    void announce(const oecs::ReloadReport& report);
    void refuse(const QString& why);

    QString path_;
    /// What told the file's versions apart when it was last loaded, and when it was last looked at.
    QString loaded_;
    QString seen_;
    /// A build that waits for a tick to end.
    std::shared_ptr<const oecs::GameInfo> next_;
    QString outcome_;
    QVariantList report_;
    QTimer poller_;
    Job job_{this};
};
