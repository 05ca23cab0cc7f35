#include "table_model.hpp"

#include "table_cells.hpp"
#include <models/shell/conversions.hpp>

#include <oecs/control/live_matches.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/editor.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/schema/entity_numbers.hpp>

#include <QSet>

using oecs::Entity;
using oecs::Kind;

namespace {

/// The id and the label come before the fields, and are never hidden.
constexpr size_t ownColumns = 2;

} // namespace

TableModel::TableModel(QObject* parent) : ResultModel({"entity", "picked", "cells", "links"}, false, parent) {}

TableModel::~TableModel() = default;

int TableModel::bind() {
    export_ = {};
    watch_ = {};
    ResultModel::bind();
    // A world of thousands of types has tens of thousands of columns, which a hidden table has no use for.
    awaitsColumns_ = !isActive();
    if (awaitsColumns_) {
        columns_.clear();
        placeColumns();
        return follow(nullptr);
    }
    chooseColumns();
    if (matches() && matches()->query().shown_types().empty()) {
        const auto changes = session()->world().observe_entities().as_tool().named("inspector: table");
        watch_ = changes.subscribe_batch([this](const oecs::ChangeBatch& batch) {
            for (const oecs::ChangeRun& run : batch.runs()) {
                typesStale_ =
                    typesStale_ || (run.kind() == oecs::ChangeKind::ComponentAdded &&
                                    (run.word() > 0 || run.bits() != oecs::IdSet::bit(Entity::singleton.id())) &&
                                    std::ranges::find(types_, run.type()) == types_.end());
            }
        });
    }
    if (std::ranges::find(columns_, sorted_, &Column::heading) == columns_.end()) {
        sorted_ = idHeading();
        descending_ = false;
        ResultModel::bind();
        placeColumns();
    }
    return 0;
}

void TableModel::chooseColumns() {
    typesStale_ = false;
    columns_.assign({{idHeading(), 64, true}, {tr("Entity"), 160}});
    if (matches()) {
        const oecs::World& world = session()->world();
        types_ = matches()->query().shown_types();
        types_ = types_.empty() ? typesInUse(world) : types_;
        for (oecs::CsvColumn& field : oecs::csv_columns(world, types_)) {
            const QString heading = toQt(field.heading);
            const Kind kind = field.path.type().kind();
            const int least = oecs::is_text(kind) ? 140 : kind == Kind::Double ? 170 : 100;
            columns_.push_back({heading, std::clamp(static_cast<int>(heading.size()) * 7 + 36, least, 260),
                                oecs::is_number(kind), std::move(field)});
        }
    }
    placeColumns();
}

void TableModel::placeColumns() {
    const QSet<QString> hidden(hidden_.begin(), hidden_.end());
    int x = 0;
    for (Column& column : columns_) {
        column.shown = !column.field || !hidden.contains(column.heading);
        column.width = column.shown ? widths_.value(column.heading, column.usualWidth) : 0;
        column.x = std::exchange(x, x + column.width);
    }
    findColumnsInSight();
}

void TableModel::findColumnsInSight() {
    const int own = columns_.size() > ownColumns ? columns_[ownColumns].x : 0;
    // In a narrow panel, frozen columns would leave no room for the fields.
    frozenWidth_ = own <= width_ / 3 * 2 ? own : 0;
    inSight_.clear();
    for (size_t index = 0; index < columns_.size() && (isFrozen(index) || columns_[index].x - left_ < width_);
         ++index) {
        const Column& column = columns_[index];
        if (column.shown && (isFrozen(index) || column.x + column.width - left_ > frozenWidth_)) {
            inSight_.push_back(index);
        }
    }
    Q_EMIT columnsChanged();
}

bool TableModel::isFrozen(size_t column) const {
    return column < ownColumns && frozenWidth_ > 0;
}

QVariantList TableModel::columns() const {
    QVariantList shown;
    for (const size_t index : inSight_) {
        const Column& column = columns_[index];
        const int x = isFrozen(index) ? column.x : column.x - left_;
        const int cut = isFrozen(index) ? 0 : std::max(0, frozenWidth_ - x);
        shown << QVariantMap{{"index", static_cast<int>(index)},
                             {"heading", column.heading},
                             {"x", x + cut},
                             {"width", column.width - cut},
                             {"cut", cut},
                             {"numeric", column.numeric},
                             {"order", column.heading != sorted_ ? 0
                                       : descending_             ? -1
                                                                 : 1}};
    }
    return shown;
}

void TableModel::setHidden(const QStringList& headings) {
    if (std::exchange(hidden_, headings) != headings) {
        placeColumns();
        refresh();
        Q_EMIT hiddenChanged();
    }
}

void TableModel::setShown(const QStringList& headings, bool shown) {
    QSet<QString> hidden(hidden_.begin(), hidden_.end());
    const QSet<QString> given(headings.begin(), headings.end());
    QStringList sorted = (shown ? hidden.subtract(given) : hidden.unite(given)).values();
    sorted.sort();
    setHidden(sorted);
}

QStringList TableModel::headingsLike(const QString& part) const {
    QStringList found;
    for (const Column& column : columns_) {
        if (column.field && column.heading.contains(part.trimmed(), Qt::CaseInsensitive)) {
            found << column.heading;
        }
    }
    return found;
}

QString TableModel::headingBeside(const QString& heading, int by) const {
    const QStringList shown = copiedHeadings();
    return shown.value(std::max<qsizetype>(0, std::min(shown.indexOf(heading) + by, shown.size() - 1)));
}

int TableModel::leftToShow(const QString& heading) const {
    const Column* column = columnNamed(heading);
    if (column == nullptr) {
        return left_;
    }
    return std::max(0, std::min(std::max(left_, column->x + column->width - width_), column->x - frozenWidth_));
}

