#include <oecs/types/description.hpp>

#include <oecs/types/error.hpp>
#include <oecs/types/internal/proxies.hpp>

namespace oecs::detail {

#define OECS_DETAIL_DEFINE(T)                                                \
    template <> const TypeDescription& description_of<T>() {                 \
        static constexpr TypeDescription description = FieldType<T>::make(); \
        return description;                                                  \
    }
OECS_DETAIL_PREBUILT_FIELDS(OECS_DETAIL_DEFINE)

void refuse_wide_value() {
    throw Error{"the value needs more bits than the bit-field has"};
}

} // namespace oecs::detail
