#include <oecs/history/store/random_file.hpp>

#include <oecs/types/error.hpp>

#include <algorithm>
#include <cerrno>
#include <mutex>

#include <fcntl.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <io.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace oecs::detail {

namespace {

constexpr std::uint64_t most_at_once = std::uint64_t{1} << 30U;

template <class Number> Number or_errno(Number result) {
    return result >= 0 ? result : throw Error{std::generic_category().message(errno)};
}

#ifdef _WIN32

template <class Transfer> int at_offset(int descriptor, std::uint64_t offset, Transfer transfer) {
    static std::mutex seeking;
    const std::scoped_lock lock{seeking};
    or_errno(_lseeki64(descriptor, static_cast<long long>(offset), SEEK_SET));
    return transfer();
}

int pread(int descriptor, char* to, std::uint64_t count, std::uint64_t offset) {
    return at_offset(descriptor, offset, [&] { return _read(descriptor, to, static_cast<unsigned>(count)); });
}

int pwrite(int descriptor, const char* from, std::uint64_t count, std::uint64_t offset) {
    return at_offset(descriptor, offset, [&] { return _write(descriptor, from, static_cast<unsigned>(count)); });
}

#endif

} // namespace

std::string RandomFile::read(std::uint64_t offset, std::uint64_t count) const {
    const std::uint64_t end = size();
    std::string bytes(std::min(count, end - std::min(end, offset)), '\0');
    for (std::uint64_t done = 0; done < bytes.size();) {
        const auto got = or_errno(pread(descriptor_, bytes.data() + done, std::min(most_at_once, bytes.size() - done),
                                        static_cast<std::int64_t>(offset + done)));
        done += static_cast<std::uint64_t>(got);
        bytes.resize(got == 0 ? done : bytes.size());
    }
    return bytes;
}

void RandomFile::overwrite(std::uint64_t offset, std::string_view bytes) const {
    while (!bytes.empty()) {
        const auto put = static_cast<std::size_t>(
            or_errno(pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<std::int64_t>(offset))));
        bytes.remove_prefix(put);
        offset += put;
    }
}

#ifdef _WIN32

const std::size_t RandomFile::mapping_alignment = 0;

// The recorder's own handle lets no other write, so a recording is never changed in place here.
RandomFile::RandomFile(const std::filesystem::path& path, bool /*writes*/)
    : path_(path), descriptor_(or_errno(_wopen(path.c_str(), _O_RDONLY | _O_BINARY))) {}

RandomFile::~RandomFile() {
    _close(descriptor_);
}

std::uint64_t RandomFile::size() const {
    return static_cast<std::uint64_t>(or_errno(_filelengthi64(descriptor_)));
}

bool RandomFile::is_at_path() const {
    return true;
}

bool RandomFile::give_back(std::uint64_t /*offset*/, std::uint64_t /*count*/) const {
    return false;
}

std::shared_ptr<char> RandomFile::map(std::uint64_t /*offset*/, std::size_t /*count*/) const {
    return nullptr;
}

#else

// The largest page that any processor of Linux has.
const std::size_t RandomFile::mapping_alignment = std::size_t{64} << 10U;

RandomFile::RandomFile(const std::filesystem::path& path, bool writes)
    : path_(path), descriptor_(or_errno(open(path.c_str(), (writes ? O_RDWR : O_RDONLY) | O_CLOEXEC))) {}

RandomFile::~RandomFile() {
    close(descriptor_);
}

std::uint64_t RandomFile::size() const {
    struct stat status {};
    or_errno(fstat(descriptor_, &status));
    return static_cast<std::uint64_t>(status.st_size);
}

bool RandomFile::is_at_path() const {
    struct stat own {};
    struct stat named {};
    return fstat(descriptor_, &own) == 0 && stat(path_.c_str(), &named) == 0 && own.st_dev == named.st_dev &&
           own.st_ino == named.st_ino;
}

bool RandomFile::give_back([[maybe_unused]] std::uint64_t offset, [[maybe_unused]] std::uint64_t count) const {
#ifdef FALLOC_FL_PUNCH_HOLE
    return count == 0 || fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
                                   static_cast<off_t>(count)) == 0;
#else
    return false;
#endif
}

std::shared_ptr<char> RandomFile::map(std::uint64_t offset, std::size_t count) const {
    void* const start =
        mmap(nullptr, count, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, static_cast<off_t>(offset));
    if (start == MAP_FAILED) {
        return nullptr;
    }
    return {static_cast<char*>(start), [count](char* mapped) { munmap(mapped, count); }};
}

#endif

} // namespace oecs::detail
