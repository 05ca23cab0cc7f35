#include "result_model.hpp"

#include "entity_edits.hpp"

#include <oecs/control/live_matches.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/schema/entity_numbers.hpp>

#include <QLocale>
#include <QScopedValueRollback>

using oecs::Entity;

namespace {

constexpr std::chrono::milliseconds arrangingSlice{6};

std::vector<Entity> entitiesOf(const oecs::World& world, const oecs::IdSet& ids) {
    std::vector<Entity> entities;
    entities.reserve(ids.count());
    ids.for_each([&](std::uint32_t id) { entities.push_back(world.find(id)); });
    return entities;
}

} // namespace

ResultModel::ResultModel(QList<QByteArray> roles, bool singletons, QObject* parent)
    : QueryModel(std::move(roles), 0, parent), singletons_(singletons) {
    connect(this, &RowModel::inspectorChanged, this, [this] {
        disconnect(following_);
        if (inspector()) {
            following_ = connect(inspector()->selection(), &Selection::moved, this, [this] {
                if (!selecting_) {
                    heading_.reset();
                    anchor_ = inspector()->selection()->entity();
                    selectionWanted_ = true;
                }
            });
        }
    });
}

void ResultModel::setSearch(Search* search) {
    if (search_) {
        search_->disconnect(this);
    }
    search_ = search;
    if (search) {
        connect(search, &Search::queryChanged, this, &ResultModel::restart);
    }
    restart();
    Q_EMIT searchChanged();
}

int ResultModel::entityCount() const {
    return matches() ? static_cast<int>(matches()->size()) : 0;
}

QString ResultModel::summary() const {
    const QLocale british(QLocale::English, QLocale::UnitedKingdom);
    const qulonglong all = session() ? session()->world().size() : 0;
    const QString total = (all == 1 ? tr("%1 entity") : tr("%1 entities")).arg(british.toString(all));
    return query().isEmpty() ? total : tr("%1 of %2").arg(british.toString(entityCount()), total);
}

bool ResultModel::isBusy() const {
    return matches() && (awaited_ || !matches()->searched());
}

int ResultModel::bind() {
    work_ = {};
    shown_ = {};
    next_ = {};
    heading_.reset();
    stale_ = awaited_ = isArranged();
    selectionWanted_ = query().isEmpty();
    leading_ = singletons_ && query().isEmpty() ? 1 : 0;
    setLeadingRows(leading_);
    std::optional<oecs::TextQuery> parsed;
    try {
        if (session()) {
            parsed.emplace(session()->world(), query().toStdString(), oecs::UnknownNames::SearchLabels);
        }
    } catch (const oecs::TextError&) {
        // The query's field shows the fault, and nothing matches.
    }
    return follow(parsed ? &*parsed : nullptr);
}

void ResultModel::catchUp() {
    const bool moved = advance(!isArranged());
    if (!isArranged() || !matches()) {
        return;
    }
    stale_ = stale_ || moved;
    if (stale_ && !work_.pending() && matches()->searched()) {
        stale_ = false;
        next_ = {};
        work_ = arrange(matches()->ids(), next_);
    }
    if (work_.pending() && work_.run(arrangingSlice)) {
        work_ = {};
        awaited_ = false;
        adopt();
    }
    if (stale_ || work_.pending()) {
        inspector()->requestFrame();
    }
}

// Rows are said to come or go where the two first differ, which keeps a view's place and what it shows above.
void ResultModel::adopt() {
    const auto same = [](const ArrangedRow& a, const ArrangedRow& b) { return a.entity == b.entity; };
    const auto differing = std::ranges::mismatch(shown_.lines, next_.lines, same).in1;
    const int first = leading_ + static_cast<int>(differing - shown_.lines.begin());
    const int more = static_cast<int>(next_.lines.size()) - static_cast<int>(shown_.lines.size());
    const auto apply = [this] { shown_ = std::exchange(next_, {}); };
    if (more == 0) {
        apply();
    }
    insertAt(first, more, apply);
    removeAt(first, -more, apply);
}

void ResultModel::rearrange() {
    work_ = {};
    stale_ = awaited_ = isArranged();
    if (inspector()) {
        inspector()->requestFrame();
    }
}

void ResultModel::settled() {
    if (selectionWanted_ && isActive() && matches() && !isBusy()) {
        showSelection();
    }
    Q_EMIT progressed();
}

void ResultModel::showSelection() {
    const Entity entity = inspector()->selection()->entity();
    if (const int row = find(entity); row >= 0) {
        Q_EMIT rowWanted(row);
    } else if (matches()->contains(entity)) {
        uncover(entity);
    }
    selectionWanted_ = awaited_;
}

