// A second source file for api_test.cpp, which has other types under the same names.

#include "api_shared.hpp"

namespace {
struct Twice {
    float number = 0;
};
OECS_COMPONENT(Twice, number);

struct Timer {
    float left = 0;
};
OECS_COMPONENT(Timer, left);
} // namespace

struct Repeated {
    int number = 7;
};
OECS_COMPONENT(Repeated, number);
