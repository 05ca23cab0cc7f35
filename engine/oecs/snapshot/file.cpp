// The only file of oecs::engine that calls the operating system: standard C++ cannot force data onto the disk.
#include <oecs/snapshot/detail/file.hpp>

#include <oecs/types/error.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <memory>
#include <optional>
#include <random>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace oecs::detail {
namespace {

namespace fs = std::filesystem;

struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

#ifdef _WIN32
File open_to_write(const fs::path& path, bool must_be_new) {
    return File{must_be_new && fs::exists(path) ? nullptr : _wfopen(path.c_str(), L"wb")};
}
bool is_writable(const fs::path& path) {
    return _waccess(path.c_str(), 2) == 0;
}
bool force_to_disk(std::FILE* file) {
    return _commit(_fileno(file)) == 0;
}
void force_folder_to_disk(const fs::path& /*folder*/) {}
#else
File open_to_write(const fs::path& path, bool must_be_new) {
    return File{std::fopen(path.c_str(), must_be_new ? "wbxe" : "wbe")};
}
bool is_writable(const fs::path& path) {
    return access(path.c_str(), W_OK) == 0;
}
bool force_to_disk(std::FILE* file) {
    while (fsync(fileno(file)) != 0) {
        if (errno != EINTR) {
            return errno == EINVAL;
        }
    }
    return true;
}
// The file has been replaced by now, so a folder that cannot be synchronised is no failure.
void force_folder_to_disk(const fs::path& folder) {
    if (const int descriptor = open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_CLOEXEC); descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}
#endif

#ifdef O_TMPFILE
File open_unnamed(const fs::path& folder, fs::perms permissions) {
    const int descriptor =
        open(folder.empty() ? "." : folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, static_cast<mode_t>(permissions));
    File file{descriptor >= 0 ? fdopen(descriptor, "wb") : nullptr};
    if (!file && descriptor >= 0) {
        close(descriptor);
    }
    return file;
}
bool give_name(std::FILE* file, const fs::path& path) {
    const std::string handle = "/proc/self/fd/" + std::to_string(fileno(file));
    return linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}
#else
File open_unnamed(const fs::path& /*folder*/, fs::perms /*permissions*/) {
    return nullptr;
}
bool give_name(std::FILE* /*file*/, const fs::path& /*path*/) {
    return false;
}
#endif

void check(bool succeeded) {
    if (!succeeded) {
        throw Error(std::generic_category().message(errno));
    }
}

void check(const std::error_code& fault) {
    if (fault) {
        throw Error(fault.message());
    }
}

void write_all(std::FILE* file, std::string_view bytes) {
    check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size());
    check(std::fflush(file) == 0);
}

bool write_pieces(std::FILE* file, std::string_view bytes, const std::function<bool(double)>& progress) {
    constexpr std::size_t piece = std::size_t{4} << 20U;
    for (std::size_t done = 0; done < bytes.size(); done += piece) {
        write_all(file, bytes.substr(done, piece));
        const double share = std::min(1.0, static_cast<double>(done + piece) / static_cast<double>(bytes.size()));
        if (progress && !progress(share)) {
            return false;
        }
    }
    return true;
}

/// A file beside the target, which either takes its place whole or is removed.
class Draft {
public:
    Draft(fs::path target, const fs::file_status& old)
        : target_(std::move(target)), folder_(target_.parent_path()),
          path_(folder_ / (".oecs-" + std::to_string(std::random_device{}()) + ".part")) {
        if (fs::exists(old)) {
            permissions_ = old.permissions();
        }
    }
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        file_.reset();
        if (std::error_code ignored; is_named_) {
            fs::remove(path_, ignored);
        }
    }

    /// Returns false if there can be no unnamed file here.
    bool open(bool unnamed) {
        constexpr fs::perms usual{0666};
        if (unnamed) {
            file_ = open_unnamed(folder_, permissions_.value_or(usual));
            return file_ != nullptr;
        }
        file_ = open_to_write(path_, true);
        check(file_ != nullptr);
        note_name();
        return true;
    }

    [[nodiscard]] std::FILE* file() const { return file_.get(); }

    /// Returns false if an unnamed file could not be given a name.
    bool commit() {
        check(force_to_disk(file_.get()));
        if (!is_named_ && !give_name(file_.get(), path_)) {
            return false;
        }
        note_name();
        check(std::fclose(file_.release()) == 0);
        std::error_code fault;
        fs::rename(path_, target_, fault);
        check(fault);
        is_named_ = false;
        force_folder_to_disk(folder_);
        return true;
    }

private:
    void note_name() {
        is_named_ = true;
        // Some file systems have none.
        if (std::error_code ignored; permissions_) {
            fs::permissions(path_, *permissions_, ignored);
        }
    }

    fs::path target_;
    fs::path folder_;
    fs::path path_;
    std::optional<fs::perms> permissions_;
    File file_;
    bool is_named_ = false;
};

/// Also follows a link whose target does not exist yet.
fs::path follow_links(fs::path path) {
    constexpr int most_links = 40;
    std::error_code fault;
    for (int links = 0; fs::is_symlink(path, fault); ++links) {
        if (links == most_links) {
            check(std::make_error_code(std::errc::too_many_symbolic_link_levels));
        }
        path = path.parent_path() / fs::read_symlink(path, fault);
        check(fault);
    }
    return path;
}

} // namespace

std::string path_text(const fs::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::ifstream open_file(const fs::path& path) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
        check(std::make_error_code(std::errc::is_a_directory));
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

bool replace_file(const fs::path& path, std::string_view bytes, const std::function<bool(double)>& progress) {
    std::error_code fault;
    const fs::file_status old = fs::status(path, fault);
    if (fs::exists(old) && !fs::is_regular_file(old)) {
        const File device = open_to_write(path, false);
        check(device != nullptr);
        write_all(device.get(), bytes);
        return true;
    }
    const fs::path target = follow_links(path);
    // Renaming over a read-only file would succeed.
    check(!fs::exists(old) || is_writable(target));

    // A draft with no name vanishes if the process dies, but not every system can make one, or name it afterwards.
    for (const bool unnamed : {true, false}) {
        Draft draft{target, old};
        if (!draft.open(unnamed)) {
            continue;
        }
        if (!write_pieces(draft.file(), bytes, progress)) {
            return false;
        }
        if (draft.commit()) {
            break;
        }
    }
    return true;
}

} // namespace oecs::detail
