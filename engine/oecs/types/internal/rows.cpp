#include <oecs/types/internal/rows.hpp>

namespace oecs::detail {

// False until it is initialised, which suits a loop that runs earlier.
const bool has_wide_vectors = [] {
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
#else
    return false;
#endif
}();

} // namespace oecs::detail
