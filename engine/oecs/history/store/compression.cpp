#include <oecs/history/store/compression.hpp>

#include <oecs/types/error.hpp>

#include <algorithm>
#include <memory>

#ifdef OECS_WITH_ZSTD
#include <zstd.h>
#endif

namespace oecs::detail {

#ifdef OECS_WITH_ZSTD

namespace {

template <class Context> Context* checked(Context* context) {
    return context != nullptr ? context : throw std::bad_alloc{};
}

} // namespace

void append_compressed(std::string& out, std::string_view bytes) {
    // Most of a recording is numbers that no level packs much better, so speed decides.
    constexpr int level = 1;
    const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context{checked(ZSTD_createCCtx()), ZSTD_freeCCtx};
    const std::size_t start = out.size();
    out.resize(start + bytes.size());
    const std::size_t size =
        ZSTD_compressCCtx(context.get(), out.data() + start, bytes.size(), bytes.data(), bytes.size(), level);
    if (ZSTD_isError(size) == 0 && size < bytes.size()) {
        out.resize(start + size);
    } else {
        bytes.copy(out.data() + start, bytes.size());
    }
}

std::string decompressed(std::string stored, std::uint64_t size) {
    constexpr std::uint64_t first_room = std::uint64_t{32} << 20U;
    if (stored.size() == size) {
        return stored;
    }
    const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context{checked(ZSTD_createDCtx()), ZSTD_freeDCtx};
    std::string bytes;
    ZSTD_inBuffer in{stored.data(), stored.size(), 0};
    ZSTD_outBuffer out{};
    std::size_t left = 0;
    do {
        bytes.resize(std::min(size, std::max<std::uint64_t>(first_room, 4 * bytes.size())));
        out = {bytes.data(), bytes.size(), out.pos};
        left = ZSTD_decompressStream(context.get(), &out, &in);
    } while (ZSTD_isError(left) == 0 && left > 0 && out.pos == bytes.size() && bytes.size() < size);
    if (left != 0 || out.pos != size) {
        throw Error{"its compressed bytes make no sense"};
    }
    return bytes;
}

#else

void append_compressed(std::string& out, std::string_view bytes) {
    out += bytes;
}

std::string decompressed(std::string stored, std::uint64_t size) {
    if (stored.size() != size) {
        throw Error{"it is compressed, and this program was built without zstd"};
    }
    return stored;
}

#endif

} // namespace oecs::detail
