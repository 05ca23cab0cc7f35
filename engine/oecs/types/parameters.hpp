#pragma once

// What a system or a behaviour's `tick` can take besides components. Taking one declares the access that it gives.
// Each is good for one run of the system.

#include <oecs/types/behaviour.hpp>
#include <oecs/types/edit_buffer.hpp>
#include <oecs/types/events.hpp>

// Qt defines `emit` as nothing. Code that calls ours beside Qt is built with QT_NO_EMIT.
#pragma push_macro("emit")
#undef emit

namespace oecs {

class Query;

namespace detail {

class Pool;
class WorldTables;

/// What the scheduler prepares for one parameter.
struct Binding {
    World* world = nullptr;
    /// These are the world's live tables, or the copy of the previous tick's.
    const WorldTables* tables = nullptr;
    const Pool* pool = nullptr;
    EditBuffer* edits = nullptr;
    const Query* query = nullptr;

    /// These two return the entity's component, or null if the entity is dead or has none.
    [[nodiscard]] const void* find(Entity entity) const noexcept;
    [[nodiscard]] void* find_and_mark(Entity entity) const;
    [[noreturn]] void refuse(Entity entity) const;

    /// `link` is the type of `value` if that is one link of a relationship, and null if it is the whole component.
    void set(Entity entity, const Type* link, const void* value) const;
    void enqueue(const Type& type, const void* command) const;
    void emit(const void* event) const;
    [[nodiscard]] EventWindow events() const;
};

} // namespace detail

/// Which values a ReadOnlyLookup gives in a group that reads the previous tick.
enum class Reads : uint8_t {
    AsTheGroup,
    /// The lookup reads live values, and its system runs after those of its phase that write the type.
    CurrentTick,
};

/// Reads the component T of any entity.
template <class T, Reads reads = Reads::AsTheGroup> class ReadOnlyLookup {
public:
    explicit ReadOnlyLookup(const detail::Binding& binding) : binding_(&binding) {
        static_assert(Component<T>, "a lookup is of a component");
    }

    /// Whether the entity is alive and has the component.
    [[nodiscard]] bool has(Entity entity) const { return try_get(entity) != nullptr; }

    /// Returns the entity's component, or null if the entity is dead or has none.
    [[nodiscard]] const Stored<T>* try_get(Entity entity) const {
        return static_cast<const Stored<T>*>(binding_->find(entity));
    }

    /// Returns the entity's component. Throws if the entity is dead or has none.
    const Stored<T>& operator[](Entity entity) const {
        const Stored<T>* found = try_get(entity);
        if (found == nullptr) {
            binding_->refuse(entity);
        }
        return *found;
    }

private:
    const detail::Binding* binding_;
};

/// Reads and writes the component T of any entity, and marks what it hands out. It cannot add or remove one.
/// A behaviour that takes it stays on one thread.
template <class T> class Lookup {
public:
    explicit Lookup(const detail::Binding& binding) : binding_(&binding) {
        static_assert(Component<T>, "a lookup is of a component");
    }

    /// Whether the entity is alive and has the component. Nothing is marked.
    [[nodiscard]] bool has(Entity entity) const { return binding_->find(entity) != nullptr; }

    /// Returns the entity's component and marks it, or returns null if the entity is dead or has none. A relationship
    /// is read-only, and is not marked.
    [[nodiscard]] Referred<T>* try_get(Entity entity) const {
        if constexpr (RelationshipComponent<T>) {
            return static_cast<Referred<T>*>(binding_->find(entity));
        } else {
            return static_cast<Referred<T>*>(binding_->find_and_mark(entity));
        }
    }

    /// Returns the entity's component as `try_get` does, but throws if the entity is dead or has none.
    Referred<T>& operator[](Entity entity) const {
        Referred<T>* found = try_get(entity);
        if (found == nullptr) {
            binding_->refuse(entity);
        }
        return *found;
    }

    /// Returns the entity's component without marking it. Throws if the entity is dead or has none.
    [[nodiscard]] const Stored<T>& read(Entity entity) const { return ReadOnlyLookup<T>{*binding_}[entity]; }

    /// Replaces the entity's component and marks it. Returns false if the entity is dead or has none.
    bool try_set(Entity entity, const detail::Offered<T>& value) const {
        static_assert(detail::is_copyable<Stored<T>>(), "a move-only component is set as lookup[entity] = value");
        if (!has(entity)) {
            return false;
        }
        if constexpr (detail::HasOwnRow<T>) {
            binding_->set(entity, &type_of<T>(), &value);
        } else {
            binding_->set(entity, nullptr, &value);
        }
        return true;
    }

    /// Replaces the entity's component and marks it. Throws if the entity is dead or has none.
    void set(Entity entity, const detail::Offered<T>& value) const {
        if (!try_set(entity, value)) {
            binding_->refuse(entity);
        }
    }

private:
    const detail::Binding* binding_;
};

/// A system takes this parameter to enqueue commands, which run when the system has finished.
class Commands {
public:
    explicit Commands(const detail::Binding& binding) : binding_(&binding) {}

