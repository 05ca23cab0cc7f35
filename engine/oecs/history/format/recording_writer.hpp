#pragma once

#include <oecs/history/format/recording_origin.hpp>
#include <oecs/history/history.hpp>

namespace oecs::detail {

/// A recording that grows as a run goes. Each step is handed to the operating system as it ends, so it outlasts a
/// crash. No other output can have the file meanwhile. Errors name the file.
class RecordingWriter {
public:
    /// Replaces the file, atomically, with the history so far. A history that was read from a recording begins with all
    /// of that, however little of it is in memory; if it is this very file, it is added to in place.
    RecordingWriter(std::filesystem::path path, const History& history);

    /// Adds the step that follows the last moment of `history`.
    void append(const Step& step, const History& history);
    /// Cuts the file at `fork`, and adds what `history` has from there on.
    void branch(const History& history, Moment fork);
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    void copy_from(const std::filesystem::path& origin, std::uint64_t size);
    void add(const Step& step, const History& history);
    void add_from(const History& history, Moment from);

    std::filesystem::path path_;
    std::optional<OutputFile> out_;
    /// The moment at which the file starts.
    Moment base_ = 0;
    StepEncoder encoder_;
    MomentPlaces places_;
    std::string bytes_;
};

} // namespace oecs::detail
