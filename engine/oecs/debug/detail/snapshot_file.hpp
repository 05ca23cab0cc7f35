#pragma once

#include <oecs/io/output.hpp>

#include <vector>

namespace oecs::detail {

/// The snapshot that a session last opened or saved, and what a save in its place would lose.
class SnapshotFile {
public:
    SnapshotFile() = default;
    /// Takes note of the file as it is now.
    explicit SnapshotFile(const std::filesystem::path& path) : path_(path), version_(path) {}

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Takes note of the warnings of a load or a reload, in case the snapshot holds what the world now lacks.
    void note_losses(const std::vector<std::string>& warnings);
    /// Says what a save to `output` would lose. It is empty if that is another file, or nothing would be lost.
    [[nodiscard]] std::string loss_on_saving(const std::filesystem::path& output) const;

private:
    std::filesystem::path path_;
    FileVersion version_;
    /// The first thing in the snapshot that did not carry over into the world.
    std::string loss_;
};

} // namespace oecs::detail
