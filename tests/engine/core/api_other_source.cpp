// A second source file for api_test.cpp, which has another layout under the same name.

#include <oecs/types/describe.hpp>

namespace {
struct Twice {
    float number = 0;
};
OECS_COMPONENT(Twice, number);
} // namespace
