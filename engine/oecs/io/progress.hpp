#pragma once

#include <oecs/types/error.hpp>

#include <functional>

namespace oecs {

/// Is told how much of some work is done, from 0 to 1, and returns false to cancel it.
using Progress = std::function<bool(double done)>;

/// Thrown by work that its Progress cancelled.
class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
    using Error::Error;
};

} // namespace oecs
