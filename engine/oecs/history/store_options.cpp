#include <oecs/history/store_options.hpp>

#include <oecs/history/recording_file.hpp>
#include <oecs/io/file.hpp>

#include <algorithm>
#include <cstdlib>

namespace oecs {

namespace fs = std::filesystem;

fs::path store_folder() {
    for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", ""}, {"HOME", ".cache"}, {"LOCALAPPDATA", ""}}) {
        if (const char* folder = std::getenv(variable); folder != nullptr && fs::path{folder}.is_absolute()) {
            return fs::path{folder} / below / "oecs" / "history";
        }
    }
    throw Error{"there is no cache folder; set HOME or XDG_CACHE_HOME"};
}

std::vector<fs::path> abandoned_stores() {
    std::vector<std::pair<fs::file_time_type, fs::path>> found;
    std::error_code absent;
    try {
        for (const fs::directory_entry& entry : fs::directory_iterator{store_folder(), absent}) {
            // A store that is in use is locked.
            if (entry.path().extension() == ".oecsrec" && is_recording(entry.path()) &&
                detail::FileHandle{entry.path(), detail::FileHandle::Mode::Append}.lock(false)) {
                found.emplace_back(entry.last_write_time(absent), entry.path());
            }
        }
    } catch (const Error&) {
        // A folder that cannot be used holds nothing that could be offered.
    }
    std::ranges::sort(found, std::greater{});
    std::vector<fs::path> paths;
    std::ranges::transform(found, std::back_inserter(paths), [](const auto& store) { return store.second; });
    return paths;
}

} // namespace oecs
