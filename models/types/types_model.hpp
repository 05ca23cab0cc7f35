#pragma once

#include "census.hpp"
#include <models/shell/row_model.hpp>

/// The components of the moment shown, or the combinations in which entities have them, with their counts and memory.
///
/// Roles: `name`, `entities`, `memory` (the bytes of the rows, with a `+` if they own more on the heap), `bytes` and
/// `each` (the same and one entity's part of it, as plain numbers), and `share` (of the largest row, from 0 to 1).
class TypesModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(bool combined READ isCombined WRITE setCombined NOTIFY shapeChanged)
    /// The rows are sorted by name for 0, and with the largest first by count for 1 and by memory for 2.
    Q_PROPERTY(int order READ order WRITE setOrder NOTIFY shapeChanged)
    /// The sum of the memory in words, such as "1.2 MiB in all".
    Q_PROPERTY(QString summary READ summary NOTIFY summaryChanged)

public:
    explicit TypesModel(QObject* parent = nullptr);

    bool isCombined() const { return combined_; }
    void setCombined(bool combined);
    int order() const { return order_; }
    void setOrder(int order);
    QString summary() const { return summary_; }

    /// Query text for the entities of a row, or "" if there is none for them.
    Q_INVOKABLE QString queryAt(int row) const;

Q_SIGNALS:
    void shapeChanged();
    void summaryChanged();

private:
    struct Line {
        std::vector<oecs::TypeId> types;
        QString name;
        quint64 entities = 0;
        quint64 each = 0;
        bool ownsMore = false;
    };

    int bind() override;
    void catchUp() override;
    void followTypes() override { counted_.reset(); }
    Row format(int row) const override;

    Line lineOf(const std::vector<oecs::TypeId>& types, quint64 entities) const;
    quint64 weightOf(const Line& line) const { return line.entities * (order_ == 2 ? line.each : 1); }
    void show(std::vector<Line> lines);

    bool combined_ = false;
    int order_ = 1;
    QString summary_;
    std::vector<Line> lines_;
    quint64 heaviest_ = 0;
    /// The session's revision when the last count began.
    std::optional<quint64> counted_;
    Census shownCensus_;
    Census nextCensus_;
    SlicedWork work_;
};
