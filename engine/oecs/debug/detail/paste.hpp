#pragma once

#include <oecs/schema/schema.hpp>
#include <oecs/schema/value.hpp>

namespace oecs::detail {

struct PastedEntity {
    /// The handle that it had where it was copied, if the text gives one.
    Entity original{};
    std::vector<std::pair<TypeId, Value>> components{};
};

/// Reads any of the forms that `Editor::paste` takes. Fields that the text leaves out are as `base` has them, or as
/// they are by default. Throws TextError.
std::vector<PastedEntity> read_pasted(const World& world, std::string_view json, Entity base = {});

} // namespace oecs::detail
