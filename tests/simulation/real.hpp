#pragma once

// The real engine as a Stage.

#include "stage.hpp"

#include <set>

namespace oecs {
class Session;
}

namespace simulation {

/// Reads and writes the one number or entity that a part's value stands for.
[[nodiscard]] std::uint32_t decode(Part part, oecs::ValueView value);
void encode(Part part, oecs::ValueRef value, std::uint32_t number);
/// The command that calls `run_command`.
[[nodiscard]] oecs::Value command_of(std::uint32_t seed);

class Real final : public Stage {
public:
    /// Gives the group the game's systems. With a session, ticks go through that.
    Real(const Scenario& played, oecs::SystemGroup& group, oecs::Session* driven = nullptr);
    ~Real() override;

    [[nodiscard]] oecs::TypeId id(Part part) const { return ids_[static_cast<int>(part)]; }
    [[nodiscard]] oecs::Query query(const Terms& terms) const;
    [[nodiscard]] oecs::Observable<oecs::Change> observe(const Interest& interest) const;
    /// None for an empty id.
    [[nodiscard]] std::optional<Part> part_of(oecs::TypeId type) const;
    [[nodiscard]] Row row_of(Entity entity) const;
    [[nodiscard]] Picture picture() const;
    [[nodiscard]] std::set<Entity> unseen(const Asked& asked) const;
    /// How many fields imports have given Stock.
    [[nodiscard]] std::size_t stock_fields() const { return world.schema().type(id(Part::Stock)).fields().size(); }

    [[nodiscard]] std::size_t size() const override { return world.size(); }
    [[nodiscard]] std::uint32_t last_id() const override;
    [[nodiscard]] Entity from(std::uint32_t id) const override;
    [[nodiscard]] bool has(Entity entity, Part part) const override { return world.has(entity, id(part)); }

    Entity create() override { return world.create(); }
    void destroy(Entity entity) override { world.destroy(entity); }
    Entity clone(Entity entity) override { return world.clone(entity).front(); }
    void clear() override { world.clear(); }
    void write(Write how, Entity entity, Part part, std::uint32_t value, bool typed) override;
    bool remove(Entity entity, Part part) override { return world.remove(entity, id(part)); }
    void mark(const Terms& terms, Part part) override { world.mark_modified(query(terms), id(part)); }
    void mark(Entity entity, Part part) override { world.mark_modified(entity, id(part)); }
    void loop(const Terms& terms, Part part, bool selects, const Body& body) override;
    void each_source(Entity target, Part kind, const std::function<void(Entity)>& body) override;

    void subscribe(const Listener& listener) override;
    void unsubscribe(std::uint32_t number) override { subscriptions_.erase(number); }
    void post() override { world.post_changes(); }
    void enqueue(std::uint32_t seed) override { world.commands().enqueue(command_of(seed)); }
    void drain() override { world.execute_commands(); }
    void announce(std::uint32_t level) override;
    void enable(std::size_t system, bool on) override { systems.set_enabled(system_names[system], on); }
    void advance(bool one_system, bool timed) override;

    oecs::World& world;
    oecs::SystemGroup& systems;
    oecs::Session* const session;

private:
    void write_queue(Write how, Entity source, std::uint32_t value, bool typed);
    void deliver(const Listener& listener, std::vector<Note> notes, bool restored);

    oecs::TypeId ids_[std::size(parts)];
    oecs::Query everything_;
    std::map<std::uint32_t, oecs::Subscription> subscriptions_;
};

/// A world of the game with no session.
struct BareWorld {
    explicit BareWorld(const Scenario& scenario) : real(scenario, systems) {}

    oecs::World world;
    oecs::SystemGroup systems{world};
    Real real;
};

} // namespace simulation
