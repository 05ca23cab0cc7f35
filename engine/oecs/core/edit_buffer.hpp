#pragma once

#include <oecs/core/concepts.hpp>
#include <oecs/schema/value.hpp>

namespace oecs {

/// Records changes to make to a world later, in order: the way to change structure from a behaviour or a chunk loop.
///
/// `create` returns a placeholder. Playback replaces it with the real entity wherever this buffer holds it: as a
/// subject, and in any entity field of a value. A placeholder means nothing to a world or to another buffer.
class EditBuffer {
public:
    /// Turns placeholders into the entities that have been made for them so far.
    class Entities {
    public:
        /// Any other entity is returned as it is.
        Entity operator()(Entity entity) const;

    private:
        friend class EditBuffer;
        std::vector<Entity> made_;
    };

    using Operation = std::function<void(World& world, const Entities& real)>;

    Entity create();
    void destroy(Entity entity) { record(Verb::Destroy, entity); }

    template <class T>
        requires(!Managed<T>)
    void add(Entity entity, const T& value = T()) {
        static_assert(Component<T>, "describe the component with OECS_COMPONENT or the like");
        add(entity, Value::of(value));
    }
    template <Managed T> void add(Entity entity, const std::shared_ptr<T>& object = std::make_shared<T>()) {
        add(entity, Value::of(object));
    }
    void add(Entity entity, Value value) { record(Verb::Add, entity, std::move(value)); }

    template <class T>
        requires(!Managed<T>)
    void set(Entity entity, const T& value = T()) {
        static_assert(Component<T>, "describe the component with OECS_COMPONENT or the like");
        set(entity, Value::of(value));
    }
    template <Managed T> void set(Entity entity, const std::shared_ptr<T>& object) { set(entity, Value::of(object)); }
    void set(Entity entity, Value value) { record(Verb::Set, entity, std::move(value)); }

    template <class T> void remove(Entity entity) {
        static_assert(Component<T>, "describe the component with OECS_COMPONENT or the like");
        remove(entity, type_of<T>());
    }
    void remove(Entity entity, const Type& type);

    /// Records an operation of your own.
    void defer(Operation operation);

    [[nodiscard]] std::size_t size() const { return edits_.size(); }
    [[nodiscard]] bool empty() const { return edits_.empty(); }
    /// Forgets the edits and releases the objects that they hold.
    void clear();

    /// Makes the changes, each as the world's verb of the same name would, and leaves the buffer empty. If one throws,
    /// those before it stay, the rest are dropped, and the error says which it was. The result is good until the next
    /// playback.
    const Entities& play_back(World& world);

private:
    enum class Verb : std::uint8_t { Create, Destroy, Add, Set, Remove, Custom };

    struct Edit {
        Verb verb;
        Entity entity;
        Value value;
        TypeRef type{};
        Operation operation{};
    };

    void record(Verb verb, Entity entity, Value value = {});
    void apply(World& world, Edit& edit);

    std::vector<Edit> edits_;
    std::uint32_t placeholders_ = 0;
    Entities entities_;
    bool playing_ = false;
};

} // namespace oecs
