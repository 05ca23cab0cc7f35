#include <oecs/host/scripts/work_folder.hpp>

#include <oecs/types/error.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace oecs::detail {

namespace {

namespace fs = std::filesystem;

constexpr std::string_view folder_prefix = "oecs-scripts-";

/// Returns -1 if someone else holds the folder.
int lock_folder(const fs::path& folder) {
    const int lock = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0) {
        close(lock);
        return -1;
    }
    return lock;
}

void remove_abandoned(const fs::path& temporary) {
    std::error_code ignored;
    // A new folder is not locked for a moment.
    const auto old_enough = fs::file_time_type::clock::now() - std::chrono::minutes{1};
    for (fs::directory_iterator entry{temporary, ignored}; entry != fs::directory_iterator{};
         entry.increment(ignored)) {
        const fs::path& folder = entry->path();
        if (folder.filename().native().starts_with(folder_prefix) && fs::exists(folder / "script.cpp", ignored) &&
            entry->last_write_time(ignored) < old_enough) {
            if (const int lock = lock_folder(folder); lock >= 0) {
                fs::remove_all(folder, ignored);
                close(lock);
            }
        }
    }
}

} // namespace

WorkFolder::WorkFolder() {
    std::error_code failure;
    const fs::path temporary = fs::canonical(fs::temp_directory_path(failure), failure);
    std::string name = (temporary / folder_prefix).concat("XXXXXX");
    if (failure || mkdtemp(name.data()) == nullptr) {
        throw Error{"there is no temporary folder to compile scripts in; set TMPDIR to one that can be written"};
    }
    path_ = name;
    lock_ = lock_folder(path_);
    remove_abandoned(temporary);
}

WorkFolder::~WorkFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
    close(lock_);
}

} // namespace oecs::detail
