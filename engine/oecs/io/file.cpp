// The only file of oecs::engine that calls the operating system: standard C++ cannot lock a file, keep its owner or
// force it onto the disk.
#include <oecs/io/file.hpp>

#include <oecs/types/error.hpp>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#include <share.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace oecs::detail {
namespace {

namespace fs = std::filesystem;

void check(bool succeeded) {
    if (!succeeded) {
        throw Error(std::generic_category().message(errno));
    }
}

} // namespace

std::string path_text(const fs::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::ifstream open_file(const fs::path& path) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
        throw Error(std::make_error_code(std::errc::is_a_directory).message());
    }
    std::ifstream in{path, std::ios::binary};
    check(in.is_open());
    return in;
}

void append_from(std::istream& in, std::uint64_t most, std::string& out) {
    constexpr std::streamsize least_step = 1 << 16;
    std::streambuf* source = in.rdbuf();
    while (most > 0 && source != nullptr) {
        const auto step = std::min<std::uint64_t>(most, std::max(least_step, source->in_avail()));
        const std::size_t start = out.size();
        out.resize(start + step);
        std::streamsize got = 0;
        try {
            got = source->sgetn(out.data() + start, static_cast<std::streamsize>(step));
        } catch (const std::ios::failure& failure) {
            throw Error(failure.code().message());
        }
        out.resize(start + static_cast<std::size_t>(got));
        most = static_cast<std::uint64_t>(got) == step ? most - step : 0;
    }
}

FileHandle::FileHandle(std::FILE* file) : file_(file) {
    check(file != nullptr);
    std::setvbuf(file, nullptr, _IONBF, 0);
}

void FileHandle::write(std::string_view bytes) {
    check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void FileHandle::close() {
    check(std::fclose(file_.release()) == 0);
}

#ifdef _WIN32

const bool FileHandle::can_move_while_open = false;

// No other handle can write to a file that is opened so, and that is its lock.
FileHandle::FileHandle(const fs::path& path, Mode mode)
    : FileHandle(mode == Mode::New && fs::exists(path)
                     ? nullptr
                     : _wfsopen(path.c_str(), mode == Mode::Append ? L"a+b" : L"wb", _SH_DENYWR)) {}

bool FileHandle::lock(bool /*exclusive*/) {
    return true;
}

bool FileHandle::is_at(const fs::path& /*path*/) const {
    return true;
}

void FileHandle::cut(std::uint64_t size) {
    errno = _chsize_s(_fileno(file_.get()), static_cast<long long>(size));
    check(errno == 0 && _fseeki64(file_.get(), 0, SEEK_END) == 0);
}

void FileHandle::force_to_disk() {
    check(_commit(_fileno(file_.get())) == 0);
}

// A new file has the rights that its folder gives it.
void FileHandle::take_rights_of(const FileHandle& /*other*/) {}

void force_folder_to_disk(const fs::path& /*folder*/) {}

#else

const bool FileHandle::can_move_while_open = true;

FileHandle::FileHandle(const fs::path& path, Mode mode)
    : FileHandle(std::fopen(path.c_str(), mode == Mode::Append ? "a+be" : (mode == Mode::New ? "wbxe" : "wbe"))) {}

// A file system that has no locks is written to all the same.
bool FileHandle::lock(bool exclusive) {
    return flock(fileno(file_.get()), (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool FileHandle::is_at(const fs::path& path) const {
    struct stat own {};
    struct stat named {};
    return fstat(fileno(file_.get()), &own) == 0 && stat(path.c_str(), &named) == 0 && own.st_dev == named.st_dev &&
           own.st_ino == named.st_ino;
}

void FileHandle::cut(std::uint64_t size) {
    check(ftruncate(fileno(file_.get()), static_cast<off_t>(size)) == 0 && fseeko(file_.get(), 0, SEEK_END) == 0);
}

void FileHandle::force_to_disk() {
    while (fsync(fileno(file_.get())) != 0 && errno != EINVAL) {
        check(errno == EINTR);
    }
}

void FileHandle::take_rights_of(const FileHandle& other) {
    struct stat old {};
    check(fstat(fileno(other.file_.get()), &old) == 0);
    const int own = fileno(file_.get());
    // Only root may give a file away, but any member of a group may give it to that.
    [[maybe_unused]] const bool kept =
        fchown(own, old.st_uid, old.st_gid) == 0 || fchown(own, static_cast<uid_t>(-1), old.st_gid) == 0;
    fchmod(own, old.st_mode & ~static_cast<mode_t>(S_IFMT));
}

// The file has been replaced by now, so a folder that cannot be synchronised is no failure.
void force_folder_to_disk(const fs::path& folder) {
    if (const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC); descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

#endif

#ifdef O_TMPFILE

FileHandle FileHandle::unnamed(const fs::path& folder) {
    // Without /proc, the file could never be given a name.
    const int descriptor =
        access("/proc/self/fd", X_OK) == 0 ? open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
    std::FILE* file = descriptor >= 0 ? fdopen(descriptor, "wb") : nullptr;
    if (file == nullptr && descriptor >= 0) {
        ::close(descriptor);
    }
    return file != nullptr ? FileHandle{file} : FileHandle{};
}

void FileHandle::give_name(const fs::path& path) {
    const std::string handle = "/proc/self/fd/" + std::to_string(fileno(file_.get()));
    check(linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0);
}

#else

FileHandle FileHandle::unnamed(const fs::path& /*folder*/) {
    return {};
}

void FileHandle::give_name(const fs::path& /*path*/) {
    throw Error(std::make_error_code(std::errc::operation_not_supported).message());
}

#endif

} // namespace oecs::detail
