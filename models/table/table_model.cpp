#include "table_model.hpp"

#include <models/shell/conversions.hpp>
#include <models/shell/file_names.hpp>

#include <oecs/control/live_matches.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/io/output.hpp>
#include <oecs/tables/csv_export.hpp>

#include <bit>
#include <cmath>
#include <sstream>

using oecs::Entity;
using oecs::Kind;

struct TableModel::Column {
    QString heading;
    int width = 0;
    bool numeric = false;
    /// None for the id, which is the numeric one, and the label.
    std::optional<oecs::CsvColumn> field{};
    int x = 0;
};

namespace {

constexpr std::uint64_t signBit = std::uint64_t{1} << 63;

/// No value if the entity lacks it, or if the component's fields have changed since the column was made.
oecs::ValueView cellOf(const oecs::World& world, Entity entity, const oecs::CsvColumn& column) {
    oecs::ValueView value = world.try_read(entity, column.type);
    if (!value || &value.type() != &column.path.root()) {
        return {};
    }
    value = column.path.find(value);
    while (value && value.kind() == Kind::Optional) {
        value = value.size() == 0 ? oecs::ValueView() : value.element(0);
    }
    return value;
}

SortKey textKey(std::string_view text) {
    constexpr size_t bytesCompared = 256;
    SortKey key{true, 0, oecs::detail::lower_case(text.substr(0, bytesCompared))};
    for (size_t index = 0; index < sizeof key.number; ++index) {
        key.number = key.number << 8 | (index < key.text.size() ? static_cast<unsigned char>(key.text[index]) : 0U);
    }
    return key;
}

/// Numbers become unsigned ones in the same order, with NaN above infinity. A container counts as its size.
SortKey keyOf(oecs::ValueView value) {
    if (!value) {
        return {};
    }
    switch (value.kind()) {
    case Kind::Bool:
        return {true, value.as_bool()};
    case Kind::Float:
    case Kind::Double: {
        const auto bits = std::bit_cast<std::uint64_t>(value.as_double());
        return {true, std::isnan(value.as_double()) ? ~std::uint64_t{0}
                      : (bits & signBit) != 0       ? ~bits
                                                    : bits | signBit};
    }
    case Kind::Entity:
        return {static_cast<bool>(value.as_entity()), value.as_entity().id()};
    case Kind::UInt64:
        return {true, value.as_uint()};
    case Kind::List:
    case Kind::Map:
        return {true, value.size()};
    default:
        return value.kind() == Kind::Enum || oecs::is_integer(value.kind())
                   ? SortKey{true, value.as_uint() ^ signBit}
                   : textKey(oecs::is_text(value.kind()) ? std::string(value.as_text().substr(0, 256))
                                                         : oecs::preview(value));
    }
}

std::vector<oecs::TypeId> typesInUse(const oecs::World& world) {
    std::vector<oecs::TypeId> types = world.schema().ids();
    std::erase_if(types, [&](oecs::TypeId type) {
        return !world.schema().type(type).is_component() ||
               world.count(world.query().with(type).include_prefabs().build()) == 0;
    });
    return types;
}

} // namespace

TableModel::TableModel(QObject* parent) : ResultModel({"entity", "picked", "cells", "links"}, false, parent) {}

TableModel::~TableModel() = default;