int TableModel::totalWidth() const {
    return columns_.empty() ? 0 : columns_.back().x + columns_.back().width;
}

void TableModel::setSpanInSight(int left, int width) {
    left_ = left;
    width_ = width;
    findColumnsInSight();
    refresh();
}

void TableModel::resizeColumn(int column, int width) {
    if (column >= 0 && static_cast<size_t>(column) < columns_.size()) {
        widths_.insert(columns_[static_cast<size_t>(column)].heading, std::clamp(width, 40, 2000));
        placeColumns();
        refresh();
    }
}

void TableModel::sortBy(int column) {
    if (column < 0 || static_cast<size_t>(column) >= columns_.size()) {
        return;
    }
    const bool wasArranged = isArranged();
    const QString heading = columns_[static_cast<size_t>(column)].heading;
    descending_ = std::exchange(sorted_, heading) == heading && !descending_;
    export_ = {};
    wasArranged&& isArranged() ? rearrange() : restart();
    Q_EMIT columnsChanged();
    Q_EMIT progressed();
}

SlicedWork TableModel::arrange(oecs::IdSet ids, Arrangement& result) {
    const oecs::World& world = session()->world();
    const auto found = std::ranges::find(columns_, sorted_, &Column::heading);
    const auto key = [&world, column = found == columns_.end() ? columns_.front() : *found,
                      labeller = oecs::Labeller(world)](Entity entity) {
        if (!column.field) {
            return column.numeric ? SortKey{true, oecs::detail::shown_id(entity)} : textKey(labeller.label(entity));
        }
        return keyOf(cellOf(world, entity, *column.field));
    };
    return arrangeByKey(world, std::move(ids), key, descending_, result);
}

void TableModel::catchUp() {
    if (awaitsColumns_) {
        restart();
        return;
    }
    const oecs::Schema& schema = session()->world().schema();
    const auto outdated = [&](const Column& column) {
        return column.field && &schema.type(column.field->type) != &column.field->path.root();
    };
    if (typesStale_ || std::ranges::any_of(columns_, outdated)) {
        chooseColumns();
    }
    if (std::exchange(revisionSorted_, session()->revision()) != session()->revision()) {
        markStale();
    }
    ResultModel::catchUp();
    continueExport();
}

RowModel::Row TableModel::format(int row) const {
    const Entity entity = lineAt(row).entity;
    QStringList cells;
    QStringList links;
    for (const size_t index : inSight_) {
        const Column& column = columns_[index];
        const oecs::ValueView value =
            column.field ? cellOf(session()->world(), entity, *column.field) : oecs::ValueView();
        const Entity link = value && value.kind() == Kind::Entity ? value.as_entity() : Entity::null;
        links << toQt(link);
        if (!column.field) {
            cells << (column.numeric ? QString::number(oecs::detail::shown_id(entity)) : inspector()->label(entity));
        } else if (value && column.field->path.empty()) {
            cells << "✓";
        } else {
            cells << (link ? inspector()->label(link) : toQt(oecs::preview(value)));
        }
    }
    return {.key = toQt(entity),
            .roles = {{"entity", toQt(entity)}, {"picked", isSelected(row)}, {"cells", cells}, {"links", links}}};
}

const TableModel::Column* TableModel::columnNamed(const QString& heading) const {
    const auto found = std::ranges::find(columns_, heading, &Column::heading);
    return found == columns_.end() ? nullptr : &*found;
}

QString TableModel::textOf(Entity entity, const Column& column) const {
    if (!column.field) {
        return ResultModel::copiedCells(entity)[column.numeric ? 0 : 1];
    }
    const oecs::ValueView value = cellOf(session()->world(), entity, *column.field);
    if (column.field->path.empty()) {
        return value ? "true" : "false";
    }
    try {
        return value ? toQt(oecs::to_field_text(value)) : QString();
    } catch (const oecs::Error&) {
        // It nests too deeply to be written in full.
        return toQt(oecs::preview(value));
    }
}

QStringList TableModel::copiedCells(Entity entity) const {
    QStringList cells;
    for (const Column& column : columns_) {
        if (column.shown) {
            cells << textOf(entity, column);
        }
    }
    return cells;
}

QStringList TableModel::copiedHeadings() const {
    QStringList headings;
    for (const Column& column : columns_) {
        if (column.shown) {
            headings << column.heading;
        }
    }
    return headings;
}

QVariantMap TableModel::cell(int row, const QString& heading) const {
    const Column* column = columnNamed(heading);
    const Entity entity = session() ? lineAt(row).entity : Entity::null;
    if (column == nullptr || !entity) {
        return {};
    }
    const oecs::CsvColumn* field = column->field ? &*column->field : nullptr;
    const bool editable = field && (field->path.empty() || session()->world().has(entity, field->type));
    return {{"entity", toQt(entity)}, {"text", textOf(entity, *column)}, {"editable", editable}};
}

QString TableModel::setCell(const QString& entity, const QString& heading, const QString& text) {
    return inspector()->attempt([&](oecs::Session& open) {
        const Column* column = columnNamed(heading);
        if (column == nullptr || !column->field) {
            throw oecs::Error(tr("the table has no field %1").arg(heading).toStdString());
        }
        const oecs::CsvColumn field = *column->field;
        const Entity owner = toEntity(open.world(), entity);
        if (!field.path.empty()) {
            open.edit().set({owner}, field.type, field.path.text(), text.toStdString());
            return;
        }
        bool wanted = false;
        oecs::parse_value(oecs::ValueRef::of(wanted), text.toStdString());
        if (wanted != open.world().has(owner, field.type)) {
            wanted ? open.edit().add({owner}, field.type) : void(open.edit().remove({owner}, field.type));
        }
    });
}
