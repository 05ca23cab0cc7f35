#pragma once

#include <oecs/core/changes/change_store.hpp>
#include <oecs/core/changes/delivery.hpp>
#include <oecs/core/changes/entity_observers.hpp>

namespace oecs::detail {

/// Gathers the changes that someone subscribes to, and delivers them.
class ChangeHub {
public:
    /// What to observe: one component, one query, one entity or, with none of those, everything.
    struct Subject {
        TypeId component{};
        std::optional<Query> query{};
        Entity entity{};
    };

    explicit ChangeHub(State& state);

    Observable<Change> observe(Subject subject, std::string description);
    void leave(ChangeSubscriber& leaving) noexcept;

    [[nodiscard]] bool has_subscribers() const { return subscribers_ > 0; }
    [[nodiscard]] bool wants_entities() const { return entity_watchers_ > 0; }
    [[nodiscard]] bool wants(TypeId type) const {
        return has_subscribers() && (everything_watchers_ > 0 || watch(type).watchers > 0);
    }
    [[nodiscard]] bool wants_last_value(TypeId type) const { return watch(type).value_watchers > 0; }
    /// Whether a change to the type could call a subscriber that may write, or one of the game's own.
    [[nodiscard]] bool wakes_writer(TypeId type) const;
    [[nodiscard]] bool wakes_game(TypeId type) const;
    /// Whether the next post could call a subscriber that may write.
    [[nodiscard]] bool post_may_write() const;

    /// While a recorded world is about to call a subscriber, this gives, once, who made the last change in its batch.
    [[nodiscard]] std::optional<Writer> take_prompter() { return std::exchange(prompter_, std::nullopt); }

    [[nodiscard]] const ChangeBatch& pending() const { return pending_->batch(); }
    [[nodiscard]] bool has_news() const { return !pending().empty() || has_new_query_; }

    /// Whether `add`, or `add_removal` for this pool, would need no memory.
    [[nodiscard]] bool has_room() const { return pending_->has_room(); }
    [[nodiscard]] bool has_room_for_removal(const Pool& pool) const {
        return wants_last_value(pool.id()) ? pending_->has_room(pool.id(), pool.type()) : has_room();
    }

    // The callers have asked `wants` first.
    OECS_DETAIL_INLINE void add(const Change& change) { pending_->add(change); }
    OECS_DETAIL_INLINE void add_removal(Entity entity, const Pool& pool, Writer writer) {
        const Change change{entity, ChangeKind::ComponentRemoved, false, pool.id(), writer, nullptr};
        wants_last_value(pool.id()) ? pending_->add(change, pool.type(), pool.row(entity.id())) : add(change);
    }
    OECS_DETAIL_INLINE void add_mark(Entity entity, TypeId type, Writer writer) {
        const bool listed = type.index() < watches_.size() && watches_[type.index()].listed;
        if ((listed ? watches_[type.index()].marked : open_marks(type)).insert(entity.id())) {
            add({.entity = entity, .kind = ChangeKind::ComponentModified, .type = type, .writer = writer});
        }
    }
    void add_marks(TypeId type, std::uint32_t word, std::uint64_t bits);
    /// Lets the next entity with this id be marked in the same batch.
    void forget_marks(std::uint32_t id) {
        for (const TypeId type : marked_types_) {
            watches_[type.index()].marked.erase(id);
        }
    }

    /// The pending changes that a subscriber of the game's own will hear. Unless `all` is set, it leaves out those
    /// that an earlier call has returned.
    [[nodiscard]] std::vector<ChangeRun> take_unrecorded(bool all);
    /// Calls `write`, and returns the changes that it made instead of leaving them pending.
    std::unique_ptr<ChangeStore> withhold(const std::function<void()>& write);
    /// Makes a change pending, if anyone wants it. Its last value is copied.
    void announce(const Change& change);

    void post();
    /// Posts while the world is read-only, and returns what it delivered. That holds removed objects, whose destructors
    /// may write to the world.
    std::unique_ptr<ChangeStore> post_read_only(const char* reason, bool restored = false);
    /// Delivers a batch of restored changes, with the world read-only. What is pending is dropped.
    void post_restored(std::unique_ptr<ChangeStore> restored);
    /// Delivers a batch of restored changes that leads to `after`, which `install` makes the world's tables. Nothing
    /// after that call can throw, and what throws before its end leaves the subscribers as they were.
    void post_restored(std::unique_ptr<ChangeStore> restored, const WorldTables& after,
                       const std::function<void()>& install);

    /// Until `resume_game`, only tools are told anything. What is pending is kept for the others.
    void suspend_game(const char* reason);
    void resume_game();

private:
    using Member = ChangeSubscriber;
    struct Watch {
        std::uint32_t watchers = 0;
        std::uint32_t value_watchers = 0;
        bool listed = false;
        IdSet marked;
    };

    [[nodiscard]] const Watch& watch(TypeId type) const {
        return type.index() < watches_.size() ? watches_[type.index()] : unwatched_;
    }
    IdSet& open_marks(TypeId type);
    void join(const std::shared_ptr<Member>& member);
    void count(const Member& member, int step) noexcept;
    void clear_marks();
    void deliver_pending(bool restored);
    static void prepare(Member& member, ChangeStore& store, const WorldTables& tables, bool restored);
    void prepare_all(ChangeStore& store, const WorldTables& tables, bool restored);
    void undo_if_thrown(const std::function<void()>& preparing);
    template <class Wanted> [[nodiscard]] bool wakes(TypeId type, Wanted wanted) const;

    State& state_;
    /// The subscribers that observe more than one entity, in the order in which they came.
    std::vector<std::shared_ptr<Member>> members_;
    EntityObservers entity_observers_;
    std::size_t subscribers_ = 0;
    std::vector<std::shared_ptr<Member>> recipients_;
    std::vector<Watch> watches_;
    const Watch unwatched_;
    std::vector<TypeId> marked_types_;
    std::uint32_t everything_watchers_ = 0;
    std::uint32_t entity_watchers_ = 0;
    std::unique_ptr<ChangeStore> pending_;
    std::unique_ptr<ChangeStore> delivering_;
    /// Whether the pending batch may have marked something twice, for a subscriber that came in between.
    bool repeats_ = false;
    bool has_new_query_ = false;
    /// What was pending when the game was suspended; null if it is not.
    std::unique_ptr<ChangeStore> held_;
    bool suspending_ = false;
    std::optional<Writer> prompter_;
};

} // namespace oecs::detail
