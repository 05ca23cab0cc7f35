#pragma once

// Saving and loading worlds. Every failure is an Error that names the file and the cause, and changes nothing.

#include <oecs/snapshot/options.hpp>

#include <filesystem>
#include <iosfwd>
#include <vector>

namespace oecs {

class World;

/// Writes all that a run needs to go on. The bytes depend only on the world's state. The file is replaced atomically.
/// Throws inside a system, command or post, for a world that `load` would refuse, and if the file holds anything but a
/// snapshot.
void save(const World& world, const std::filesystem::path& path, const SaveOptions& options = {});
void save(const World& world, std::ostream& out, const SaveOptions& options = {});

/// Replaces all that the world holds, and posts the difference as a restored batch. Values move to today's types by
/// name; the result has a line for each thing that did not carry over. Throws inside a system, command, post or loop.
std::vector<std::string> load(World& world, const std::filesystem::path& path, const LoadOptions& options = {});
/// Reads one snapshot and nothing after it, so a game can put its own data around it.
std::vector<std::string> load(World& world, std::istream& in, const LoadOptions& options = {});

/// Returns what a snapshot says about itself. It reads only the first few KiB, so it does not tell whether the rest is
/// sound.
[[nodiscard]] SnapshotHeader read_snapshot_header(const std::filesystem::path& path);
[[nodiscard]] SnapshotHeader read_snapshot_header(std::istream& in);

/// These two save and load as `save` and `load` do, with the snapshot held in memory.
[[nodiscard]] std::string save_to_bytes(const World& world, const SaveOptions& options = {});
std::vector<std::string> load_from_bytes(World& world, std::string_view bytes, const LoadOptions& options = {});

} // namespace oecs
