// Expect: a transient component saves nothing, so list no members of Cache
#include <oecs/types/describe.hpp>

struct Cache {
    int hits = 0;
};
OECS_TRANSIENT_COMPONENT(Cache, hits);
