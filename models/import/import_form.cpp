// The choices of an import, and the work that follows from them. What is shown is in import_preview.cpp.

#include "import_form.hpp"
#include <models/shell/file_names.hpp>

#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/schema/value_text.hpp>

#include <QFileInfo>

namespace {

std::optional<char> characterOf(const QString& text) {
    return text.isEmpty() ? std::nullopt : std::optional<char>(text[0].toLatin1());
}

/// Names the component that tells the table's entities from others, and asks for prefabs if they are.
QString queryFor(const oecs::World& world, const oecs::ImportedTable& table, bool prefab) {
    QStringList terms;
    const bool any = !table.entities.empty() && world.is_alive(table.entities.front());
    for (const oecs::TypeId type : any ? world.components(table.entities.front()) : std::vector<oecs::TypeId>()) {
        const auto hasIt = [&](oecs::Entity entity) { return world.has(entity, type); };
        if (std::ranges::all_of(table.entities, hasIt) && type != world.type_id<oecs::Prefab>()) {
            terms << toQt(oecs::quote_name(world.schema().display_name(type)));
        }
    }
    if (prefab) {
        terms << "Prefab";
    }
    return terms.join(", ");
}

} // namespace

ImportForm::ImportForm() : job_(new Job(this)) {
    connect(job_, &Job::failed, this,
            [this](const QString& why) { attempt([&] { throw oecs::Error(why.toStdString()); }); });
}

void ImportForm::setStage(Stage stage) {
    if (std::exchange(stage_, stage) != stage) {
        Q_EMIT stageChanged();
    }
}

std::optional<ImportForm::Place> ImportForm::place(int table) const {
    const std::vector<Place> places = draft_.places();
    return table >= 0 && table < std::ssize(places) ? std::optional(places[static_cast<size_t>(table)]) : std::nullopt;
}

void ImportForm::setPrefab(bool prefab) {
    draft_.prefab = prefab;
    restart();
}

void ImportForm::setIntoNew(bool intoNew) {
    intoNew_ = intoNew;
    restart();
}

void ImportForm::setCurrent(int table) {
    if (place(table) && table != current_) {
        current_ = table;
        Q_EMIT changed();
    }
}

void ImportForm::addFiles(const QStringList& paths) {
    for (const QString& given : paths) {
        const std::string path = toPath(fullPathText(toPath(given)));
        const auto present = std::ranges::find(draft_.files, path, &ImportDraft::File::path);
        if (present != draft_.files.end()) {
            present->stale = true;
        } else if (const auto known = remembered_.find(path); known != remembered_.end()) {
            draft_.prefab = draft_.files.empty() ? known->second.second : draft_.prefab;
            draft_.files.push_back(known->second.first);
        } else {
            draft_.files.push_back({.path = path});
        }
    }
    restart();
}

void ImportForm::removeFile() {
    if (const auto shown = place(current_)) {
        draft_.files.erase(draft_.files.begin() + static_cast<std::ptrdiff_t>(shown->file));
        current_ = 0;
        restart();
    }
}

void ImportForm::readAgain() {
    for (ImportDraft::File& file : draft_.files) {
        file.stale = true;
    }
    restart();
}

void ImportForm::stop() {
    if (job_->isBusy()) {
        job_->cancel();
        setStage(Stopped);
    }
}

void ImportForm::clear() {
    draft_ = {};
    intoNew_ = false;
    current_ = 0;
    restart();
}

bool ImportForm::overrule(const QString& option, const QString& value) {
    const auto shown = place(current_);
    if (!shown) {
        return false;
    }
    ImportDraft::File& file = draft_.files[shown->file];
    const std::map<QString, bool*> switches{{"text", &file.options.text},
                                            {"pad", &file.options.pad},
                                            {"extraColumns", &file.options.extra_columns},
                                            {"ignoreTypes", &file.options.ignore_types}};
    if (option == "encoding" || option == "comment") {
        (option == "comment" ? file.options.comment : file.options.encoding) = value.toStdString();
    } else if (option == "delimiter" || option == "decimal") {
        (option == "decimal" ? file.options.decimal : file.options.delimiter) = characterOf(value);
    } else if (switches.contains(option)) {
        *switches.at(option) = !value.isEmpty();
    } else if (option == "blanks") {
        file.options.blanks.clear();
        for (const QString& blank : value.split(',', Qt::SkipEmptyParts)) {
            file.options.blanks.push_back(blank.trimmed().toStdString());
        }
    } else {
        bool isNumber = false;
        const std::size_t row = value.toUInt(&isNumber);
        if ((option != "headerRow" && option != "firstRow") || (!isNumber && !value.isEmpty())) {
            return false;
        }
        (option == "headerRow" ? file.options.header_row : file.options.first_row) =
            isNumber ? std::optional(row) : std::nullopt;
    }
    file.stale = true;
    restart();
    return true;
}

void ImportForm::setIncluded(int table, bool included) {
    if (const auto chosen = place(table)) {
        draft_.choose(*chosen).skipped = !included;
        restart();
    }
}

void ImportForm::nameTable(const QString& name) {
    if (const auto shown = place(current_)) {
        draft_.choose(*shown).name = name.trimmed().toStdString();
        restart();
    }
}

void ImportForm::changeColumn(int column, const std::function<void(ImportDraft::ColumnChoice&)>& change) {
    if (const auto shown = place(current_);
        shown && column >= 0 && column < std::ssize(draft_.asRead(*shown).columns)) {
        change(draft_.choose(*shown, static_cast<size_t>(column)));
        restart();
    }
}

