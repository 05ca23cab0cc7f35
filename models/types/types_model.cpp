#include "types_model.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/core/state/state.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>

#include <QLocale>

namespace {

QString memoryText(quint64 bytes, bool ownsMore) {
    const QString size = bytes < 1024 ? QObject::tr("%1 B").arg(bytes)
                                      : QLocale(QLocale::English).formattedDataSize(static_cast<qint64>(bytes), 1);
    return ownsMore ? size + '+' : size;
}

} // namespace

TypesModel::TypesModel(QObject* parent) : RowModel({"name", "entities", "memory", "bytes", "each", "share"}, parent) {}

void TypesModel::setCombined(bool combined) {
    if (std::exchange(combined_, combined) != combined) {
        restart();
        Q_EMIT shapeChanged();
    }
}

void TypesModel::setOrder(int order) {
    if (order >= 0 && order <= 2 && std::exchange(order_, order) != order) {
        restart();
        Q_EMIT shapeChanged();
    }
}

int TypesModel::bind() {
    work_ = {};
    counted_.reset();
    lines_.clear();
    shownCensus_.clear();
    return 0;
}

void TypesModel::catchUp() {
    const oecs::World& world = session()->world();
    if (!work_.pending() && std::exchange(counted_, session()->revision()) == session()->revision()) {
        return;
    }
    std::vector<Line> lines;
    if (!combined_) {
        for (const oecs::TypeId type : world.schema().ids()) {
            if (world.schema().type(type).is_component()) {
                lines.push_back(lineOf({type}, oecs::detail::state_of(world).tables.pool(type).size()));
            }
        }
        show(std::move(lines));
        return;
    }
    if (!work_.pending()) {
        nextCensus_.clear();
        work_ = takeCensus(world, nextCensus_);
    }
    if (work_.run(std::chrono::milliseconds(inspector()->transport()->isRunning() ? 1 : 6))) {
        shownCensus_ = std::exchange(nextCensus_, {});
        for (const auto& [types, entities] : shownCensus_) {
            lines.push_back(lineOf(types, entities));
        }
        show(std::move(lines));
    }
    if (work_.pending() || counted_ != session()->revision()) {
        inspector()->requestFrame();
    }
}

TypesModel::Line TypesModel::lineOf(const std::vector<oecs::TypeId>& types, quint64 entities) const {
    const oecs::Schema& schema = session()->world().schema();
    Line line{types, {}, entities};
    QStringList names;
    for (const oecs::TypeId type : types) {
        names << (type ? toQt(schema.display_name(type)) : tr("Other combinations"));
        line.each += type ? schema.type(type).size() : 0;
        line.ownsMore = line.ownsMore || (entities > 0 && (!type || !schema.type(type).is_trivial()));
    }
    names.sort();
    line.name = names.isEmpty() ? tr("No components") : names.join(", ");
    return line;
}

void TypesModel::show(std::vector<Line> lines) {
    std::ranges::sort(lines, [this](const Line& a, const Line& b) {
        return order_ != 0 && weightOf(a) != weightOf(b) ? weightOf(a) > weightOf(b) : a.name < b.name;
    });
    quint64 bytes = 0;
    heaviest_ = 1;
    for (const Line& line : lines) {
        bytes += line.entities * line.each;
        heaviest_ = std::max(heaviest_, weightOf(line));
    }
    const QString summary = tr("%1 in all").arg(memoryText(bytes, std::ranges::any_of(lines, &Line::ownsMore)));
    lines_ = std::move(lines);
    resizeTo(static_cast<int>(lines_.size()));
    if (std::exchange(summary_, summary) != summary) {
        Q_EMIT summaryChanged();
    }
}

RowModel::Row TypesModel::format(int row) const {
    const Line line = static_cast<size_t>(row) < lines_.size() ? lines_[static_cast<size_t>(row)] : Line{};
    return {.key = line.name,
            .roles = {{"name", line.name},
                      {"entities", QString::number(line.entities)},
                      {"memory", memoryText(line.entities * line.each, line.ownsMore)},
                      {"bytes", QString::number(line.entities * line.each)},
                      {"each", QString::number(line.each)},
                      {"share",
                       static_cast<double>(weightOf(line)) / static_cast<double>(std::max<quint64>(heaviest_, 1))}},
            .fingerprint = line.entities};
}

QString TypesModel::queryAt(int row) const {
    if (row < 0 || static_cast<size_t>(row) >= lines_.size()) {
        return {};
    }
    const std::vector<oecs::TypeId>& types = lines_[static_cast<size_t>(row)].types;
    const bool isRest = !types.empty() && !types.front();
    return isRest ? QString() : toQt(queryFor(session()->world().schema(), shownCensus_, types));
}
