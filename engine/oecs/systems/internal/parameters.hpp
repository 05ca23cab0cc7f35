#pragma once

// The parameters that a script cannot take without the whole engine, beside those of types/parameters.hpp.

#include <oecs/core/internal/edit_buffer.hpp>
#include <oecs/core/world.hpp>
#include <oecs/types/parameters.hpp>

namespace oecs::detail {

template <> struct Parameter<World&> {
    static constexpr ParameterDescription description{Use::WholeWorld};
    static World& fetch(void* argument, const Rows& /*rows*/, size_t /*index*/, Tick /*tick*/) {
        return *binding_of(argument).world;
    }
};
template <> struct Parameter<const World&> : Parameter<World&> {};

/// The query that the system was added with.
template <> inline constexpr bool is_passed_by_value<Query> = true;
template <> struct Parameter<Query> {
    static constexpr ParameterDescription description{Use::OwnQuery};
    static const Query& fetch(void* argument, const Rows& /*rows*/, size_t /*index*/, Tick /*tick*/) {
        return *binding_of(argument).query;
    }
};

} // namespace oecs::detail
