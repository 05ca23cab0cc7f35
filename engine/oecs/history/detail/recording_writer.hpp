#pragma once

#include <oecs/history/detail/step_codec.hpp>
#include <oecs/history/history.hpp>

#include <filesystem>
#include <fstream>

namespace oecs::detail {

/// A recording that grows as a run goes. Each step is handed to the operating system as it ends, so it outlasts a
/// crash. Errors name the file.
class RecordingWriter {
public:
    /// Replaces the file, atomically, with the history so far.
    RecordingWriter(std::filesystem::path path, const History& history);

    void append(const Step& step);
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
    Moment base_;
    StepEncoder encoder_;
    std::ofstream out_;
    std::string bytes_;
};

} // namespace oecs::detail
