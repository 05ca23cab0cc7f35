// Expect: Parcel must be copyable, as every relationship, command and event must
#include <oecs/types/describe.hpp>

#include <memory>
#include <vector>

struct Parcel {
    std::vector<std::unique_ptr<int>> contents;
};
OECS_EVENT(Parcel, OECS_TRANSIENT(contents));
