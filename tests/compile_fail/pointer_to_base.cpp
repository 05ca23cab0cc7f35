// Expect: the type of the member 'action' is not supported
// One short error
#include <oecs/schema/managed.hpp>

struct Action {
    virtual ~Action() = default;
};
OECS_STRUCT(Action);

struct Plan {
    std::unique_ptr<Action> action;
};
OECS_COMPONENT(Plan, action);
