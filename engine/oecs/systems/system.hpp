#pragma once

#include <oecs/systems/access.hpp>
#include <oecs/systems/internal/parameters.hpp>

namespace oecs {

/// How to add a system.
struct SystemOptions {
    /// The phase in which the system runs. By default it is the system's own `phase` member, or `Update`.
    std::optional<Phase> phase{};
    /// The entities that the system is about. It may take this query as a parameter, and the inspector explains it. For
    /// a behaviour, the query narrows the entities that are ticked.
    std::optional<Query> query{};
    std::optional<Access> access{};
};

/// A system's exception, as a group that keeps errors holds it.
struct SystemError {
    std::string system;
    std::string message;
    /// The stack has one call on each line, innermost first. It is empty if nothing could trace it.
    std::string stack;
    /// The number of the tick that it was thrown in.
    std::uint64_t tick = 0;
};

/// What is known about one system.
struct SystemInfo {
    std::string name;
    Phase phase = Phase::Update;
    bool enabled = true;
    bool is_behaviour = false;
    /// Whether it declares its access. If not, `reads` and `writes` are what it was seen to use while recorded.
    bool declares = false;
    /// The query that the system was added with. Outside any system, its terms `changed` and `added` match what this
    /// one has yet to see.
    std::optional<Query> query;
    /// These list the types that the system uses, in the order of their names. A type that it writes, or emits, is not
    /// among those that it reads.
    std::vector<TypeId> reads;
    std::vector<TypeId> writes;
    bool enqueues = false;
    bool defers = false;
    std::uint64_t runs = 0;
    /// How long its last run took, on all its threads together and without the drain and post that followed. Reading
    /// the clock would slow a small system down, so until the group is first asked for `systems()`, one that takes
    /// under 20 microseconds is timed in only every 64th run.
    double seconds = 0;
    std::optional<SystemError> last_error;
};

namespace detail {

/// A system without its C++ type.
struct SystemBody {
    /// The function object that `call` runs. Both are null for a behaviour.
    std::shared_ptr<void> object;
    void (*call)(void* object, void* const* arguments, Tick tick) = nullptr;
    Span<const ParameterDescription> parameters;
    Phase phase = Phase::Update;
    /// What OECS_SYSTEM or OECS_BEHAVIOUR says about it, if anything.
    const Type* type = nullptr;
};

template <class... P> struct Signature {
    static constexpr ParameterDescription parameters[] = {Parameter<P>::description..., {}};
    static constexpr std::size_t count = sizeof...(P);

    static_assert(((Parameter<P>::description.use < Use::ReadRow || Parameter<P>::description.use > Use::Without) &&
                   ...),
                  "only a behaviour's tick takes components; loop with World::for_each, or take a Lookup");

    template <class Call, std::size_t... i>
    static void call(Call&& callable, [[maybe_unused]] void* const* arguments, [[maybe_unused]] Tick tick,
                     Indices<i...> /*all*/) {
        static_assert(!(is_same<P, Entity> || ...), "only a behaviour's tick takes an Entity");
        callable(Parameter<P>::fetch(arguments[i], Rows{}, 0, tick)...);
    }
};

template <class R, class... P> Signature<P...> signature_of(R (*function)(P...));
template <class R, class Owner, class... P> Signature<P...> signature_of(R (Owner::*method)(P...));
template <class R, class Owner, class... P> Signature<P...> signature_of(R (Owner::*method)(P...) const);

template <class S> auto find_signature() {
    if constexpr (requires { signature_of(&S::run); }) {
        return decltype(signature_of(&S::run)){};
    } else if constexpr (requires { signature_of(&S::operator()); }) {
        return decltype(signature_of(&S::operator())){};
    } else if constexpr (std::is_pointer_v<S>) {
        return decltype(signature_of(S{})){};
    } else {
        return Signature<World&, Tick>{}; // overloaded or generic
    }
}

template <class S, class... Arguments> decltype(auto) invoke_system(S& system, Arguments&&... arguments) {
    if constexpr (requires { system.run(std::forward<Arguments>(arguments)...); }) {
        return system.run(std::forward<Arguments>(arguments)...);
    } else {
        return system(std::forward<Arguments>(arguments)...);
    }
}

template <class S> SystemBody body_of(std::shared_ptr<S> object) {
    using Found = decltype(find_signature<S>());
    SystemBody body{
        .object = std::move(object), .parameters = {Found::parameters, Found::count}, .phase = phase_of<S>()};
    body.call = [](void* system, void* const* arguments, Tick tick) {
        const auto run = [system](auto&&... given) {
            invoke_system(*static_cast<S*>(system), std::forward<decltype(given)>(given)...);
        };
        Found::call(run, arguments, tick, MakeIndices<Found::count>{});
    };
    if constexpr (HasRole<S, Role::System>) {
        body.type = &type_of<S>();
    }
    return body;
}

/// Moves or copies a system to the heap; or, given `std::ref(system)`, borrows it.
template <class S> auto hold_system(S&& system) {
    using Held = std::decay_t<S>;
    if constexpr (is_same<std::unwrap_reference_t<Held>, Held>) {
        return std::make_shared<Held>(std::forward<S>(system));
    } else {
        return std::shared_ptr<typename Held::type>{std::shared_ptr<void>{}, &system.get()};
    }
}

} // namespace detail

} // namespace oecs
