#pragma once

#include <models/entities/result_model.hpp>

#include <oecs/core/subscription.hpp>

/// The matches with their fields: those of the components that the query asks for or, if it asks for none, of all in
/// use. Id and label come first. Only the columns in sight are formatted.
///
/// Roles: `entity`, `picked`, and with an element for each of `columns`, `cells` and `links` (the entity in the cell).
class TableModel : public ResultModel {
    Q_OBJECT
    QML_ELEMENT
    /// The columns in sight, each as {index, heading, x, width, numeric, order}. `order` is 1 or -1 for the sorted one.
    Q_PROPERTY(QVariantList columns READ columns NOTIFY columnsChanged)
    Q_PROPERTY(int totalWidth READ totalWidth NOTIFY columnsChanged)
    /// How much of an export is written, from 0 to 1; -1 while there is none.
    Q_PROPERTY(double exported READ exported NOTIFY progressed)

public:
    explicit TableModel(QObject* parent = nullptr);
    ~TableModel() override;

    QVariantList columns() const;
    int totalWidth() const;
    double exported() const { return export_.pending() ? exported_ : -1; }

    /// Tells the model which pixels of its width the view shows. Until this is called, every column is in sight.
    Q_INVOKABLE void setSpanInSight(int left, int width);
    Q_INVOKABLE void resizeColumn(int column, int width);
    /// Sorts ascending, or the other way round if that column is sorted already. Rows that lack the value come last.
    Q_INVOKABLE void sortBy(int column);

    /// Pauses the world and writes the rows as CSV, in their order, between frames. A notice tells how it ended, and
    /// the file is replaced only by a whole one.
    Q_INVOKABLE void exportTo(const QString& path);
    Q_INVOKABLE void cancelExport();

Q_SIGNALS:
    void columnsChanged();

private:
    struct Column;

    int bind() override;
    void catchUp() override;
    Row format(int row) const override;
    bool isArranged() const override { return sorted_ != idHeading() || descending_; }
    SlicedWork arrange(oecs::IdSet ids, Arrangement& result) override;

    static QString idHeading() { return tr("Id"); }
    void chooseColumns();
    void placeColumns();
    SlicedWork write(QString path);
    void continueExport();

    std::vector<Column> columns_;
    std::vector<oecs::TypeId> types_;
    bool typesStale_ = false;
    /// The widths and the sorted column are kept by heading, so that they outlast a change of query.
    QHash<QString, int> widths_;
    QString sorted_ = idHeading();
    bool descending_ = false;
    int left_ = 0;
    int right_ = std::numeric_limits<int>::max();
    std::vector<size_t> inSight_;
    quint64 revisionSorted_ = 0;
    oecs::Subscription watch_;
    SlicedWork export_;
    double exported_ = 0;
};
