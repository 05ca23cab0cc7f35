// The twin's entities, components and loops.

#include "twin.hpp"

namespace simulation {

void Twin::require(bool holds) {
    if (!holds) {
        throw oecs::Error{"the twin refuses"};
    }
}

Row& Twin::row_of(Entity entity) {
    const auto found = state_.rows.find(entity);
    require(found != state_.rows.end());
    return found->second;
}

Entity Twin::from(std::uint32_t id) const {
    const auto found = state_.rows.lower_bound(oecs::detail::make_entity(id, 0));
    return found != state_.rows.end() ? found->first : state_.rows.rbegin()->first;
}

bool Twin::has(Entity entity, Part part) const {
    const auto found = state_.rows.find(entity);
    return found != state_.rows.end() && found->second.has(part);
}

std::vector<Entity> Twin::sources(Entity target, Part kind) const {
    if (kind == Part::QueuesAt) {
        return state_.rows.at(target).queue;
    }
    std::vector<Entity> found;
    for (auto link = state_.links.lower_bound({target, kind, Entity::null});
         link != state_.links.end() && std::get<0>(*link) == target && std::get<1>(*link) == kind; ++link) {
        found.push_back(std::get<2>(*link));
    }
    return found;
}

std::vector<Entity> Twin::matching(const Terms& terms, Parts also) const {
    std::vector<Entity> found;
    for (const auto& [entity, row] : state_.rows) {
        if ((row.present & also) == also && terms.match(entity, row) && is_unseen(terms, entity)) {
            found.push_back(entity);
        }
    }
    return found;
}

void Twin::ask(const Terms& terms) {
    require((terms.changed | terms.added) == 0 || acting_ != system_count);
    for (const Part part : parts) {
        for (const bool only_added : {false, true}) {
            if (((only_added ? terms.added : terms.changed) & bit(part)) != 0) {
                const std::vector<Entity> all = matching({.with = bit(part), .prefabs = true});
                state_.unseen.try_emplace({acting_, part, only_added}, all.begin(), all.end());
            }
        }
    }
}

bool Twin::is_unseen(const Terms& terms, Entity entity) const {
    return (terms.changed | terms.added) == 0 || std::ranges::all_of(state_.unseen, [&](const auto& entry) {
               const auto& [asked, unseen] = entry;
               return asked.system != acting_ ||
                      ((asked.only_added ? terms.added : terms.changed) & bit(asked.part)) == 0 ||
                      unseen.contains(entity);
           });
}

void Twin::note(const Note& change) {
    notes_.push_back(change);
    for (auto& [asked, unseen] : state_.unseen) {
        if (bit(asked.part) != change.part || change.entity == Entity::singleton) {
            continue;
        }
        if (change.kind == ChangeKind::ComponentRemoved) {
            unseen.erase(change.entity);
            meanwhile_[asked].erase(change.entity);
        } else if (change.kind == ChangeKind::ComponentAdded || (!asked.only_added && asked.system != acting_)) {
            (asked.system == running_ ? meanwhile_[asked] : unseen).insert(change.entity);
        }
    }
}

Entity Twin::create() {
    std::set<std::uint32_t>& free_ids = state_.free_ids;
    const std::uint32_t id =
        free_ids.empty() ? static_cast<std::uint32_t>(state_.versions.size()) + 2 : *free_ids.begin();
    free_ids.erase(id);
    const Entity entity = oecs::detail::make_entity(id, ++state_.versions[id]);
    state_.rows[entity];
    notes_.push_back({entity, ChangeKind::EntityAdded});
    return entity;
}

bool Twin::revive(Entity entity) {
    const auto version = state_.versions.find(entity.id());
    if (version == state_.versions.end() || version->second != entity.version() || state_.rows.contains(entity)) {
        return false;
    }
    state_.free_ids.erase(entity.id());
    state_.rows[entity];
    notes_.push_back({entity, ChangeKind::EntityAdded});
    return true;
}

void Twin::release(Entity entity) {
    if (entity.version() < 255) {
        state_.free_ids.insert(entity.id());
    }
}

void Twin::destroy_alone(Entity entity) {
    for (const Part kind : link_parts) {
        for (const Entity source : sources(entity, kind)) {
            remove(source, kind);
        }
    }
    for (const Entity source : sources(entity, Part::QueuesAt)) {
        leave_queue(source, entity);
    }
    const Row& row = row_of(entity);
    for (const Part part : parts) {
        row.has(part) ? void(remove(entity, part)) : void();
    }
    state_.rows.erase(entity);
    notes_.push_back({entity, ChangeKind::EntityRemoved});
    release(entity);
}

void Twin::destroy(Entity entity) {
    require(entity != Entity::singleton && state_.rows.contains(entity));
    for (std::deque<Entity> doomed{entity}; !doomed.empty(); doomed.pop_front()) {
        if (const Entity next = doomed.front(); next != Entity::singleton && state_.rows.contains(next)) {
            std::ranges::copy(sources(next, Part::ChildOf), std::back_inserter(doomed));
            destroy_alone(next);
        }
    }
}

void Twin::clear() {
    for (const auto& [entity, row] : state_.rows) {
        remove(entity, Part::QueuesAt);
    }
    while (size() > 0) {
        destroy_alone(from(2));
    }
    for (const Part part : parts) {
        remove(Entity::singleton, part);
    }
    state_.queue.clear();
    state_.unheard = announced = 0;
}

std::vector<Entity> Twin::copy(const std::vector<Entity>& originals, Parts left_out, bool as_level) {
    std::vector<Entity> made;
    std::map<Entity, Entity> copies;
    for (const Entity original : originals) {
        copies[original] = made.emplace_back(create());
    }
    const auto is_lost = [&](Entity entity) {
        return as_level && entity != Entity::singleton && !copies.contains(entity);
    };
    const Row singletons = row_of(Entity::singleton);
    for (const Entity original : originals) {
        Row row = row_of(original);
        std::erase_if(row.stops, is_lost);
        for (const Part part : {Part::ChildOf, Part::Follows, Part::Aim}) {
            if (row.has(part) && is_lost(entity_of(row.at(part)))) {
                is_link(part) ? row.erase(part) : row.set(part, 0);
            }
        }
        row = renamed(row, copies);
        for (const Part part : parts) {
            if (part == Part::QueuesAt) {
                row.stops.empty() ? void() : join_queues(copies[original], row.stops);
            } else if (row.has(part) && bit(part) != left_out) {
                write(Write::Add, copies[original], part, row.at(part));
            }
        }
    }
    // The copies that wait for a copy, or in a level for the singleton entity, keep the order of their originals.
    const auto reorder = [&](Entity stop, const std::vector<Entity>& model) {
        std::vector<Entity>& queue = row_of(stop).queue;
        auto place = queue.rbegin();
        std::for_each(model.rbegin(), model.rend(),
                      [&](Entity waiting) { copies.contains(waiting) ? void(*place++ = copies[waiting]) : void(); });
    };
    for (const Entity original : originals) {
        reorder(copies[original], row_of(original).queue);
    }
    as_level ? reorder(Entity::singleton, singletons.queue) : void();
    return made;
}

Entity Twin::clone(Entity entity) {
    require(entity != Entity::singleton && state_.rows.contains(entity));
    std::vector<Entity> family{entity};
    for (std::size_t next = 0; next < family.size(); ++next) { // NOLINT(modernize-loop-convert): the list grows
        std::ranges::copy_if(sources(family[next], Part::ChildOf), std::back_inserter(family),
                             [&](Entity child) { return child != entity && child != Entity::singleton; });
    }
    return copy(family, bit(Part::Prefab)).front();
}

void Twin::join_queues(Entity source, const std::vector<Entity>& stops) {
    Row& row = row_of(source);
    const bool had = row.has(Part::QueuesAt);
    for (const Entity stop : stops) {
        if (!std::ranges::binary_search(row.stops, stop)) {
            row_of(stop).queue.push_back(source);
            row.stops.insert(std::ranges::lower_bound(row.stops, stop), stop);
        }
    }
    row.set(Part::QueuesAt, static_cast<std::uint32_t>(row.stops.size()));
    note({source, had ? ChangeKind::ComponentModified : ChangeKind::ComponentAdded, bit(Part::QueuesAt)});
}

void Twin::leave_queue(Entity source, Entity stop) {
    Row& row = row_of(source);
    if (row.stops.size() == 1) {
        remove(source, Part::QueuesAt);
        return;
    }
    std::erase(row_of(stop).queue, source);
    std::erase(row.stops, stop);
    join_queues(source, {});
}

void Twin::write_queue(Write how, Entity source, std::uint32_t value) {
    const std::vector<Entity>& stops = row_of(source).stops;
    if (how == Write::Add || how == Write::Set) {
        require(how == Write::Set || !std::ranges::binary_search(stops, entity_of(value)));
        join_queues(source, {entity_of(value)});
        return;
    }
    require(!stops.empty());
    const Entity stop = stops[value / 256 % stops.size()];
    if (how == Write::Unlink) {
        leave_queue(source, stop);
        return;
    }
    std::vector<Entity>& queue = row_of(stop).queue;
    std::ranges::for_each(queue, [&](Entity waiting) { mark(waiting, Part::QueuesAt); });
    const std::size_t place = value % (queue.size() + 1);
    if (const Entity next = place < queue.size() ? queue[place] : Entity::null; next != source) {
        std::erase(queue, source);
        queue.insert(std::ranges::find(queue, next), source);
    }
}

void Twin::write(Write how, Entity entity, Part part, std::uint32_t value, bool /*typed*/) {
    if (part == Part::QueuesAt) {
        write_queue(how, entity, value);
        return;
    }
    Row& row = row_of(entity);
    const bool had = row.has(part);
    require(how == Write::Set || had != (how == Write::Add));
    if (is_link(part)) {
        require(state_.rows.contains(entity_of(value)));
        state_.links.erase({entity_of(row.at(part)), part, entity});
        state_.links.emplace(entity_of(value), part, entity);
    }
    row.set(part, value);
    if (how != Write::Unmarked) {
        note({entity, had ? ChangeKind::ComponentModified : ChangeKind::ComponentAdded, bit(part)});
    }
}

bool Twin::remove(Entity entity, Part part) {
    Row& row = row_of(entity);
    if (!row.has(part)) {
        return false;
    }
    if (is_link(part)) {
        state_.links.erase({entity_of(row.at(part)), part, entity});
    }
    for (const Entity stop : part == Part::QueuesAt ? std::exchange(row.stops, {}) : std::vector<Entity>{}) {
        std::erase(row_of(stop).queue, entity);
    }
    note({entity, ChangeKind::ComponentRemoved, bit(part), row.at(part)});
    row.erase(part);
    return true;
}

void Twin::mark(Entity entity, Part part) {
    require(row_of(entity).has(part));
    note({entity, ChangeKind::ComponentModified, bit(part)});
}

void Twin::mark(const Terms& terms, Part part) {
    ask(terms);
    for (const Entity entity :
         matching({terms.with | bit(part), terms.without, terms.any, terms.prefabs, terms.changed, terms.added})) {
        mark(entity, part);
    }
}

void Twin::loop(const Terms& terms, Part part, bool /*selects*/, const Body& body) {
    ask(terms);
    ++loops_;
    const oecs::detail::AtExit end{[this] { --loops_; }};
    for (const Entity entity : matching(terms, bit(part))) {
        const auto found = state_.rows.find(entity);
        if (found == state_.rows.end() || !found->second.has(part) || !terms.match(entity, found->second) ||
            !is_unseen(terms, entity)) {
            continue;
        }
        std::uint32_t held = found->second.at(part);
        body(entity, {[&] { return held; }, [&](std::uint32_t value) { row_of(entity).set(part, held = value); },
                      terms.optional && has(entity, Part::Health) ? std::optional{found->second.at(Part::Health)}
                                                                  : std::nullopt});
    }
}

void Twin::each_source(Entity target, Part kind, const std::function<void(Entity)>& body) {
    row_of(target);
    for (const Entity source : sources(target, kind)) {
        const bool queues =
            kind == Part::QueuesAt && has(source, kind) && std::ranges::binary_search(row_of(source).stops, target);
        queues || state_.links.contains({target, kind, source}) ? body(source) : void();
    }
}

void Twin::replace_rows(Rows rows) {
    for (const auto& [entity, row] : state_.rows) {
        rows.contains(entity) ? void() : release(entity);
    }
    // These are the least that the systems must be told.
    for (auto& [asked, unseen] : state_.unseen) {
        const Part part = asked.part;
        std::erase_if(unseen, [&](Entity entity) { return !rows.contains(entity) || !rows.at(entity).has(part); });
        for (const auto& [entity, row] : rows) {
            if (entity != Entity::singleton && row.has(part) &&
                (!has(entity, part) || (!asked.only_added && row_of(entity).at(part) != row.at(part)))) {
                unseen.insert(entity);
            }
        }
    }
    State next = std::move(state_);
    next.rows = std::move(rows);
    next.links.clear();
    for (const auto& [entity, row] : next.rows) {
        for (const Part kind : link_parts) {
            row.has(kind) ? void(next.links.emplace(entity_of(row.at(kind)), kind, entity)) : void();
        }
    }
    restore(std::move(next));
}

void Twin::adopt(const Picture& picture) {
    for (std::size_t system = 0; system < system_count; ++system) {
        state_.enabled[system] != picture.enabled[system] ? enable(system, picture.enabled[system]) : void();
    }
    state_.queue = picture.queue;
    replace_rows(picture.rows);
}

} // namespace simulation
