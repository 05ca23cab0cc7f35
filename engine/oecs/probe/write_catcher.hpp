#pragma once

#include <oecs/control/condition.hpp>
#include <oecs/probe/write_trap.hpp>
#include <oecs/schema/field_path.hpp>

#include <span>

namespace oecs::detail {

/// Finds the source line and the stack of the write that meets a breakpoint on one entity, `change 42 Health.hp`.
class WriteCatcher {
public:
    /// Returns the bytes of the game that hold a part of an entity's component, which are none if the entity lacks it.
    /// Throws Error if they have no fixed place.
    using Locate = std::function<std::span<const std::byte>(Entity entity, TypeId type, const FieldPath& path)>;

    /// Without `locate`, the game's values are those of the world itself.
    explicit WriteCatcher(const World& world, Locate locate = {});

    /// Replaces the breakpoints.
    void watch(const std::vector<Breakpoint>& breakpoints);
    /// Forgets the writes so far, and follows values that have moved. It is to be called between steps.
    void follow();
    /// Adds the line to a hit's message and fills in its stack, or adds why that cannot be done.
    void explain(Hit& hit);

private:
    struct Watched {
        std::uint64_t breakpoint = 0;
        Entity entity{};
        TypeId type{};
        FieldPath path;
        std::unique_ptr<WriteTrap> trap{};
        /// Where a trap could not be set, and why not.
        const void* refused = nullptr;
        std::string refusal{};
    };

    const World& world_;
    Locate locate_;
    std::vector<Watched> watched_;
};

} // namespace oecs::detail
