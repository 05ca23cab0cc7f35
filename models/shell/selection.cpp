#include "selection.hpp"

#include "conversions.hpp"
#include "open_world.hpp"

#include <oecs/core/state/state.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>

namespace {

/// An id's versions rise as it is used again, so a handle that is ahead of its id has yet to be given out.
bool isYetToBeMade(const oecs::World& world, oecs::Entity entity) {
    const auto& table = oecs::detail::state_of(world).tables.entities;
    return !world.is_alive(entity) &&
           (entity.id() >= table.end() || table.at(entity.id()).version() < entity.version());
}

} // namespace

Selection::Selection(OpenWorld& world) : world_(world) {
    connect(&world, &OpenWorld::frame, this, &Selection::refresh);
    connect(&world, &OpenWorld::sessionChanged, this, [this] {
        trail_.clear();
        moveTo(-1);
    });
}

QString Selection::entityText() const {
    return toQt(entity());
}

bool Selection::contains(oecs::Entity entity) const {
    return std::ranges::binary_search(entities_, entity, std::less<>());
}

void Selection::setEntity(oecs::Entity entity) {
    setEntities({entity});
}

void Selection::setEntities(std::vector<oecs::Entity> entities, oecs::Entity current) {
    constexpr qsizetype longestTrail = 200;
    if (!std::ranges::is_sorted(entities, std::less<>())) {
        std::ranges::sort(entities, std::less<>());
    }
    entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
    std::erase(entities, oecs::Entity::null);
    if (entities.size() > 1) {
        std::erase(entities, oecs::Entity::singleton);
    }
    const bool others = entities != entities_;
    entities_ = std::move(entities);
    if (!contains(current)) {
        current = entities_.empty() ? oecs::Entity::null : entities_.front();
    }
    if (current != entity()) {
        trail_.resize(place_ + 1);
        if (trail_.size() == longestTrail) {
            trail_.removeFirst();
        }
        trail_.append(current);
        place_ = trail_.size() - 1;
        announceMove();
    }
    if (others) {
        Q_EMIT entitiesChanged();
        world_.requestFrame();
    }
}

void Selection::toggle(oecs::Entity entity) {
    if (entity == oecs::Entity::singleton) {
        setEntity(entity);
        return;
    }
    std::vector<oecs::Entity> entities = entities_;
    const bool added = std::erase(entities, entity) == 0;
    if (added) {
        entities.insert(std::ranges::lower_bound(entities, entity, std::less<>()), entity);
    }
    setEntities(std::move(entities), added ? entity : this->entity());
}

bool Selection::select(const QString& entity) {
    return world_.perform([&](oecs::Session& session) { setEntity(toEntity(session.world(), entity)); });
}

void Selection::back() {
    if (canGoBack()) {
        moveTo(place_ - 1);
    }
}

void Selection::forward() {
    if (canGoForward()) {
        moveTo(place_ + 1);
    }
}

void Selection::moveTo(qsizetype place) {
    place_ = place;
    entities_ = entity() ? std::vector{entity()} : std::vector<oecs::Entity>();
    announceMove();
    Q_EMIT entitiesChanged();
}

void Selection::announceMove() {
    label_ = entity() ? world_.label(entity()) : QString();
    alive_ = entity() && world_.session()->world().is_alive(entity());
    unborn_ = entity() && isYetToBeMade(world_.session()->world(), entity());
    Q_EMIT stateChanged();
    Q_EMIT moved();
    world_.requestFrame();
}

void Selection::refresh() {
    const bool alive = entity() && world_.session()->world().is_alive(entity());
    const QString label = alive ? world_.label(entity()) : label_;
    const bool unborn = entity() && isYetToBeMade(world_.session()->world(), entity());
    if (alive != alive_ || unborn != unborn_ || label != label_) {
        unborn_ = unborn;
        alive_ = alive;
        label_ = label;
        Q_EMIT stateChanged();
    }
}
