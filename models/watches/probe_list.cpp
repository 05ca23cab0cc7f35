#include "probe_list.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/schema/field_path.hpp>

namespace {

bool holdsNumber(const oecs::Type& type) {
    return oecs::is_number(type.kind() == oecs::Kind::Optional ? type.element().kind() : type.kind());
}

} // namespace

ProbeList::ProbeList(bool numbersOnly, int most, QObject* parent)
    : RowModel({"title", "label", "entity", "value", "link", "fault", "plottable"}, parent), numbersOnly_(numbersOnly),
      most_(most) {}

void ProbeList::setMemoryKey(const QString& key) {
    if (std::exchange(memoryKey_, key) != key) {
        restart();
        Q_EMIT memoryKeyChanged();
    }
}

int ProbeList::bind() {
    pins_.clear();
    if (session() && !memoryKey_.isEmpty()) {
        for (const QVariant& stored : inspector()->memory()->list(memoryKey_).mid(0, most_)) {
            if (const std::optional<Probe> probe = Probe::fromStored(stored)) {
                append(*probe);
            }
        }
    }
    return static_cast<int>(pins_.size());
}

void ProbeList::append(const Probe& probe) {
    pins_.push_back(std::make_unique<Pin>());
    pins_.back()->probe = probe;
    pinned(probe);
}

void ProbeList::store() {
    QVariantList stored;
    for (const auto& pin : pins_) {
        stored << pin->probe.stored();
    }
    if (!memoryKey_.isEmpty()) {
        inspector()->memory()->setList(memoryKey_, stored);
    }
}

void ProbeList::catchUp() {
    for (const auto& pin : pins_) {
        if (!pin->probe.entity) {
            pin->live.update(*session(), pin->probe);
            if (!pin->live.isExact(*session())) {
                inspector()->requestFrame();
            }
        }
    }
}

RowModel::Row ProbeList::format(int row) const {
    const auto& [probe, live] = *pins_.at(static_cast<size_t>(row));
    const oecs::World& world = session()->world();
    QString value;
    QString fault = live.fault();
    oecs::Entity link;
    bool plottable = true;
    if (const std::optional<quint64> count = live.value()) {
        value = QString::number(*count);
    } else if (probe.entity) {
        const oecs::ValueView field = probe.fieldIn(world);
        link = field && field.kind() == oecs::Kind::Entity ? field.as_entity() : link;
        value = link ? inspector()->label(link) : toQt(oecs::preview(field));
        plottable = field && holdsNumber(field.type());
        if (!field) {
            fault = world.is_alive(probe.entity) ? tr("The entity has no %1 at the moment shown").arg(probe.text)
                                                 : tr("The entity is not alive at the moment shown");
        }
    }
    return {.key = probe.text + ' ' + toQt(probe.entity),
            .roles = {{"title", probe.title()},
                      {"label", probe.entity ? inspector()->label(probe.entity) : tr("count")},
                      {"entity", toQt(probe.entity)},
                      {"value", value},
                      {"link", toQt(link)},
                      {"fault", fault},
                      {"plottable", plottable}},
            .fingerprint = qHash(value)};
}

QStringList ProbeList::fieldsOf(const QString& entity) const {
    QStringList paths;
    const oecs::Entity owner = session() && !entity.isEmpty() ? toEntity(session()->world(), entity) : oecs::Entity();
    if (!owner || !session()->world().is_alive(owner)) {
        return paths;
    }
    const oecs::Schema& schema = session()->world().schema();
    for (const oecs::TypeId type : session()->world().components(owner)) {
        for (const oecs::FieldPath& path : oecs::leaf_paths(schema.type(type))) {
            if (!numbersOnly_ || holdsNumber(path.type())) {
                paths << toQt(path.text_after(schema.display_name(type)));
            }
        }
    }
    return paths;
}

bool ProbeList::pinField(const QString& entity, const QString& path) {
    return pin([&](const oecs::World& world) {
        if (entity.isEmpty() || path.isEmpty()) {
            throw oecs::Error(tr("Click a field of an entity in Selection first").toStdString());
        }
        const TypePath where = splitPath(world, path);
        const oecs::Type& type = world.schema().type(where.type);
        const oecs::FieldPath part(type, where.within, oecs::entity_resolver(world));
        const oecs::Entity owner = toEntity(world, entity);
        if (!owner || (numbersOnly_ && !holdsNumber(part.type()))) {
            throw oecs::Error(path.toStdString() + " is not a number of an entity, so it cannot be plotted");
        }
        return Probe{owner, toQt(part.text_after(world.schema().display_name(where.type)))};
    });
}

bool ProbeList::pinCount(const QString& query) {
    return pin([&](const oecs::World& world) { return Probe{{}, toQt(Probe{{}, query}.queryIn(world).text())}; });
}

bool ProbeList::pin(const std::function<Probe(const oecs::World&)>& make) {
    return inspector()->perform([&](const oecs::Session& open) {
        const Probe probe = make(open.world());
        if (std::ranges::any_of(pins_, [&](const auto& pin) { return pin->probe == probe; })) {
            return;
        }
        if (count() == most_) {
            throw oecs::Error(tr("This panel holds at most %1; remove one first").arg(most_).toStdString());
        }
        insertAt(count(), 1, [&] { append(probe); });
        store();
        Q_EMIT countChanged();
        refresh();
    });
}

void ProbeList::unpin(int row) {
    if (row >= 0 && row < count()) {
        removeAt(row, 1, [&] {
            pins_.erase(pins_.begin() + row);
            unpinned(row);
        });
        store();
        Q_EMIT countChanged();
        refresh();
    }
}

QString ProbeList::textAt(int row) const {
    return row >= 0 && row < count() ? pins_[static_cast<size_t>(row)]->probe.text : QString();
}
