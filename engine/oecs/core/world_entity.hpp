#pragma once

#include <oecs/core/world.hpp>

namespace oecs {

/// An entity together with its world, which must outlast it. Each verb is the world's own of the same name.
class WorldEntity {
public:
    /// The default belongs to no world. It is never alive, and any other use throws.
    WorldEntity() = default;
    WorldEntity(World& world, Entity entity) : world_(&world), entity_(entity) {}

    /// Returns the entity's world. Throws if it has none.
    [[nodiscard]] World& world() const {
        if (world_ == nullptr) {
            throw Error{"WorldEntity: it is not bound to a world"};
        }
        return *world_;
    }
    [[nodiscard]] Entity entity() const { return entity_; }
    operator Entity() const { return entity_; }

    [[nodiscard]] bool is_alive() const { return world_ != nullptr && world_->is_alive(entity_); }
    void destroy() const { world().destroy(entity_); }

    template <PlainComponent T> detail::Added<T>& add(T value = T()) const {
        return world().add(entity_, std::move(value));
    }
    template <Managed T> std::shared_ptr<T>& add(std::shared_ptr<T> object = std::make_shared<T>()) const {
        return world().add(entity_, std::move(object));
    }
    template <PlainComponent T> void set(T value = T()) const { world().set(entity_, std::move(value)); }
    template <Managed T> void set(std::shared_ptr<T> object) const { world().set(entity_, std::move(object)); }
    template <Component T> bool remove() const { return world().remove<T>(entity_); }

    template <Component T> [[nodiscard]] bool has() const { return world_ != nullptr && world_->has<T>(entity_); }
    template <Component T> Referred<T>& get() const { return world().get<T>(entity_); }
    template <Component T> [[nodiscard]] Referred<T>* try_get() const {
        return world_ != nullptr ? world_->try_get<T>(entity_) : nullptr;
    }
    template <Component T> [[nodiscard]] decltype(auto) read() const { return world().read<T>(entity_); }
    template <Component T, class Edit> void patch(Edit&& change) const { world().patch<T>(entity_, change); }
    template <Component T> void mark_modified() const { world().mark_modified<T>(entity_); }

    template <RelationshipComponent T> [[nodiscard]] std::vector<Entity> targets() const {
        return world().targets<T>(entity_);
    }
    template <RelationshipComponent T> bool unlink(Entity target) const { return world().unlink<T>(entity_, target); }

    [[nodiscard]] std::vector<TypeId> components() const { return world().components(entity_); }
    [[nodiscard]] std::vector<TypeId> tags() const { return world().tags(entity_); }

    friend bool operator==(const WorldEntity&, const WorldEntity&) = default;

private:
    World* world_ = nullptr;
    Entity entity_;
};

} // namespace oecs
