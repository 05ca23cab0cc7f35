// Expect: ENG0002: the field 'label' of a behaviour is not trivially copyable
// One short error
#include <oecs/schema/internal/std_fields.hpp>
#include <oecs/types/behaviour.hpp>

struct Sign {
    std::string label;
    void tick() const {}
};
OECS_BEHAVIOUR(Sign, label);
