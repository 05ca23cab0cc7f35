#pragma once

// What surrounds the world in a snapshot: format, version, size, header and checksum. See docs/formats.md.

#include <oecs/io/pack_reader.hpp>
#include <oecs/io/signatures.hpp>
#include <oecs/snapshot/options.hpp>

#include <iosfwd>

namespace oecs::detail {

/// Starts a snapshot in `bytes`, which is empty. The world follows as one value, and then `finish_frame`.
void begin_frame(std::string& bytes, const SnapshotHeader& header);
void finish_frame(std::string& bytes);

/// Throws if `size` is over the limit.
void check_snapshot_size(std::uint64_t size, std::uint64_t max_bytes);

/// Calls the progress callback, if there is one, and throws if it cancels.
void report_progress(const LoadOptions& options, double done);

/// Whether the frame of a sound snapshot has more entries than this program writes, which is how a later writer tells
/// that it has added something. The first byte is enough.
[[nodiscard]] bool has_later_additions(std::string_view bytes);

/// Reads the bytes of one snapshot, and none after them. Reports progress up to one half.
[[nodiscard]] std::string read_frame(std::istream& in, const LoadOptions& options);

/// Reads the header of a snapshot. It reads a few KiB at most, and so cannot verify the checksum.
[[nodiscard]] SnapshotHeader read_frame_header(std::istream& in);

/// A snapshot whose size and checksum are right. The bytes must outlive it.
class Frame {
public:
    /// Throws if the bytes are empty, foreign, newer, cut short, damaged or over the limit.
    Frame(std::string_view bytes, std::uint64_t max_bytes);

    [[nodiscard]] const SnapshotHeader& header() const { return header_; }
    [[nodiscard]] PackValue world() const { return document_.root().at("world"); }
    [[nodiscard]] std::string_view bytes() const { return bytes_; }

private:
    std::string_view bytes_;
    PackDocument document_;
    SnapshotHeader header_;
};

} // namespace oecs::detail
