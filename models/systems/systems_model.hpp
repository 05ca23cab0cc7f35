#pragma once

#include <models/shell/row_model.hpp>

/// The session's systems, in the order in which they run. Their times are those that the history holds for the ticks
/// that lead up to the moment shown.
///
/// Roles: `name`, `phase`, `on`, `next`, `time`, `times` (the nanoseconds of its latest runs), `matched`, `query`,
/// `reads`, `writes`, `access` (both of those in a line), `declares`, `error` and `stack`.
class SystemsModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    /// The name of the system whose details show, or "".
    Q_PROPERTY(QString chosen MEMBER chosen_ NOTIFY chosenChanged)
    /// The chosen system's roles, by name; empty if there is no such system.
    Q_PROPERTY(QVariantMap details READ details NOTIFY detailsChanged)

public:
    static constexpr int ticksShown = 60;

    explicit SystemsModel(QObject* parent = nullptr);
    ~SystemsModel() override;

    QVariantMap details() const { return details_; }
    /// The row of the system of that name, or -1.
    Q_INVOKABLE int rowOf(const QString& name) const;
    /// Enables or disables a system, as an edit that can be undone.
    Q_INVOKABLE void setEnabled(const QString& name, bool enabled);

Q_SIGNALS:
    void chosenChanged();
    void detailsChanged();

private:
    struct Seen;

    int bind() override;
    void catchUp() override;
    Row format(int row) const override;
    void settled() override;

    void readTimes();

    std::unique_ptr<Seen> seen_;
    QString chosen_;
    QVariantMap details_;
};
