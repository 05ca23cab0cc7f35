#include <oecs/schema/time_unit.hpp>

#include <charconv>

namespace oecs::detail {

std::optional<TimeUnit> time_unit(const Type& type) {
    const std::string& name = type.name();
    if (type.kind() != Kind::Struct || type.fields().size() != 1 || !is_number(type.fields()[0].type->kind())) {
        return std::nullopt;
    }
    TimeUnit unit{.is_point = name.starts_with("std::chrono::time_point<")};
    if (unit.is_point || name.starts_with("std::chrono::duration<")) {
        const char* const end = name.data() + name.size();
        std::from_chars(name.data() + name.find('<') + 1, end, unit.above);
        std::from_chars(name.data() + (name.find('/') + 1), end, unit.below);
    }
    return unit.above > 0 && unit.below > 0 ? std::optional{unit} : std::nullopt;
}

} // namespace oecs::detail
