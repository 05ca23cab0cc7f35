#include <oecs/schema/entity_text.hpp>

namespace oecs {

std::string to_string(Entity entity) {
    return entity ? "Entity(" + std::to_string(entity.id()) + ":v" + std::to_string(entity.version()) + ')'
                  : "Entity(null)";
}

} // namespace oecs
