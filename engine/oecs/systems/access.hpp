#pragma once

#include <oecs/schema/managed.hpp>
#include <oecs/schema/type.hpp>
#include <oecs/types/behaviour.hpp>

namespace oecs {

/// What a system says it will do with the world, beyond what its parameters say. A system that declares anything may
/// run beside others; in return, whatever else it tries throws, and so does structural change. It may always ask
/// whether an entity is alive or has a component, and read events.
class Access {
public:
    /// Declares that the system may read these components of any entity.
    template <Component... T> Access& reads() {
        (reads(type_of<T>()), ...);
        return *this;
    }
    /// Declares that the system may read and write these components of any entity.
    template <Component... T> Access& writes() {
        (writes(type_of<T>()), ...);
        return *this;
    }
    /// Declares that the system may emit these events.
    template <Event... T> Access& emits() {
        (emits(type_of<T>()), ...);
        return *this;
    }

    /// These make the same declarations for run-time types.
    Access& reads(const Type& component) { return add(detail::Use::ReadRow, component.share()); }
    Access& writes(const Type& component) { return add(detail::Use::WriteAny, component.share()); }
    Access& emits(const Type& event) { return add(detail::Use::Emit, event.share()); }
    /// Declares that the system may enqueue any command.
    Access& enqueues() { return add(detail::Use::Enqueue, nullptr); }

    // ---- For the engine's own use ----

    struct Item {
        detail::Use use;
        TypeRef type;
    };
    [[nodiscard]] const std::vector<Item>& items() const { return items_; }

private:
    Access& add(detail::Use use, TypeRef type) {
        items_.push_back({use, std::move(type)});
        return *this;
    }

    std::vector<Item> items_;
};

} // namespace oecs