void ImportForm::nameColumn(int column, const QString& name) {
    changeColumn(column, [&](ImportDraft::ColumnChoice& choice) { choice.name = name.trimmed().toStdString(); });
}

void ImportForm::setKey(int column, bool key) {
    changeColumn(column, [&](ImportDraft::ColumnChoice& choice) { choice.key = key; });
}

void ImportForm::setLink(int column, int target) {
    const std::vector<oecs::ColumnName> all = targets();
    changeColumn(column, [&](ImportDraft::ColumnChoice& choice) {
        const bool isOne = target >= 1 && target <= std::ssize(all);
        choice.link = isOne ? std::optional(all[static_cast<size_t>(target) - 1]) : std::nullopt;
    });
}

void ImportForm::restart() {
    job_->cancel();
    ready_.reset();
    faults_ = {};
    // A schema keeps the code of its types loaded, so none is held while there is nothing to import.
    schema_ = draft_.files.empty() ? oecs::Schema()
              : isIntoNew()        ? oecs::Schema(oecs::World().schema())
                                   : session()->world().schema();
    if (std::ranges::none_of(draft_.files, &ImportDraft::File::stale)) {
        convert();
        return;
    }
    job_->start([this, draft = draft_](const Job::Progress& progress) mutable {
        draft.read(progress);
        return [this, draft] {
            draft_ = draft;
            current_ = place(current_) ? current_ : 0;
            convert();
        };
    });
    setStage(Reading);
    Q_EMIT changed();
}

void ImportForm::convert() {
    if (std::ranges::all_of(draft_.places(), [this](Place table) { return draft_.choice(table).skipped; })) {
        setStage(Stopped);
        Q_EMIT changed();
        return;
    }
    job_->start([this, draft = draft_, schema = schema_](const Job::Progress& progress) {
        std::shared_ptr<oecs::TableImport> converted;
        std::exception_ptr refusal;
        try {
            converted = std::make_shared<oecs::TableImport>(draft.convert(schema, progress));
        } catch (const oecs::TableError&) {
            refusal = std::current_exception();
        }
        return [this, converted, refusal] {
            const bool fits = attempt([&] {
                if (refusal) {
                    std::rethrow_exception(refusal);
                }
                isIntoNew() ? converted->check(oecs::World()) : converted->check(session()->world());
            });
            if (fits) {
                ready_ = converted;
                setStage(Ready);
            }
        };
    });
    setStage(Checking);
    Q_EMIT changed();
}

bool ImportForm::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const oecs::TableError& error) {
        faults_ = error.faults();
    } catch (const std::exception& error) {
        faults_ = {};
        faults_.add({.cause = error.what()});
    }
    setStage(Faulty);
    Q_EMIT changed();
    return false;
}

void ImportForm::importTables() {
    if (stage_ != Ready) {
        return;
    }
    const std::shared_ptr<oecs::TableImport> import = std::move(ready_);
    if (!isIntoNew()) {
        inspector()->work()->start(
            tr("Importing"), [this, import](const Job::Progress& progress) { importIntoOpen(*import, progress); });
        setStage(Importing);
        return;
    }
    const QString title = QFileInfo(toQt(draft_.files.front().path)).fileName();
    job_->start([this, import, title](const Job::Progress& progress) {
        progress(0.5);
        const auto made = std::make_shared<std::unique_ptr<oecs::Session>>(std::make_unique<oecs::Session>());
        return [this, made, title, tables = (*made)->edit().import_tables(*import)] {
            // Another session would have the files converted again.
            ImportDraft draft = std::exchange(draft_, {});
            inspector()->document()->start(std::move(*made), title);
            draft_ = std::move(draft);
            announce(tables);
        };
    });
    setStage(Importing);
}

void ImportForm::importIntoOpen(oecs::TableImport& import, const Job::Progress& progress) {
    // Writing to the world comes last, and tells nothing.
    const auto told = [&](double done) { return progress(done / 2); };
    std::optional<std::vector<oecs::ImportedTable>> tables;
    attempt([&] {
        try {
            tables = session()->edit().import_tables(import, told);
        } catch (const oecs::Cancelled&) {
            restart();
        }
    });
    if (tables) {
        announce(*tables);
    }
}

void ImportForm::announce(const std::vector<oecs::ImportedTable>& tables) {
    constexpr int mostLines = 4;
    for (const ImportDraft::File& file : draft_.files) {
        remembered_[file.path] = {{file.path, file.options, file.choices}, draft_.prefab};
    }
    QStringList lines;
    oecs::Entity first;
    for (const oecs::ImportedTable& table : tables) {
        // The dialog has shown how it was read; the last part says what became of it.
        lines << tr("Imported %1: %2").arg(toQt(table.name), toQt(table.summary).section("; ", -1));
        first = first || table.entities.empty() ? first : table.entities.front();
    }
    const oecs::World& world = session()->world();
    const QString query = tables.empty() ? QString() : queryFor(world, tables.front(), draft_.prefab);
    if (lines.size() > mostLines) {
        lines = lines.mid(0, mostLines - 1) << tr("and %1 more tables").arg(lines.size() - mostLines + 1);
    }
    clear();
    Q_EMIT imported(query);
    if (world.is_alive(first)) {
        inspector()->selection()->setEntity(first);
    }
    inspector()->notices()->showBriefly(Notices::Done, lines.join('\n'));
}
