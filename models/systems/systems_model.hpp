#pragma once

#include <models/shell/row_model.hpp>

/// The session's systems, in the order in which they run. Each frame notes the time of their last run, also while
/// it is inactive.
///
/// Roles: `name`, `phase`, `on`, `next`, `time`, `times` (the seconds of its latest runs), `matched`, `query`,
/// `reads`, `writes`, `declares`, `error` and `stack`.
class SystemsModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    /// The name of the system whose details show, or "".
    Q_PROPERTY(QString chosen MEMBER chosen_ NOTIFY chosenChanged)
    /// The chosen system's roles, by name; empty if there is no such system.
    Q_PROPERTY(QVariantMap details READ details NOTIFY detailsChanged)

public:
    static constexpr qsizetype runsKept = 60;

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

    void noteFrame() override { noteTimes(); }
    void noteTimes();

    std::unique_ptr<Seen> seen_;
    QString chosen_;
    QVariantMap details_;
};
