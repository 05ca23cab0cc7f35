// Expect: the OECS_PROXY of library::Time must stand in that type's namespace
// One short error
#include <oecs/types/describe.hpp>

namespace library {
struct Time {
    int ticks = 0;
};
} // namespace library

namespace game {
OECS_PROXY(library::Time, int, &library::Time::ticks, [](int ticks) { return library::Time{ticks}; });
} // namespace game
