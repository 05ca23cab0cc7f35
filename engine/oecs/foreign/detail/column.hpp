#pragma once

#include <oecs/core/state/state.hpp>
#include <oecs/foreign/detail/shape.hpp>
#include <oecs/foreign/ecs.hpp>

#include <span>

namespace oecs::foreign {

/// Is told before a comparison changes the mirror.
class Gate {
public:
    virtual void before_write() = 0;
    /// A pool has other entities than it had, which the mirror has to know first.
    virtual void before_structure() = 0;

protected:
    ~Gate() = default;
};

/// Keeps one pool of the mirror like a pool or a singleton of the game. It remembers what the game held at each place,
/// and writes only the rows that differ from that.
class Column {
public:
    /// Without a shape, only which entities have the component is followed, and their values are the type's default.
    Column(World& world, TypeId type, const Shape* shape, bool is_singleton)
        : world_(world), type_(type), shape_(shape), is_singleton_(is_singleton) {}

    /// Compares the game's places with those remembered. Throws Error if a value cannot be read.
    void compare(std::span<const Run> runs, Gate& gate);
    /// Makes the next comparison write every row, because the mirror was changed in another way.
    void forget();

    /// Estimates what a comparison costs, as a number of bytes to compare.
    [[nodiscard]] std::size_t cost() const { return cost_; }

private:
    /// What one run held.
    struct Shadow {
        std::vector<Handle> entities;
        std::vector<std::byte> values;
        /// For a layout that is not flat, these take the place of `values`.
        std::vector<std::string> fingerprints;
    };

    void compare_runs(std::span<const Run> runs, Gate& gate);
    void compare_flat(const Run& run, Shadow& shadow, Gate& gate);
    void compare_places(const Run& run, Shadow& shadow, Gate& gate);
    /// Remembers the value at a place, and returns whether that is news.
    bool take_value(const Run& run, std::size_t place, Shadow& shadow);
    bool copy_block(const Handle* entities, std::size_t count, const std::byte* values);
    void put(Handle handle, const std::byte* value);
    void mark(std::uint32_t id);
    void flush_marks();
    [[nodiscard]] Entity entity_of(Handle handle) const;
    [[nodiscard]] std::size_t rows() const;

    World& world_;
    TypeId type_;
    const Shape* shape_;
    bool is_singleton_;
    std::vector<Shadow> shadows_;
    /// How many places hold an entity, and how many of those entities are not alive.
    std::size_t occupied_ = 0;
    std::size_t orphans_ = 0;
    std::size_t cost_ = 0;
    bool is_forgotten_ = true;

    // These last for one comparison.
    detail::Pool* pool_ = nullptr;
    std::vector<Handle> departed_;
    IdSet arrived_;
    std::string fingerprint_;
    std::uint32_t marked_word_ = 0;
    std::uint64_t marked_bits_ = 0;
};

} // namespace oecs::foreign
