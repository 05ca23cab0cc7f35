#pragma once

#include <oecs/foreign/debugger.hpp>
#include <oecs/foreign/detail/column.hpp>
#include <oecs/probe/debug_info.hpp>
#include <oecs/schema/field_path.hpp>

#include <map>

namespace oecs::foreign {

/// One pool or singleton of the game, as the mirror follows it.
struct Followed {
    /// As it was last listed. Its object is null while the game does not have it.
    Source source;
    /// The name under which the game has it watched, if it does.
    std::string watched_as{};
    /// It has no type until its first value has been seen, and never gets one if it is left out.
    TypeId type{};
    /// It is null for a type that cannot be read.
    const Shape* shape = nullptr;
    PoolFacts facts{};
    std::unique_ptr<Column> column{};
    bool is_left_out = false;
    /// Whether the game had it when its sources were listed before.
    bool was_listed = false;
    /// Whether another mirror has taken an ask for it out of the table that they share.
    bool was_asked = false;

    /// Whether the game has asked for it, or its size has changed, since it was last compared.
    bool is_suspect = true;
    /// Whether it has to be compared at every turn, because it can change without being asked for.
    bool escapes = false;
    /// Whether it was compared as the running system began.
    bool is_fresh = false;
};

/// A world that is kept like the game's, by comparing the game's memory with what it held before.
class Mirror : Gate {
public:
    Mirror(World& world, Ecs& ecs, const Options& options);
    Mirror(const Mirror&) = delete;
    Mirror& operator=(const Mirror&) = delete;
    virtual ~Mirror();

    [[nodiscard]] World& world() const { return world_; }
    [[nodiscard]] Ecs& ecs() const { return ecs_; }
    [[nodiscard]] detail::DebugInfo& debug_info() { return debug_info_; }

    void watch(const std::string& name, const Source& value);

    using Choice = std::function<bool(Followed& followed)>;
    /// Brings those sources up to date that `wanted` chooses. `first_write` is called before the mirror changes, if it
    /// does, and `changed` with each source that differed. `all_entities` compares the entities even if their number is
    /// the same and no pool has gained or lost any.
    void update(const Choice& wanted, bool all_entities, const std::function<void()>& first_write = {},
                const std::function<void(Followed& followed)>& changed = {});
    void update_all();
    /// Makes the next update write everything anew, because the mirror was changed in another way.
    void forget();
    /// Whether a source is to be compared at every turn: it is small, or nothing tells when it is used.
    [[nodiscard]] bool is_always_compared(const Followed& followed) const;

    [[nodiscard]] const std::vector<std::unique_ptr<Followed>>& followed() const { return followed_; }
    /// Returns the source that holds this component of an entity, or null.
    [[nodiscard]] Followed* source_of(Entity entity, TypeId type) const;
    /// Returns the game's value of a component, or null if the entity has none or it has no bytes.
    [[nodiscard]] std::byte* value_of(const Followed& followed, Entity entity) const;
    /// Returns the game's bytes for a field, as a WriteCatcher wants them.
    [[nodiscard]] std::span<const std::byte> locate(Entity entity, TypeId type, const FieldPath& path) const;

private:
    void before_write() override;
    void before_structure() override;

    void list_sources();
    void take_asks();
    void introduce(Followed& followed);
    void give_up(Followed& followed, const std::string& name, const std::string& why);
    [[nodiscard]] std::string unused_name(const std::string& name) const;
    void compare(Followed& followed);
    void compare_entities();
    void bring_to_life(Handle handle);

    World& world_;
    Ecs& ecs_;
    const Ecs::Traits traits_;
    const std::vector<std::string> left_out_;
    const bool can_resume_;
    detail::DebugInfo debug_info_;
    TypeId marker_;

    std::vector<std::unique_ptr<Followed>> followed_;
    std::map<std::tuple<std::uint32_t, std::uint32_t, bool>, Followed*> by_key_;
    std::deque<ComponentShape> shapes_;
    std::vector<Handle> entities_;
    std::size_t entity_count_ = 0;
    bool knows_entities_ = false;

    // These last for one update.
    std::vector<Source> sources_;
    std::vector<Run> runs_;
    const std::function<void()>* first_write_ = nullptr;
    bool has_written_ = false;
    bool has_compared_entities_ = false;
};

} // namespace oecs::foreign
