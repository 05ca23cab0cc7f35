#pragma once

#include <models/shell/row_model.hpp>

class PlotSeries;

/// The numbers that are plotted. A query is counted in every frame, even while the model is inactive.
/// Roles: `title`, `label`, `entity` and `value`.
class PlotsModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT

public:
    static constexpr int mostPinned = 12;

    explicit PlotsModel(QObject* parent = nullptr);
    ~PlotsModel() override;

    /// The numeric fields of an entity, such as `Position.x`, but for those in lists and maps.
    Q_INVOKABLE QStringList fieldsOf(const QString& entity) const;
    /// These two add a plot, unless it is there already. A refusal becomes a notice, and gives false.
    Q_INVOKABLE bool pinField(const QString& entity, const QString& path);
    Q_INVOKABLE bool pinCount(const QString& query);
    Q_INVOKABLE void unpin(int row);

    /// The series of that row, or null if there is no such row.
    const PlotSeries* series(int row) const;

Q_SIGNALS:
    void sampled();

private:
    struct Pin;

    int bind() override;
    void catchUp() override;
    Row format(int row) const override;

    void pin(const QString& title, PlotSeries series);
    void noteFrame() override;

    std::vector<Pin> pins_;
};
