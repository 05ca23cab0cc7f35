#include <oecs/types/description.hpp>

namespace oecs::detail {

#define OECS_DETAIL_DEFINE(T)                                                \
    template <> const TypeDescription& description_of<T>() {                 \
        static constexpr TypeDescription description = FieldType<T>::make(); \
        return description;                                                  \
    }
OECS_DETAIL_PREBUILT_FIELDS(OECS_DETAIL_DEFINE)

} // namespace oecs::detail
