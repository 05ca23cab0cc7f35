#pragma once

#include "probe.hpp"
#include <models/shell/row_model.hpp>

/// Fields and counts that the user has pinned, with their values at the moment shown. They are remembered for each
/// game. Roles: `title`, `label`, `entity` ("" for a count), `value`, `link` (the entity that the value is, or ""),
/// `fault` (why there is no value, or "") and `plottable`.
class ProbeList : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    /// The key under which the game's memory holds the list. With none, nothing is remembered.
    Q_PROPERTY(QString memoryKey READ memoryKey WRITE setMemoryKey NOTIFY memoryKeyChanged)

public:
    explicit ProbeList(QObject* parent = nullptr) : ProbeList(false, 64, parent) {}

    QString memoryKey() const { return memoryKey_; }
    void setMemoryKey(const QString& key);

    /// The fields of an entity that can be pinned, such as `Position.x`, but for those in lists and maps.
    Q_INVOKABLE QStringList fieldsOf(const QString& entity) const;
    /// These two add a row, unless it is there already. A refusal becomes a notice, and gives false.
    Q_INVOKABLE bool pinField(const QString& entity, const QString& path);
    Q_INVOKABLE bool pinCount(const QString& query);
    Q_INVOKABLE void unpin(int row);
    /// The path or the query text of a row.
    Q_INVOKABLE QString textAt(int row) const;

Q_SIGNALS:
    void memoryKeyChanged();

protected:
    struct Pin {
        Probe probe;
        LiveCount live{};
    };

    ProbeList(bool numbersOnly, int most, QObject* parent);

    const std::vector<std::unique_ptr<Pin>>& pins() const { return pins_; }
    int bind() override;
    void catchUp() override;
    /// These tell of a pin that has been appended, and of one that has gone from that row.
    virtual void pinned(const Probe& /*probe*/) {}
    virtual void unpinned(int /*row*/) {}

private:
    Row format(int row) const override;
    bool pin(const std::function<Probe(const oecs::World&)>& make);
    void append(const Probe& probe);
    void store();

    bool numbersOnly_;
    int most_;
    QString memoryKey_;
    std::vector<std::unique_ptr<Pin>> pins_;
};
