#pragma once

#include <oecs/types/error.hpp>

#include <functional>

namespace oecs {

/// A callback that is told how much of some long work is done, from 0 to 1, and returns false to cancel it.
using Progress = std::function<bool(double done)>;

/// Long work throws this when its Progress has cancelled it.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
    using Error::Error;
};

} // namespace oecs
