#pragma once

#include <oecs/types/error.hpp>

#include <string>

namespace oecs::detail {

/// Returns `action()`. If that throws an Error, throws one whose message starts with `describe()` and a colon.
template <class Describe, class Action> auto with_context(Describe describe, Action action) {
    try {
        return action();
    } catch (const Error& cause) {
        throw Error{std::string{describe()} + ": " + cause.what()};
    }
}

} // namespace oecs::detail