int TableModel::bind() {
    export_ = {};
    watch_ = {};
    ResultModel::bind();
    chooseColumns();
    if (matches() && matches()->query().shown_types().empty()) {
        const auto changes = session()->world().observe_entities().as_tool().named("inspector: table");
        watch_ = changes.subscribe_batch([this](const oecs::ChangeBatch& batch) {
            for (const oecs::ChangeRun& run : batch.runs()) {
                typesStale_ = typesStale_ || (run.kind() == oecs::ChangeKind::ComponentAdded &&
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
    inSight_.clear();
    int x = 0;
    for (size_t index = 0; Column & column : columns_) {
        column.width = widths_.value(column.heading, column.width);
        column.x = std::exchange(x, x + column.width);
        if (x > left_ && column.x < right_) {
            inSight_.push_back(index);
        }
        ++index;
    }
    Q_EMIT columnsChanged();
}

QVariantList TableModel::columns() const {
    QVariantList shown;
    for (const size_t index : inSight_) {
        const Column& column = columns_[index];
        shown << QVariantMap{{"index", static_cast<int>(index)},
                             {"heading", column.heading},
                             {"x", column.x - left_},
                             {"width", column.width},
                             {"numeric", column.numeric},
                             {"order", column.heading != sorted_ ? 0
                                       : descending_             ? -1
                                                                 : 1}};
    }
    return shown;
}

int TableModel::totalWidth() const {
    return columns_.empty() ? 0 : columns_.back().x + columns_.back().width;
}

void TableModel::setSpanInSight(int left, int width) {
    left_ = left;
    right_ = left + width;
    placeColumns();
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
            return column.numeric ? SortKey{true, entity.id()} : textKey(labeller.label(entity));
        }
        return keyOf(cellOf(world, entity, *column.field));
    };
    return arrangeByKey(world, std::move(ids), key, descending_, result);
}

void TableModel::catchUp() {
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
            cells << (column.numeric ? QString::number(entity.id()) : inspector()->label(entity));
        } else if (value && column.field->path.empty()) {
            cells << "✓";
        } else {
            cells << (link ? inspector()->label(link) : toQt(oecs::preview(value)));
        }
    }
    return {.key = toQt(entity),
            .roles = {{"entity", toQt(entity)}, {"picked", isSelected(row)}, {"cells", cells}, {"links", links}}};
}

void TableModel::exportTo(const QString& path) {
    if (matches()) {
        inspector()->transport()->setRunning(false);
        rearrange();
        exported_ = 0;
        export_ = write(path);
        Q_EMIT progressed();
    }
}

void TableModel::cancelExport() {
    export_ = {};
    Q_EMIT progressed();
}

void TableModel::continueExport() {
    constexpr std::chrono::milliseconds slice{12};
    if (!export_.pending()) {
        return;
    }
    inspector()->requestFrame();
    try {
        if (!isBusy() && matches()->settled()) {
            export_.run(slice);
        }
    } catch (const std::exception& error) {
        export_ = {};
        inspector()->notices()->show(Notices::Error, QString::fromUtf8(error.what()));
    }
}

SlicedWork TableModel::write(QString path) {
    const quint64 revision = session()->revision();
    const auto naming = [&](const auto& action) {
        oecs::detail::with_context([&] { return tr("Cannot export to %1").arg(path).toStdString(); }, action);
    };
    std::optional<oecs::detail::OutputFile> file;
    naming([&] { file.emplace(toPath(path), oecs::detail::FileKind::Text); });
    std::vector<oecs::CsvColumn> fields;
    for (const Column& column : columns_) {
        if (column.field) {
            fields.push_back(*column.field);
        }
    }
    const auto csvOf = [&](const std::vector<Entity>& entities) {
        std::ostringstream out;
        oecs::write_csv(out, session()->world(), entities, fields);
        return out.str();
    };
    const std::string headings = csvOf({});
    naming([&] { file->write(headings); });

    const size_t rowsAtOnce = SlicedWork::stride / (fields.size() + 1) + 1;
    std::vector<Entity> entities;
    for (int row = 0; row < count();) {
        for (entities.clear(); row < count() && entities.size() < rowsAtOnce; ++row) {
            entities.push_back(lineAt(row).entity);
        }
        naming([&] { file->write(csvOf(entities).substr(headings.size())); });
        exported_ = static_cast<double>(row) / count();
        co_yield SlicedWork::stride;
        if (revision != session()->revision()) {
            naming([] { throw oecs::Error(tr("the world changed meanwhile").toStdString()); });
        }
    }
    naming([&] { file->commit(); });
    inspector()->notices()->showBriefly(Notices::Done, tr("Exported %1 to %2").arg(summary(), path));
}