ArrangedRow ResultModel::lineAt(int row) const {
    if (row >= 0 && row < leading_) {
        return {Entity::singleton};
    }
    const auto place = static_cast<size_t>(row - leading_);
    return !isArranged()                 ? ArrangedRow{entityAt(row)}
           : place < shown_.lines.size() ? shown_.lines[place]
                                         : ArrangedRow{};
}

int ResultModel::find(Entity entity) const {
    if (!entity || entity == Entity::singleton) {
        return entity ? leading_ - 1 : -1;
    }
    if (!isArranged()) {
        return rowOf(entity);
    }
    const auto found = std::ranges::find(shown_.lines, entity, &ArrangedRow::entity);
    return found == shown_.lines.end() ? -1 : leading_ + static_cast<int>(found - shown_.lines.begin());
}

bool ResultModel::isSelected(int row) const {
    return heading_ ? row == *heading_ : inspector()->selection()->contains(lineAt(row).entity);
}

int ResultModel::selectedRow() const {
    return !session() ? -1 : heading_ ? *heading_ : find(inspector()->selection()->entity());
}

void ResultModel::selectRow(int row, int modifiers) {
    if (count() == 0) {
        return;
    }
    row = std::clamp(row, 0, count() - 1);
    const QScopedValueRollback selecting(selecting_, true);
    const Entity entity = lineAt(row).entity;
    const bool keep = (modifiers & Qt::ControlModifier) != 0;
    const int from = (modifiers & Qt::ShiftModifier) != 0 ? find(anchor_) : -1;
    heading_ = entity ? std::nullopt : std::optional(row);
    if (entity && from >= 0) {
        selectRange(from, row, keep);
    } else if (entity) {
        anchor_ = entity;
        keep ? inspector()->selection()->toggle(entity) : inspector()->selection()->setEntity(entity);
    }
    inspector()->requestFrame();
    Q_EMIT rowWanted(row);
}

void ResultModel::selectRange(int from, int to, bool keep) {
    Selection& selection = *inspector()->selection();
    oecs::IdSet ids;
    if (isArranged()) {
        for (int row = std::min(from, to); row <= std::max(from, to); ++row) {
            ids.insert(lineAt(row).entity.id());
        }
    } else {
        const std::uint32_t first = lineAt(std::min(from, to)).entity.id();
        const std::uint32_t last = lineAt(std::max(from, to)).entity.id();
        for (std::uint32_t id = first; id <= last; id = matches()->ids().next(id + 1)) {
            ids.insert(id);
        }
    }
    for (size_t index = 0; keep && index < selection.entities().size(); ++index) {
        if (session()->world().is_alive(selection.entities()[index])) {
            ids.insert(selection.entities()[index].id());
        }
    }
    selection.setEntities(entitiesOf(session()->world(), ids), lineAt(to).entity);
}

void ResultModel::selectAll() {
    if (entityCount() > 0) {
        Selection& selection = *inspector()->selection();
        heading_.reset();
        selection.setEntities(entitiesOf(session()->world(), matches()->ids()), selection.entity());
    }
}

void ResultModel::selectForMenu(int row) {
    if (row >= 0 && row < count() && !isSelected(row)) {
        selectRow(row);
    }
}

QStringList ResultModel::copiedCells(Entity entity) const {
    return {entity == Entity::singleton ? QString() : QString::number(oecs::detail::shown_id(entity)),
            inspector()->label(entity)};
}

void ResultModel::copyRows(bool all) {
    constexpr qsizetype mostCells = 200'000;
    if (!session()) {
        return;
    }
    const QStringList headings = copiedHeadings();
    QVariantList rows;
    std::vector<Entity> copied;
    if (all) {
        rows << QVariant(headings);
    }
    const auto add = [&](Entity entity) {
        if (session()->world().is_alive(entity) && (all || inspector()->selection()->contains(entity))) {
            rows << QVariant(copiedCells(entity));
            copied.push_back(entity);
        }
        return rows.size() * headings.size() < mostCells;
    };
    bool whole = true;
    if (all || isArranged()) {
        for (int row = 0; whole && row < count(); ++row) {
            whole = add(lineAt(row).entity) || row + 1 == count();
        }
    } else {
        whole = std::ranges::all_of(inspector()->selection()->entities(), add);
    }
    if (copied.empty()) {
        return;
    }
    inspector()->clipboard()->setRows(rows);
    if (!all && whole) {
        EntityEdits::offerForPasting(session()->world(), copied);
    }
    if (!whole) {
        inspector()->notices()->showBriefly(
            Notices::Warning, tr("Only the first %1 rows were copied. Export the table for all").arg(copied.size()));
    }
}
