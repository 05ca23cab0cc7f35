#pragma once

#include "import_draft.hpp"
#include <models/shell/job.hpp>
#include <models/shell/panel_model.hpp>

#include <QVariantMap>

/// What the import dialog shows and does. Each choice has the files read and converted again on another thread, so
/// that every fault is listed before anything is imported. A file's choices are remembered while the program runs.
class ImportForm : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(Job* job READ job CONSTANT)
    Q_PROPERTY(Stage stage READ stage NOTIFY stageChanged)
    Q_PROPERTY(bool prefab READ isPrefab WRITE setPrefab NOTIFY changed)
    Q_PROPERTY(bool intoNew READ isIntoNew WRITE setIntoNew NOTIFY changed)
    /// The tables of all the files, each as {name, rows, included, faulty}.
    Q_PROPERTY(QVariantList tables READ tables NOTIFY changed)
    /// The place in `tables` of the current table, which the properties below describe.
    Q_PROPERTY(int current READ current WRITE setCurrent NOTIFY changed)
    /// {name, file, summary, isText, rowNumbers}; as chosen, and "" where not: {encoding, delimiter, decimal,
    /// headerRow, firstRow, blanks, comment, text, pad, extraColumns, ignoreTypes}; and in `found`, the first four of
    /// those as they were read.
    Q_PROPERTY(QVariantMap table READ table NOTIFY changed)
    /// The columns, each as {name, unnamed, caption, type, numeric, fills, fillsKnown, key, link, cells, faultyRows,
    /// width}. `link` is an index into `linkTargets`, and `width` counts characters.
    Q_PROPERTY(QVariantList columns READ columns NOTIFY changed)
    /// The columns that another could link to, after a first entry that stands for no link.
    Q_PROPERTY(QStringList linkTargets READ linkTargets NOTIFY changed)
    /// The first twenty faults, each as {place, cause, table, column, row}. The last three are indices, or -1.
    Q_PROPERTY(QVariantList faults READ faults NOTIFY changed)
    Q_PROPERTY(int faultCount READ faultCount NOTIFY changed)

public:
    /// How far the import has got. It is Stopped after stop(), and while there is no table to import.
    enum Stage { Stopped, Reading, Checking, Faulty, Ready, Importing };
    Q_ENUM(Stage)

    ImportForm();

    Job* job() const { return job_; }
    Stage stage() const { return stage_; }
    bool isPrefab() const { return draft_.prefab; }
    void setPrefab(bool prefab);
    bool isIntoNew() const { return intoNew_ || !session(); }
    void setIntoNew(bool intoNew);
    int current() const { return current_; }
    void setCurrent(int table);

    QVariantList tables() const;
    QVariantMap table() const;
    QVariantList columns() const;
    QStringList linkTargets() const;
    QVariantList faults() const;
    int faultCount() const { return static_cast<int>(faults_.kept().size() + faults_.dropped()); }

    Q_INVOKABLE void addFiles(const QStringList& paths);
    /// Takes the current table's file out.
    Q_INVOKABLE void removeFile();
    Q_INVOKABLE void readAgain();
    Q_INVOKABLE void stop();
    /// Stops all work and lets go of the files.
    Q_INVOKABLE void clear();

    /// Sets how the current file is read. `option` is a key of `table`, and a `value` of "" leaves it to detection.
    /// Returns false if the value does not suit the option.
    Q_INVOKABLE bool overrule(const QString& option, const QString& value);
    Q_INVOKABLE void setIncluded(int table, bool included);
    /// These two rename the current table and one of its columns. "" gives back the file's own name.
    Q_INVOKABLE void nameTable(const QString& name);
    Q_INVOKABLE void nameColumn(int column, const QString& name);
    Q_INVOKABLE void setKey(int column, bool key);
    Q_INVOKABLE void setLink(int column, int target);

    /// Imports the tables, if the stage is Ready.
    Q_INVOKABLE void importTables();

Q_SIGNALS:
    void stageChanged();
    void changed();
    /// The import has ended, and `query` finds the entities that it brought.
    void imported(const QString& query);

private:
    void bind() override { restart(); }
    using Place = ImportDraft::Place;

    [[nodiscard]] std::optional<Place> place(int table) const;
    [[nodiscard]] std::vector<oecs::ColumnName> targets() const;
    [[nodiscard]] int tableOf(const oecs::TableFault& fault) const;
    void changeColumn(int column, const std::function<void(ImportDraft::ColumnChoice&)>& change);
    void setStage(Stage stage);
    void restart();
    void convert();
    /// Runs `action`, and lists what it throws.
    bool attempt(const std::function<void()>& action);
    void importIntoOpen(oecs::TableImport& import, const Job::Progress& progress);
    void announce(const std::vector<oecs::ImportedTable>& tables);

    Job* job_;
    Stage stage_ = Stopped;
    ImportDraft draft_;
    bool intoNew_ = false;
    int current_ = 0;
    /// The schema of the world to import into, as it was at the last choice.
    oecs::Schema schema_;
    oecs::TableFaults faults_;
    std::shared_ptr<oecs::TableImport> ready_;
    /// Each file as it was last imported, and whether as prefabs, by its path.
    std::map<std::string, std::pair<ImportDraft::File, bool>> remembered_;
};
