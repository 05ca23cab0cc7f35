#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <set>
#include <vector>

namespace oecs::detail {

/// Tells which files of some folders have been written and closed, renamed, touched or deleted. It watches folders
/// rather than files, so it follows editors and linkers that replace a file. One thread uses it; any may call `wake`.
class FileWatch {
public:
    /// Throws if the system has no watch to spare.
    FileWatch();
    FileWatch(const FileWatch&) = delete;
    FileWatch& operator=(const FileWatch&) = delete;
    ~FileWatch();

    /// Watches these folders, without their subfolders, and no others. Returns false if one cannot be watched for now.
    /// Such a folder, and one that is deleted or moved away later, is tried again whenever `changes` is called.
    bool watch(const std::set<std::filesystem::path>& folders);

    /// Why a folder that exists is not being watched, or nothing if it is.
    [[nodiscard]] std::error_code failure(const std::filesystem::path& folder) const;

    /// The files that have changed since the last call, as their folder was given followed by their name. A folder
    /// stands for all of its files: it has come or gone, or there were too many changes to keep. Never waits.
    [[nodiscard]] std::set<std::filesystem::path> changes();

    /// Waits until there may be changes, one of `descriptors` can be read, `wake` is called, or the time is up, and for
    /// a quarter of a second at most.
    void wait(std::chrono::milliseconds at_most, const std::vector<int>& descriptors = {});
    void wake() const;

private:
    /// The number of each folder's watch, or an error's number negated. Two paths to one folder have the same.
    using Watches = std::map<std::filesystem::path, int>;

    [[nodiscard]] int add(const std::filesystem::path& folder) const;
    /// Ends the watches that `next` does not have.
    void replace(Watches next);

    int events_ = -1;
    int alarm_ = -1;
    Watches folders_;
};

} // namespace oecs::detail
