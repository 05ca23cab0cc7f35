#pragma once

#include <models/entities/result_model.hpp>

#include <oecs/core/subscription.hpp>
#include <oecs/tables/csv_export.hpp>

/// The matches with their fields: those of the components that the query asks for or, if it asks for none, of all in
/// use. Id and label come first, and stay in sight as the rest scroll. Only the columns in sight are formatted.
///
/// Roles: `entity`, `picked`, and with an element for each of `columns`, `cells` and `links` (the entity in the cell).
class TableModel : public ResultModel {
    Q_OBJECT
    QML_ELEMENT
    /// The columns in sight, each as {index, heading, x, width, cut, numeric, order}. `cut` is how much of it has
    /// scrolled out at the left, and `order` is 1 or -1 for the sorted one.
    Q_PROPERTY(QVariantList columns READ columns NOTIFY columnsChanged)
    Q_PROPERTY(int totalWidth READ totalWidth NOTIFY columnsChanged)
    /// The width of the columns that do not scroll.
    Q_PROPERTY(int frozenWidth READ frozenWidth NOTIFY columnsChanged)
    /// The headings of the fields that are left out of the view, of copies and of exports.
    Q_PROPERTY(QStringList hidden READ hidden WRITE setHidden NOTIFY hiddenChanged)
    /// How much of an export is written, from 0 to 1; -1 while there is none.
    Q_PROPERTY(double exported READ exported NOTIFY progressed)

public:
    explicit TableModel(QObject* parent = nullptr);
    ~TableModel() override;

    QVariantList columns() const;
    int totalWidth() const;
    int frozenWidth() const { return frozenWidth_; }
    QStringList hidden() const { return hidden_; }
    void setHidden(const QStringList& headings);
    double exported() const { return export_.pending() ? exported_ : -1; }

    /// Tells the model which pixels of its width the view shows. Until then, it takes them to be the first 4,096.
    Q_INVOKABLE void setSpanInSight(int left, int width);
    Q_INVOKABLE void resizeColumn(int column, int width);
    /// Sorts ascending, or the other way round if that column is sorted already. Rows that lack the value come last.
    Q_INVOKABLE void sortBy(int column);
    Q_INVOKABLE void setShown(const QStringList& headings, bool shown);
    /// The headings of the fields, hidden or not, that contain this text in any case.
    Q_INVOKABLE QStringList headingsLike(const QString& part) const;
    /// The heading of the column that is so many to the right of this one, or of the one at that end.
    Q_INVOKABLE QString headingBeside(const QString& heading, int by) const;
    /// How far the table must be scrolled for a column to be whole, moving as little as it can.
    Q_INVOKABLE int leftToShow(const QString& heading) const;

    /// A cell as {entity, text, editable}, with its text in full; or nothing if there is no such cell.
    Q_INVOKABLE QVariantMap cell(int row, const QString& heading) const;
    /// Edits a field. A tag takes `true` or `false`. Returns why that is refused, or "".
    Q_INVOKABLE QString setCell(const QString& entity, const QString& heading, const QString& text);

    /// Pauses the world and writes the rows as CSV, in their order, between frames. A notice tells how it ended, and
    /// the file is replaced only by a whole one.
    Q_INVOKABLE void exportTo(const QString& path);
    Q_INVOKABLE void cancelExport();

Q_SIGNALS:
    void columnsChanged();
    void hiddenChanged();

private:
    struct Column {
        QString heading;
        int usualWidth = 0;
        bool numeric = false;
        /// None for the id, which is the numeric one, and the label.
        std::optional<oecs::CsvColumn> field{};
        int x = 0;
        int width = 0;
        bool shown = true;
    };

    int bind() override;
    void catchUp() override;
    Row format(int row) const override;
    bool isArranged() const override { return sorted_ != idHeading() || descending_; }
    SlicedWork arrange(oecs::IdSet ids, Arrangement& result) override;
    QStringList copiedCells(oecs::Entity entity) const override;
    QStringList copiedHeadings() const override;

    static QString idHeading() { return tr("Id"); }
    void chooseColumns();
    void placeColumns();
    void findColumnsInSight();
    bool isFrozen(size_t column) const;
    const Column* columnNamed(const QString& heading) const;
    QString textOf(oecs::Entity entity, const Column& column) const;
    SlicedWork write(QString path);
    void continueExport();

    std::vector<Column> columns_;
    std::vector<oecs::TypeId> types_;
    bool typesStale_ = false;
    bool awaitsColumns_ = false;
    QStringList hidden_;
    /// The widths and the sorted column are kept by heading, so that they outlast a change of query.
    QHash<QString, int> widths_;
    QString sorted_ = idHeading();
    bool descending_ = false;
    int left_ = 0;
    int width_ = 4096;
    int frozenWidth_ = 0;
    std::vector<size_t> inSight_;
    quint64 revisionSorted_ = 0;
    oecs::Subscription watch_;
    SlicedWork export_;
    double exported_ = 0;
};
