#pragma once

#include <utility>

namespace oecs::detail {

/// Calls a function when its scope ends, however it ends.
template <class Action> class AtExit {
public:
    explicit AtExit(Action action) : action_(std::move(action)) {}
    AtExit(const AtExit&) = delete;
    AtExit& operator=(const AtExit&) = delete;
    ~AtExit() { action_(); }

private:
    Action action_;
};

} // namespace oecs::detail
