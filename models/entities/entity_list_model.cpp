#include "entity_list_model.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/control/live_matches.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/schema/entity_numbers.hpp>

namespace {

/// Changes when the entity's components do, as far as the start of each goes.
size_t fingerprint(const oecs::World& world, oecs::Entity entity) {
    constexpr size_t bytesCompared = 256;
    size_t hash = 0;
    for (const oecs::TypeId type : world.components(entity)) {
        const std::string text = oecs::preview(world.read(entity, type), bytesCompared);
        hash = qHashMulti(hash, type.index(), QByteArrayView(text));
    }
    return hash;
}

/// The groupings before those by a relationship.
constexpr int fixedGroupings = 2;

constexpr const char* groupingKey = "grouping";

} // namespace

EntityListModel::EntityListModel(QObject* parent)
    : ResultModel({"entity", "label", "detail", "icon", "depth", "members", "open", "badge", "matching", "picked"},
                  true, parent) {}

int EntityListModel::grouping() const {
    return kind_ ? fixedGroupings + static_cast<int>(std::ranges::find(kinds_, kind_) - kinds_.begin())
                 : int{byComponents_};
}

void EntityListModel::setGrouping(int grouping) {
    if (grouping != this->grouping() && grouping >= 0 && grouping < groupings_.size()) {
        byComponents_ = grouping == 1;
        kind_ = grouping < fixedGroupings ? oecs::TypeId() : kinds_[static_cast<size_t>(grouping - fixedGroupings)];
        flipped_ = {};
        awaitedKind_.clear();
        if (session()) {
            inspector()->memory()->setValue(
                groupingKey, QVariantMap{{"byComponents", byComponents_},
                                         {"relationship",
                                          kind_ ? toQt(session()->world().schema().type(kind_).name()) : QString()}});
        }
        restart();
        Q_EMIT groupingChanged();
    }
}

void EntityListModel::listGroupings() {
    groupings_ = QStringList{tr("No grouping"), tr("By components")};
    kinds_.clear();
    knownTypes_ = 0;
    if (session()) {
        const oecs::Schema& schema = session()->world().schema();
        knownTypes_ = schema.size();
        for (const oecs::TypeId type : schema.ids()) {
            // Entities with several targets form no tree.
            if (schema.type(type).role() == oecs::Role::Relationship && !schema.type(type).many()) {
                kinds_.push_back(type);
                if (toQt(schema.type(type).name()) == awaitedKind_) {
                    kind_ = type;
                    awaitedKind_.clear();
                }
                groupings_ << tr("By %1").arg(toQt(schema.display_name(type)));
            }
        }
    }
    Q_EMIT groupingsChanged();
    Q_EMIT groupingChanged();
}

int EntityListModel::bind() {
    if (std::exchange(bound_, session()) != session()) {
        const QVariantMap remembered = session() ? inspector()->memory()->value(groupingKey).toMap() : QVariantMap();
        byComponents_ = remembered["byComponents"].toBool();
        awaitedKind_ = byComponents_ ? QString() : remembered["relationship"].toString();
        kind_ = {};
        listGroupings();
    }
    searching_ = !query().isEmpty();
    flipped_[1] = {};
    watch_ = {};
    if (isArranged()) {
        const auto changes = session()->world().observe_entities().as_tool().named("inspector: grouping");
        watch_ = changes.subscribe_batch([this](const oecs::ChangeBatch& batch) {
            if (std::ranges::any_of(batch.runs(), [this](const oecs::ChangeRun& run) {
                    return kind_ ? run.type() == kind_ : run.kind() != oecs::ChangeKind::ComponentModified;
                })) {
                markStale();
            }
        });
    }
    return ResultModel::bind();
}

void EntityListModel::catchUp() {
    if (knownTypes_ != session()->world().schema().size()) {
        const oecs::TypeId before = kind_;
        listGroupings();
        if (kind_ != before) {
            restart();
            return;
        }
    }
    ResultModel::catchUp();
}

SlicedWork EntityListModel::arrange(oecs::IdSet ids, Arrangement& result) {
    const auto open = [this](const auto& subject) { return isOpen(subject); };
    return kind_ ? arrangeAsTree(session()->world(), std::move(ids), kind_, open, result)
                 : arrangeByComponents(session()->world(), std::move(ids), open, result);
}

