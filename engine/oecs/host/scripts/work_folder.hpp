#pragma once

#include <filesystem>

namespace oecs::detail {

/// A private temporary folder, which goes with this object. Making one clears away those of programs that were killed.
class WorkFolder {
public:
    WorkFolder();
    WorkFolder(const WorkFolder&) = delete;
    WorkFolder& operator=(const WorkFolder&) = delete;
    ~WorkFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
    int lock_ = -1;
};

} // namespace oecs::detail