    /// Adds a command to the world's queue, with the system as its sender.
    template <class T> void enqueue(const T& command) const {
        static_assert(Command<T>, "describe the command with OECS_COMMAND");
        binding_->enqueue(type_of<T>(), &command);
    }
    void enqueue(Value command) const;

private:
    const detail::Binding* binding_;
};

/// Emits events of one type. To read them, take `Events<T>`.
template <Event T> class Emitter {
public:
    explicit Emitter(const detail::Binding& binding) : binding_(&binding) {}

    /// Emits an event, with the system as its sender.
    void emit(const T& event) const { binding_->emit(&event); }

private:
    const detail::Binding* binding_;
};

namespace detail {

inline const Binding& binding_of(void* argument) {
    return *static_cast<const Binding*>(argument);
}

template <class P, Use use, class T = void> struct BoundParameter {
    static constexpr ParameterDescription description{use, [] {
                                                          if constexpr (is_same<T, void>) {
                                                              return Describe{};
                                                          } else {
                                                              return Describe{description_of<T>};
                                                          }
                                                      }()};
    static P fetch(void* argument, const Rows& /*rows*/, size_t /*index*/, Tick /*tick*/) {
        return P{binding_of(argument)};
    }
};

template <class T, Reads reads> inline constexpr bool is_passed_by_value<ReadOnlyLookup<T, reads>> = true;
template <class T, Reads reads>
struct Parameter<ReadOnlyLookup<T, reads>>
    : BoundParameter<ReadOnlyLookup<T, reads>, reads == Reads::CurrentTick ? Use::ReadAnyCurrent : Use::ReadAny, T> {};

template <class T> inline constexpr bool is_passed_by_value<Lookup<T>> = true;
template <class T> struct Parameter<Lookup<T>> : BoundParameter<Lookup<T>, Use::WriteAny, T> {};

template <> inline constexpr bool is_passed_by_value<Commands> = true;
template <> struct Parameter<Commands> : BoundParameter<Commands, Use::Enqueue> {};

template <class T> inline constexpr bool is_passed_by_value<Emitter<T>> = true;
template <class T> struct Parameter<Emitter<T>> : BoundParameter<Emitter<T>, Use::Emit, T> {};

template <class T> inline constexpr bool is_passed_by_value<Events<T>> = true;
template <class T> struct Parameter<Events<T>> : TypedParameter<Use::ReadEvents, T> {
    static Events<T> fetch(void* argument, const Rows& /*rows*/, size_t /*index*/, Tick /*tick*/) {
        return Events<T>{binding_of(argument).events()};
    }
};

/// A system's buffer is played back when the system has finished.
template <> struct Parameter<EditBuffer&> {
    static constexpr ParameterDescription description{Use::Defer};
    static EditBuffer& fetch(void* argument, const Rows& /*rows*/, size_t /*index*/, Tick /*tick*/) {
        return *binding_of(argument).edits;
    }
};

} // namespace detail

} // namespace oecs

#pragma pop_macro("emit")
