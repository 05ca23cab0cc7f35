#pragma once

#include <oecs/types/concepts.hpp>
#include <oecs/types/describe.hpp>
#include <oecs/types/internal/rows.hpp>
#include <oecs/types/tick.hpp>

/// A component with a `tick` method, and the system that calls it for every entity that has all that it takes.
///
/// `T&` is written and marked modified; `const T&` is read, and so is the behaviour itself if `tick` is const. `T*` and
/// `const T*` do the same for a component that the entity may lack, and are then null. `tick` may also take `Entity`,
/// `Tick`, `Without<T>`, `Singleton<T>` and what parameters.hpp offers. It must not touch other rows but through
/// those. `static constexpr auto phase` chooses a phase other than `Update`.
#define OECS_BEHAVIOUR(Type, ...)                                                                                   \
    OECS_DETAIL_VALUE(Type, Component, true, oecs_result.behaviour = &::oecs::detail::Behaviour<Type>::description, \
                      __VA_ARGS__)

namespace oecs {

/// A behaviour whose `tick` takes this parameter skips the entities that have T.
template <class T> struct Without {};

/// A system takes this parameter to reach the singleton T, which must exist. `Singleton<const T>` reads it;
/// `Singleton<T>` writes and marks it, and keeps a behaviour on one thread.
template <class T> class Singleton {
public:
    /// The scheduler makes this parameter, and so can a test that calls `tick` itself.
    explicit Singleton(T& value) : value_(&value) {}

    T& operator*() const { return *value_; }
    T* operator->() const { return value_; }

private:
    T* value_;
};

namespace detail {

/// The access to a world that one parameter of a system declares.
enum class Use : uint8_t {
    Nothing,
    ReadRow,
    WriteRow,
    Without,
    ReadSingleton,
    WriteSingleton,
    ReadAny,
    ReadAnyCurrent,
    WriteAny,
    ReadEvents,
    Emit,
    Enqueue,
    Defer,
    WholeWorld,
    OwnQuery,
};

struct ParameterDescription {
    Use use = Use::Nothing;
    Describe type = nullptr;
    /// Whether an entity may lack this row. The parameter's argument is then an array with a pointer for each entity.
    bool optional = false;
};

/// How to run a behaviour. Its first parameter is the behaviour itself, and `rows.columns` has an argument for each
/// parameter.
struct BehaviourDescription {
    Phase phase;
    const ParameterDescription* parameters;
    size_t parameter_count;
    void (*run)(const Rows& rows, Tick tick);
};

/// This is specialised for each type that a system can take. `fetch` makes the parameter from what the scheduler
/// prepared.
template <class P> struct Parameter {
    static_assert(
        sizeof(Tag<P>) == 0,
        "a system cannot take this parameter; take a component as T& or const T&, or as a pointer if it is optional");
};

template <Use use, class T> struct TypedParameter {
    static constexpr ParameterDescription description{use, description_of<Bare<T>>};
};

/// Whether T is a parameter that is no component, and so means the same when it is taken by const reference.
template <class T> inline constexpr bool is_passed_by_value = false;

template <class T>
    requires(!is_passed_by_value<Bare<T>>)
struct Parameter<T&> : TypedParameter<is_same<T, const T> ? Use::ReadRow : Use::WriteRow, T> {
    static_assert(!Indirect<Bare<T>>, "a managed component cannot be asked for as a span; take a Lookup of it");
    static_assert(!ManyLinks<T>, "a source has several links of this relationship; take const oecs::Links<T>&");
    static T& fetch(void* column, const Rows& /*rows*/, size_t index, Tick /*tick*/) {
        return static_cast<Stored<T>*>(column)[__is_empty(T) ? 0 : index];
    }
};

template <class T>
    requires is_passed_by_value<Bare<T>>
struct Parameter<T&> : Parameter<Bare<T>> {};

template <class T> struct Parameter<T*> {
    static constexpr ParameterDescription description{Parameter<T&>::description.use, Parameter<T&>::description.type,
                                                      true};
    static_assert(description.use == Use::ReadRow || description.use == Use::WriteRow,
                  "only a component can be taken as a pointer");
    static T* fetch(void* pointers, const Rows& /*rows*/, size_t index, Tick /*tick*/) {
        return static_cast<Stored<T>*>(static_cast<void* const*>(pointers)[index]);
    }
};

template <> inline constexpr bool is_passed_by_value<Entity> = true;
template <> struct Parameter<Entity> {
    static constexpr ParameterDescription description{};
    static Entity fetch(void* /*argument*/, const Rows& rows, size_t index, Tick /*tick*/) {
        return rows.entity(index);
    }
};

template <> inline constexpr bool is_passed_by_value<Tick> = true;
template <> struct Parameter<Tick> {
    static constexpr ParameterDescription description{};
    static Tick fetch(void* /*argument*/, const Rows& /*rows*/, size_t /*index*/, Tick tick) { return tick; }
};

template <class T> struct Parameter<Without<T>> : TypedParameter<Use::Without, T> {
    static Without<T> fetch(void* /*argument*/, const Rows& /*rows*/, size_t /*index*/, Tick /*tick*/) { return {}; }
};

template <class T> inline constexpr bool is_passed_by_value<Singleton<T>> = true;
template <class T>
struct Parameter<Singleton<T>> : TypedParameter<is_same<T, const T> ? Use::ReadSingleton : Use::WriteSingleton, T> {
    static_assert(!Indirect<Bare<T>>, "take a Lookup to reach a managed singleton");
    static_assert(!ManyLinks<T>, "take a Lookup to reach the links of the singleton entity");
    static Singleton<T> fetch(void* row, const Rows& /*rows*/, size_t /*index*/, Tick /*tick*/) {
        return Singleton<T>{*static_cast<T*>(row)};
    }
};

/// Whether each call may rely on what the one before it did, so that the calls cannot be vectorised blindly.
constexpr bool links_rows(Use use) {
    return use > Use::ReadSingleton;
}

template <class Self, class Positions, class... P> struct BehaviourLoopAt;

template <class Self, size_t... i, class... P> struct BehaviourLoopAt<Self, Indices<i...>, P...> {
    static constexpr ParameterDescription parameters[] = {Parameter<Self&>::description, Parameter<P>::description...};

#if defined(OECS_DETAIL_RELOADED)
    // The loops below hold three copies of `tick`, and compiling those would take most of a reload.
    OECS_DETAIL_FLATTEN static void run_all(const Rows& rows, [[maybe_unused]] Tick tick) {
        void* const* const columns = rows.columns;
        for (size_t w = 0; w < rows.word_count; ++w) {
            for (uint64_t word = rows.words[w]; word != 0; word &= word - 1) {
                const size_t row = w * 64 + static_cast<size_t>(__builtin_ctzll(word));
                static_cast<Self*>(columns[0])[__is_empty(Self) ? 0 : row].tick(
                    Parameter<P>::fetch(columns[i + 1], rows, row, tick)...);
            }
        }
    }
#else
    // Not widened: for rows of three floats, GCC 12 makes AVX2 code that takes half as long again.
    OECS_DETAIL_FLATTEN static void run_all(const Rows& given, [[maybe_unused]] Tick tick) {
        // Local copies, which no write through a column can alias.
        const Rows rows = given;
        void* const columns[] = {rows.columns[0], rows.columns[i + 1]...};
        const auto one = [&](size_t row) {
            row_of<Self>(columns[0], row).tick(Parameter<P>::fetch(columns[i + 1], rows, row, tick)...);
            return true;
        };
        const auto many = [&](size_t row, size_t end) {
            if constexpr (!(links_rows(Parameter<P>::description.use) || ...)) {
                // A fixed count and no aliasing are what the vectoriser needs at -O2.
                constexpr size_t block = 16;
                for (; row + block <= end; row += block) {
                    OECS_DETAIL_INDEPENDENT_ROWS
                    for (size_t step = 0; step < block; ++step) {
                        one(row + step);
                    }
                }
            }
            for (; row < end; ++row) {
                one(row);
            }
            return true;
        };
        visit_rows(rows, many, one);
    }
#endif
};

template <class Self, class... P> using BehaviourLoop = BehaviourLoopAt<Self, MakeIndices<sizeof...(P)>, P...>;

template <class T, class Owner, class... P> BehaviourLoop<T, P...> loop_for(void (Owner::*tick)(P...));
template <class T, class Owner, class... P> BehaviourLoop<const T, P...> loop_for(void (Owner::*tick)(P...) const);
template <class T, class... P> BehaviourLoop<const T, P...> loop_for(void (*tick)(P...));

template <class T> constexpr Phase phase_of() {
    if constexpr (requires { Phase{T::phase}; }) {
        return T::phase;
    } else {
        return Phase::Update;
    }
}

template <class T> struct Behaviour {
    using Loop = decltype(loop_for<T>(&T::tick));
    static constexpr BehaviourDescription description{
        phase_of<T>(), Loop::parameters, sizeof Loop::parameters / sizeof *Loop::parameters, Loop::run_all};
};

} // namespace detail

} // namespace oecs
