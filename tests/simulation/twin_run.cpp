// The twin's posts, drains and ticks.

#include "game.hpp"
#include "twin.hpp"

namespace simulation {

void Twin::subscribe(const Listener& listener) {
    members_.emplace(listener.number, Member{listener, notes_.size()});
}

void Twin::restore(State state) {
    state_ = std::move(state);
    notes_.clear();
    for (auto& [number, member] : members_) {
        member.start = 0;
        member.matches.reset();
        member.listener.interest.query ? void(net_effect_for(member)) : void();
    }
}

Twin::State Twin::reloaded(State state) {
    for (const std::size_t system : std::exchange(state.faulted, {})) {
        state.enabled.at(system) = true;
    }
    return state;
}

std::vector<Note> Twin::batch_for(const Member& member) const {
    const std::optional<Part>& component = member.listener.interest.component;
    const Entity entity = member.listener.interest.entity;
    std::vector<Note> batch;
    std::set<Note> modified;
    for (Note note : std::span{notes_}.subspan(member.start)) {
        note.last = component ? note.last : 0;
        if ((!component || note.part == bit(*component)) && (!entity || note.entity == entity) &&
            (note.kind != ChangeKind::ComponentModified || modified.insert(note).second)) {
            batch.push_back(note);
        }
    }
    return batch;
}

std::vector<Note> Twin::net_effect_for(Member& member) const {
    const Terms& terms = *member.listener.interest.query;
    std::map<Entity, Parts> touched;
    if (!member.matches) {
        member.matches.emplace();
        std::ranges::for_each(matching(terms), [&](Entity entity) { touched[entity]; });
    }
    std::ranges::for_each(notes_, [&](const Note& note) { touched[note.entity] |= note.part; });
    std::vector<Note> net;
    for (const auto& [entity, changed] : touched) {
        const auto before = member.matches->extract(entity);
        const auto now = state_.rows.find(entity);
        const bool matches = now != state_.rows.end() && terms.match(entity, now->second);
        matches ? void(member.matches->emplace(entity, now->second.present)) : void();
        if (matches == before.empty()) {
            net.push_back({entity, matches ? ChangeKind::EntityAdded : ChangeKind::EntityRemoved});
        } else if (matches) {
            const Parts had = before.mapped();
            const Parts kept = now->second.present;
            for (const Part part : parts) {
                const Parts one = bit(part) & changed & (terms.with | terms.any);
                const ChangeKind kind = (one & had) == 0    ? ChangeKind::ComponentAdded
                                        : (one & kept) == 0 ? ChangeKind::ComponentRemoved
                                                            : ChangeKind::ComponentModified;
                (one & (had | kept)) != 0 ? net.push_back({entity, kind, one}) : void();
            }
        }
    }
    std::sort(net.begin(), net.end());
    return net;
}

void Twin::deliver(const Listener& listener, const std::vector<Note>& batch) {
    const std::size_t at_once = listener.batches ? batch.size() : 1;
    for (std::size_t next = 0; next < batch.size() && members_.contains(listener.number); next += at_once) {
        try {
            hear(*this, listener, std::span{batch}.subspan(next, at_once));
        } catch (const oecs::Error&) {
            ++subscriber_errors;
        }
    }
}

void Twin::post() {
    require(!posting_ && loops_ == 0);
    std::vector<std::pair<Listener, std::vector<Note>>> batches;
    for (auto& [number, member] : members_) {
        batches.emplace_back(member.listener,
                             member.listener.interest.query ? net_effect_for(member) : batch_for(member));
        member.start = 0;
    }
    notes_.clear();
    posting_ = true;
    const std::size_t acting = std::exchange(acting_, system_count);
    for (const auto& [listener, batch] : batches) {
        deliver(listener, batch);
    }
    acting_ = acting;
    posting_ = false;
}

void Twin::drain() {
    require(!draining_);
    draining_ = true;
    const std::size_t acting = std::exchange(acting_, system_count);
    while (!state_.queue.empty()) {
        const std::uint32_t seed = state_.queue.front();
        state_.queue.pop_front();
        try {
            run_command(*this, seed);
        } catch (const oecs::Error&) {
            ++command_errors;
        }
    }
    acting_ = acting;
    draining_ = false;
}

void Twin::enable(std::size_t system, bool on) {
    state_.enabled.at(system) = on;
    state_.faulted.erase(system);
    state_.unheard = state_.enabled[listen_system] ? state_.unheard : 0;
}

void Twin::run_fuses() {
    const std::vector<Entity> lit = matching({.with = bit(Part::Fuse)});
    for (const Entity entity : lit) {
        const Row& row = row_of(entity);
        const std::uint32_t health =
            scenario.reads_previous_tick ? state_.previous_health[entity] : row.at(Part::Health);
        const std::uint32_t number = (row.at(Part::Fuse) + health + 1) % number_limit;
        write(Write::Patch, entity, Part::Fuse, number);
        number % fuse_period == fuse_enqueues ? enqueue(number) : void();
        number % fuse_period == fuse_emits ? announce(number) : void();
    }
    std::vector<std::pair<Entity, std::uint32_t>> deferred;
    std::ranges::for_each(lit, [&](Entity entity) { deferred.emplace_back(entity, row_of(entity).at(Part::Fuse)); });
    for (const auto& [entity, number] : deferred) {
        number % fuse_period == fuse_destroys ? destroy(entity) : void();
        number % fuse_period == fuse_spawns ? write(Write::Add, create(), Part::ChildOf, entity.bits()) : void();
    }
}

void Twin::run_system(std::size_t system) {
    if (system == regrow_system) {
        const Terms growing{bit(Part::Regrow) | bit(Part::Health), bit(Part::Frozen)};
        for (const Entity entity : matching(growing)) {
            const Row& row = row_of(entity);
            const std::uint32_t gain = row.at(Part::Regrow) + (row.has(Part::Aim) ? 1 : 0);
            write(Write::Patch, entity, Part::Health, (row.at(Part::Health) + gain) % number_limit);
        }
        mark(growing, Part::Aim);
    } else if (system == watch_system) {
        run_watch_system(*this);
    } else if (system == age_system) {
        for (const Entity entity : matching({.with = bit(Part::Bulky)})) {
            write(Write::Unmarked, entity, Part::Bulky, (row_of(entity).at(Part::Bulky) + 1) % number_limit);
        }
    } else if (system == fuse_system) {
        run_fuses();
    } else if (system == meddle_system) {
        run_meddle_system(*this, state_.tick + 1, state_.timed);
    } else {
        state_.heard += std::exchange(state_.unheard, 0);
    }
}

void Twin::end_run(bool finished) {
    for (auto& [asked, unseen] : state_.unseen) {
        finished&& asked.system == running_ ? unseen.clear() : void();
        unseen.merge(meanwhile_[asked]);
    }
    meanwhile_.clear();
    running_ = acting_ = system_count;
}

std::size_t Twin::next_enabled(std::size_t system) const {
    while (system < system_count && !state_.enabled[system]) {
        ++system;
    }
    return system;
}

void Twin::advance(bool one_system, bool timed) {
    std::size_t& next = state_.next_system;
    if (next == system_count) {
        state_.timed = timed;
        state_.previous_health.clear();
        for (const Entity entity : matching({.with = bit(Part::Health), .prefabs = true})) {
            state_.previous_health[entity] = row_of(entity).at(Part::Health);
        }
        drain();
        next = 0;
    }
    for (next = next_enabled(next); next < system_count;) {
        try {
            running_ = acting_ = next;
            run_system(next);
            end_run(true);
        } catch (const oecs::Error&) {
            end_run(false);
            if (!scenario.in_session) {
                next = system_count;
                throw;
            }
            const bool was_on = state_.enabled[next];
            enable(next, false);
            was_on ? void(state_.faulted.insert(next)) : void();
        }
        drain();
        post();
        next = next_enabled(next + 1);
        if (next < system_count && one_system) {
            return;
        }
        next < system_count&& on_pause ? on_pause() : void();
    }
    drain();
    post();
    ++state_.tick;
}

} // namespace simulation
