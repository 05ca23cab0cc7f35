#pragma once

// An engine made of std::map, written straight from the rules, to check the real one against.

#include "stage.hpp"

#include <set>

namespace simulation {

class Twin final : public Stage {
public:
    /// All that a snapshot holds.
    struct State : Picture {
        std::map<std::uint32_t, std::uint32_t> versions;
        std::set<std::uint32_t> free_ids;
        /// Target, kind and source.
        std::set<std::tuple<Entity, Part, Entity>> links;
        /// The sum of the events that Listen has yet to see.
        std::uint64_t unheard = 0;
        /// The systems that are disabled because they failed, and that a snapshot holds as enabled.
        std::set<std::size_t> faulted;
        /// Of the tick that is under way.
        bool timed = false;
        std::map<Entity, std::uint32_t> previous_health;
        /// The entities that each term would let through, if its system ran now.
        std::map<Asked, std::set<Entity>> unseen;
    };

    using Stage::Stage;

    [[nodiscard]] const State& state() const { return state_; }
    /// As a load, after which subscribers have heard all.
    void restore(State state);
    /// Returns the state that a save and a load would make of this one.
    [[nodiscard]] static State reloaded(State state);
    /// Takes the place of the rows. New entities must have been created first; those that are left out are destroyed.
    void replace_rows(Rows rows);
    /// Takes the rest of a picture too.
    void adopt(const Picture& picture);
    /// Takes the real world's word for what a system has yet to see.
    void adopt(const Asked& asked, std::set<Entity> unseen) { state_.unseen.at(asked) = std::move(unseen); }
    [[nodiscard]] std::vector<Entity> sources(Entity target, Part kind) const;
    /// How many changes have been made since the last post, repeats included.
    [[nodiscard]] std::size_t changes() const { return notes_.size(); }

    [[nodiscard]] std::size_t size() const override { return state_.rows.size() - 1; }
    [[nodiscard]] std::uint32_t last_id() const override { return state_.rows.rbegin()->first.id(); }
    [[nodiscard]] Entity from(std::uint32_t id) const override;
    [[nodiscard]] bool has(Entity entity, Part part) const override;

    Entity create() override;
    /// Gives a destroyed entity its handle back. Returns false if its id has been used since.
    bool revive(Entity entity);
    void destroy(Entity entity) override;
    Entity clone(Entity entity) override;
    /// Returns the copies, with the references among the originals turned to them.
    /// As a level, the copies lose what they hold of other entities, but for the singleton entity.
    std::vector<Entity> copy(const std::vector<Entity>& originals, Parts left_out, bool as_level = false);
    void clear() override;
    void write(Write how, Entity entity, Part part, std::uint32_t value, bool typed = false) override;
    bool remove(Entity entity, Part part) override;
    void mark(const Terms& terms, Part part) override;
    void mark(Entity entity, Part part) override;
    void loop(const Terms& terms, Part part, bool selects, const Body& body) override;
    void each_source(Entity target, Part kind, const std::function<void(Entity)>& body) override;

    void subscribe(const Listener& listener) override;
    void unsubscribe(std::uint32_t number) override { members_.erase(number); }
    void post() override;
    void enqueue(std::uint32_t seed) override { state_.queue.push_back(seed); }
    void drain() override;
    void announce(std::uint32_t level) override {
        state_.unheard += state_.enabled[listen_system] ? level : 0;
        announced += level;
    }
    void enable(std::size_t system, bool on) override;
    void advance(bool one_system, bool timed) override;

    /// Called wherever a tick that is run whole could have paused.
    std::function<void()> on_pause;
    /// The sum of the events that were emitted since this was reset or the world cleared.
    std::uint64_t announced = 0;
    /// How many exceptions commands and subscribers have thrown.
    std::uint64_t command_errors = 0, subscriber_errors = 0;

private:
    struct Member {
        Listener listener;
        /// The first of the notes that came after it subscribed.
        std::size_t start = 0;
        /// For a query: its matches as of the last post, and their parts. Nothing before the first.
        std::optional<std::map<Entity, Parts>> matches{};
    };

    static void require(bool holds);
    Row& row_of(Entity entity);
    [[nodiscard]] std::vector<Entity> matching(const Terms& terms, Parts also = 0) const;
    /// Refuses the terms `changed` and `added` outside a system, and starts to keep track of those that are new.
    void ask(const Terms& terms);
    [[nodiscard]] bool is_unseen(const Terms& terms, Entity entity) const;
    /// Tells the subscribers and the systems of a change to a component.
    void note(const Note& change);
    void write_queue(Write how, Entity source, std::uint32_t value);
    void join_queues(Entity source, const std::vector<Entity>& stops);
    void leave_queue(Entity source, Entity stop);
    void destroy_alone(Entity entity);
    void release(Entity entity);

    [[nodiscard]] std::vector<Note> batch_for(const Member& member) const;
    std::vector<Note> net_effect_for(Member& member) const;
    void deliver(const Listener& listener, const std::vector<Note>& batch);
    [[nodiscard]] std::size_t next_enabled(std::size_t system) const;
    void run_system(std::size_t system);
    void run_fuses();
    void end_run(bool finished);

    State state_;
    std::vector<Note> notes_;
    std::map<std::uint32_t, Member> members_;
    /// The system whose turn it is, and the same unless it has set off a command or subscriber. Otherwise
    /// `system_count`.
    std::size_t running_ = system_count, acting_ = system_count;
    /// What the running system will be told of in its next run.
    std::map<Asked, std::set<Entity>> meanwhile_;
    int loops_ = 0;
    bool posting_ = false;
    bool draining_ = false;
};

} // namespace simulation
