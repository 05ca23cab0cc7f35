#include <oecs/history/capture/detail/fresh_copy.hpp>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <memory>

namespace oecs::detail {

std::string fresh_copy(const std::string& bytes) {
#ifdef MADV_POPULATE_WRITE
    constexpr std::size_t large = std::size_t{64} << 10U;
    if (bytes.size() >= large) {
        static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
        std::string copy;
        copy.reserve(bytes.size());
        void* start = copy.data();
        if (std::size_t room = bytes.size(); std::align(page, page, start, room) != nullptr) {
            // An older kernel refuses, and then the pages come one by one.
            (void)madvise(start, room / page * page, MADV_POPULATE_WRITE);
        }
        copy += bytes;
        return copy;
    }
#endif
    return bytes;
}

} // namespace oecs::detail
