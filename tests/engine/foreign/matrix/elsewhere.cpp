// What awkward.cpp only declares, and a type of the same name as one of its own.

#include <cstdint>

enum class Declared : std::int16_t { Low = -300, High = 300 };

namespace {

struct Private {
    float wrong = 1.5F;
};

} // namespace

Declared declared_value() {
    return Declared::Low;
}

void* decoy() {
    static Private other;
    return &other;
}
