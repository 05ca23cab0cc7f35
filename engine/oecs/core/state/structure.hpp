#pragma once

// The unchecked steps of structural change, with their notices.

#include <oecs/core/state/state.hpp>

namespace oecs::detail {

/// Keeps the values of removed rows until it ends, so that no destructor runs while the world is half changed.
class Hold {
public:
    explicit Hold(State& state) : state_(state) { ++state.holds; }
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold() { state_.release_hold(); }

private:
    State& state_;
};

inline void restamp(State& state) {
    state.stamp = Stamp{static_cast<std::uint64_t>(state.stamp) + 1};
}

inline void touch_structure(State& state, const Pool& pool, Entity entity) {
    restamp(state);
    if (state.listener != nullptr) [[unlikely]] {
        state.touch_marked(pool, entity.id() / 64, IdSet::bit(entity.id()));
    }
}

OECS_DETAIL_INLINE void note_entity(State& state, Entity entity, ChangeKind kind) {
    restamp(state);
    if (state.listener != nullptr) [[unlikely]] {
        state.touched.entities.insert(entity.id());
        state.touched.has_entities = true;
    }
    if (state.changes.wants_entities()) {
        state.changes.add({.entity = entity, .kind = kind, .writer = state.writer});
    }
}

/// Removes the row of an entity that has one, but leaves the reverse index to the caller, who has a Hold.
void remove_value(State& state, Pool& pool, Entity entity);
/// Removes a row as `remove_value` does, and takes a relationship out of the reverse index too.
void remove_row(State& state, Pool& pool, Entity entity);

/// Whether `remove_at_once` will do for trivial rows: nobody records, and no loop can be left with a reference.
inline bool can_remove_at_once(const State& state) {
    return state.listener == nullptr && state.loops.empty();
}

/// Tells subscribers, and the systems that ask what has changed, of a row that is about to go.
OECS_DETAIL_INLINE void note_removal(State& state, const Pool& pool, Entity entity) {
    if (state.changes.wants(pool.id())) {
        state.changes.add_removal(entity, pool, state.writer);
    }
    if (state.progress.unseen.tracks(pool.id())) [[unlikely]] {
        state.progress.unseen.note_removed(pool.id(), entity.id());
    }
}

OECS_DETAIL_INLINE void remove_at_once(State& state, Pool& pool, Entity entity) {
    note_removal(state, pool, entity);
    restamp(state);
    pool.erase(entity.id());
}

/// False if the entity is alive, has never been, or its id has been used again since it was destroyed.
[[nodiscard]] bool can_revive(const State& state, Entity entity);

/// Brings a destroyed entity back under its handle, with no components. Returns false, and does nothing, unless
/// `can_revive`.
bool revive(State& state, Entity entity);

/// Lets go of every managed object, without notices, while the world is still whole: their destructors may use it.
void release_objects(State& state);

} // namespace oecs::detail
