#include "plots_model.hpp"

#include "plot_series.hpp"
#include <models/shell/conversions.hpp>

#include <oecs/control/text_query.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/schema/field_path.hpp>

namespace {

bool isNumeric(const oecs::Type& type) {
    return oecs::is_number(type.kind() == oecs::Kind::Optional ? type.element().kind() : type.kind());
}

} // namespace

struct PlotsModel::Pin {
    QString title;
    PlotSeries series;
};

PlotsModel::PlotsModel(QObject* parent) : RowModel({"title", "label", "entity", "value"}, parent) {}

PlotsModel::~PlotsModel() = default;

int PlotsModel::bind() {
    pins_.clear();
    return 0;
}

void PlotsModel::noteFrame() {
    for (Pin& pinned : pins_) {
        if (!pinned.series.entity()) {
            pinned.series.update(*session());
        }
    }
}

void PlotsModel::catchUp() {
    for (Pin& pinned : pins_) {
        pinned.series.update(*session());
    }
    Q_EMIT sampled();
}

RowModel::Row PlotsModel::format(int row) const {
    const Pin& pinned = pins_.at(static_cast<size_t>(row));
    const oecs::Entity entity = pinned.series.entity();
    return {.key = pinned.title + toQt(entity),
            .roles = {{"title", pinned.title},
                      {"label", entity ? inspector()->label(entity) : tr("count")},
                      {"entity", toQt(entity)},
                      {"value", toQt(pinned.series.now(*session()))}}};
}

const PlotSeries* PlotsModel::series(int row) const {
    return row >= 0 && row < std::ssize(pins_) ? &pins_[static_cast<size_t>(row)].series : nullptr;
}

QStringList PlotsModel::fieldsOf(const QString& entity) const {
    QStringList paths;
    const oecs::Entity owner = session() && !entity.isEmpty() ? toEntity(session()->world(), entity) : oecs::Entity();
    if (!owner || !session()->world().is_alive(owner)) {
        return paths;
    }
    const oecs::Schema& schema = session()->world().schema();
    for (const oecs::TypeId type : session()->world().components(owner)) {
        for (const oecs::FieldPath& path : oecs::leaf_paths(schema.type(type))) {
            if (isNumeric(path.type())) {
                paths << toQt(path.text_after(schema.display_name(type)));
            }
        }
    }
    return paths;
}

bool PlotsModel::pinField(const QString& entity, const QString& path) {
    return inspector()->perform([&](const oecs::Session& open) {
        const TypePath where = splitPath(open.world(), path);
        const oecs::Type& type = open.world().schema().type(where.type);
        const oecs::Entity owner = toEntity(open.world(), entity);
        if (!owner || !isNumeric(oecs::FieldPath(type, where.within).type())) {
            throw oecs::Error(path.toStdString() + " is not a number of an entity, so it cannot be plotted");
        }
        pin(path, PlotSeries(owner, type.name(), where.within));
    });
}

bool PlotsModel::pinCount(const QString& query) {
    return inspector()->perform([&](const oecs::Session& open) {
        const std::string text =
            oecs::TextQuery(open.world(), query.toStdString(), oecs::UnknownNames::SearchLabels).text();
        pin(text.empty() ? tr("All entities") : toQt(text), PlotSeries(text));
    });
}

void PlotsModel::pin(const QString& title, PlotSeries series) {
    if (std::ranges::any_of(pins_, [&](const Pin& pinned) {
            return pinned.title == title && pinned.series.entity() == series.entity();
        })) {
        return;
    }
    if (count() == mostPinned) {
        throw oecs::Error("at most " + std::to_string(mostPinned) + " numbers can be plotted; remove one first");
    }
    series.update(*session());
    insertAt(count(), 1, [&] { pins_.push_back({title, std::move(series)}); });
    Q_EMIT countChanged();
}

void PlotsModel::unpin(int row) {
    if (series(row) != nullptr) {
        removeAt(row, 1, [&] { pins_.erase(pins_.begin() + row); });
        Q_EMIT countChanged();
    }
}
