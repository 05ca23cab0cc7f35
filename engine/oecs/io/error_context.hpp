#pragma once

#include <oecs/io/progress.hpp>

#include <string>

namespace oecs::detail {

/// Returns `action()`. If that throws an Error, throws one whose message starts with `describe()` and a colon.
/// Cancelled stays Cancelled.
template <class Describe, class Action> auto with_context(Describe describe, Action action) {
    try {
        return action();
    } catch (const Cancelled& cause) {
        throw Cancelled{std::string{describe()} + ": " + cause.what()};
    } catch (const Error& cause) {
        throw Error{std::string{describe()} + ": " + cause.what()};
    }
}

} // namespace oecs::detail
