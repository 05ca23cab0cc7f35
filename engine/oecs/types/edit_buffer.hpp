#pragma once

#include <oecs/types/concepts.hpp>

namespace oecs {

class Value;

namespace detail {
struct RecordedEdits;
/// This is defined in core/edit_buffer.hpp, which a caller of `EditBuffer::defer` must therefore include.
template <class Operation> struct Deferred;
} // namespace detail

/// Records changes to make to a world later, in order: the way to change structure from a behaviour or a chunk loop.
///
/// `create` returns a placeholder. Playback replaces it with the real entity wherever this buffer holds it: as a
/// subject, and in any entity field of a value. The buffer that a system takes as a parameter also replaces it in the
/// components, commands, events and state that the system wrote. Anywhere else a placeholder names no entity.
class EditBuffer {
public:
    /// Turns placeholders into the entities that have been made for them so far.
    class Entities {
    public:
        Entities(const Entities&) = delete;
        Entities& operator=(const Entities&) = delete;

        /// Returns the entity that was made for a placeholder. Any other entity is returned as it is.
        Entity operator()(Entity entity) const;

    private:
        friend class EditBuffer;
        Entities() = default;

        const detail::RecordedEdits* recorded_ = nullptr;
    };

    /// A copy holds the same edits, and its placeholders mean the same.
    EditBuffer();
    EditBuffer(const EditBuffer& other);
    EditBuffer& operator=(const EditBuffer& other);
    ~EditBuffer();

    /// These record the world's verbs of the same names. Values are taken now; entities are checked at playback.
    Entity create();
    void destroy(Entity entity);

    template <class T>
        requires(!Managed<T>)
    void add(Entity entity, T value = T()) {
        add_moved(entity, component_type<typename detail::StoredAs<T>::Type>(), &value);
    }
    template <Managed T> void add(Entity entity, Stored<T> object = detail::Storage<T>::make()) {
        add_moved(entity, type_of<T>(), &object);
    }
    void add(Entity entity, Value value);

    template <class T>
        requires(!Managed<T>)
    void set(Entity entity, T value = T()) {
        set_moved(entity, component_type<typename detail::StoredAs<T>::Type>(), &value);
    }
    template <Managed T> void set(Entity entity, Stored<T> object) { set_moved(entity, type_of<T>(), &object); }
    void set(Entity entity, Value value);

    template <class T> void remove(Entity entity) { remove(entity, component_type<T>()); }
    void remove(Entity entity, const Type& type);

    template <RelationshipComponent R> void unlink(Entity source, Entity target) {
        unlink(source, type_of<R>(), target);
    }
    void unlink(Entity source, const Type& kind, Entity target);

    /// Records an operation of your own, which is called as `operation(World& world, const Entities& real)`. It needs
    /// <oecs/oecs.hpp>.
    template <class Operation> void defer(Operation operation) {
        detail::Deferred<Operation>::record(*recorded_, static_cast<Operation&&>(operation));
    }

    /// Returns how many edits wait to be played back.
    [[nodiscard]] size_t size() const;
    [[nodiscard]] bool empty() const { return size() == 0; }
    /// Forgets the edits and releases the objects that they hold.
    void clear();

    /// Makes the changes, each as the world's verb of the same name would, and leaves the buffer empty. If one throws,
    /// those before it stay, the rest are dropped, and the error says which it was. The result is good until the next
    /// playback.
    const Entities& play_back(World& world);

    // ---- For the engine's own use ----

    /// Whether `create` has been called since the buffer was last empty.
    [[nodiscard]] bool has_placeholders() const;

private:
    template <class T> static const Type& component_type() {
        static_assert(Component<T>, "describe the component with OECS_COMPONENT or the like");
        return type_of<T>();
    }

    void add_moved(Entity entity, const Type& type, void* value);
    void set_moved(Entity entity, const Type& type, void* value);

    detail::RecordedEdits* recorded_;
    Entities entities_;
};

} // namespace oecs
