#pragma once

// Both source files of api_test.cpp include this, so each has a type of its own that is meant as the same one.

#include <oecs/types/describe.hpp>

namespace { // NOLINT(cert-dcl59-cpp,google-build-namespaces)
struct Shared {
    int number = 0;
};
OECS_COMPONENT(Shared, number);
} // namespace