bool EntityListModel::putOpen(std::uint32_t id, bool open) {
    oecs::IdSet& ids = flipped_[searching_].ids;
    return open != searching_ ? ids.insert(id) : ids.erase(id);
}

bool EntityListModel::putOpen(const ComponentGroup& group, bool open) {
    auto& groups = flipped_[searching_].groups;
    return open != searching_ ? groups.insert(group.types).second : groups.erase(group.types) > 0;
}

void EntityListModel::setOpen(int row, bool open) {
    if (get(row, "members").toInt() > 0) {
        const ArrangedRow line = lineAt(row);
        line.entity ? putOpen(line.entity.id(), open) : putOpen(arrangement().groups[line.number], open);
        rearrange();
    }
}

void EntityListModel::uncover(oecs::Entity entity) {
    const oecs::World& world = session()->world();
    bool opened = false;
    if (kind_) {
        oecs::IdSet seen;
        for (entity = targetOf(world, entity, kind_); entity && seen.insert(entity.id());
             entity = targetOf(world, entity, kind_)) {
            opened = putOpen(entity.id(), true) || opened;
        }
    } else if (byComponents_ && world.is_alive(entity)) {
        const std::vector<ComponentGroup>& groups = arrangement().groups;
        const ComponentGroup own{world.components(entity)};
        const bool inRest = !groups.empty() && groups.back().isRest() &&
                            std::ranges::find(groups, own.types, &ComponentGroup::types) == groups.end();
        opened = putOpen(inRest ? groups.back() : own, true);
    }
    if (opened) {
        rearrange();
    }
}

void EntityListModel::stepOut() {
    int row = selectedRow();
    if (get(row, "open").toBool()) {
        setOpen(row, false);
    } else if (const std::uint32_t depth = lineAt(row).depth; depth > 0) {
        while (lineAt(row).depth >= depth) {
            --row;
        }
        selectRow(row);
    }
}

void EntityListModel::stepIn() {
    const int row = selectedRow();
    get(row, "open").toBool() ? selectRow(row + 1) : setOpen(row, true);
}

RowModel::Row EntityListModel::formatHeading(int row, const ComponentGroup& group) const {
    QStringList names;
    for (const oecs::TypeId type : group.types) {
        names << (type ? toQt(session()->world().schema().display_name(type)) : tr("Other components"));
    }
    const QString title = names.isEmpty() ? tr("No components") : names.join(", ");
    return {.key = title,
            .roles = {{"entity", ""},
                      {"label", title},
                      {"detail", ""},
                      {"icon", "layers"},
                      {"depth", 0},
                      {"members", group.size},
                      {"open", isOpen(group)},
                      {"badge", ""},
                      {"matching", true},
                      {"picked", isSelected(row)}}};
}

RowModel::Row EntityListModel::format(int row) const {
    const oecs::World& world = session()->world();
    const ArrangedRow line = lineAt(row);
    const oecs::Entity entity = line.entity;
    if (!entity && line.number < arrangement().groups.size()) {
        return formatHeading(row, arrangement().groups[line.number]);
    }
    const bool singletons = entity == oecs::Entity::singleton;
    const bool prefab = world.has<oecs::Prefab>(entity);
    const QString badge = arrangement().inCycle.contains(entity.id()) ? tr("CYCLE") : prefab ? tr("PREFAB") : QString();
    return {.key = toQt(entity),
            .roles = {{"entity", toQt(entity)},
                      {"label", inspector()->label(entity)},
                      {"detail", singletons ? QString() : QString::number(oecs::detail::shown_id(entity))},
                      {"icon", singletons ? "public"
                               : prefab   ? "content_copy"
                                          : "token"},
                      {"depth", static_cast<int>(line.depth)},
                      {"members", static_cast<int>(line.number)},
                      {"open", line.number > 0 && isOpen(entity.id())},
                      {"badge", badge},
                      {"matching", singletons || (matches() && matches()->contains(entity))},
                      {"picked", isSelected(row)}},
            .fingerprint = world.is_alive(entity) ? fingerprint(world, entity) : 0};
}
