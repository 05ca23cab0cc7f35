// The only file of oecs::engine that calls the operating system: standard C++ cannot force data onto the disk.
#include <oecs/snapshot/detail/file.hpp>

#include <oecs/types/error.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <memory>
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
    return fsync(fileno(file)) == 0 || errno == EINVAL;
}
// The file has been replaced by now, so a folder that cannot be synchronised is no failure.
void force_folder_to_disk(const fs::path& folder) {
    if (const int descriptor = open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_CLOEXEC); descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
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
    constexpr std::size_t piece = std::size_t{4} << 20U;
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

    const fs::path draft = target.parent_path() / (".oecs-" + std::to_string(std::random_device{}()) + ".part");
    File file = open_to_write(draft, true);
    check(file != nullptr);
    try {
        if (fs::exists(old)) {
            fs::permissions(draft, old.permissions(), fault); // Some file systems have none.
        }
        for (std::size_t done = 0; done < bytes.size(); done += piece) {
            write_all(file.get(), bytes.substr(done, piece));
            const double share = std::min(1.0, static_cast<double>(done + piece) / static_cast<double>(bytes.size()));
            if (progress && !progress(share)) {
                file.reset();
                fs::remove(draft, fault);
                return false;
            }
        }
        check(force_to_disk(file.get()));
        check(std::fclose(file.release()) == 0);
        fs::rename(draft, target, fault);
        check(fault);
    } catch (...) {
        file.reset();
        fs::remove(draft, fault);
        throw;
    }
    force_folder_to_disk(target.parent_path());
    return true;
}

} // namespace oecs::detail
