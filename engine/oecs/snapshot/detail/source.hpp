#pragma once

// Hands the snapshot in a file or a stream to `use`, and starts any Error's message with the operation and the file.

#include <oecs/io/error_context.hpp>
#include <oecs/io/file.hpp>
#include <oecs/snapshot/frame.hpp>

#include <fstream>

namespace oecs {
class GameInstance;
class World;
} // namespace oecs

namespace oecs::detail {

template <class Use> auto with_frame(std::string_view bytes, const LoadOptions& options, Use use) {
    return with_context([] { return "load"; }, [&] { return use(Frame{bytes, options.max_bytes}); });
}

template <class Use> auto with_frame(std::istream& in, const LoadOptions& options, Use use) {
    return with_context([] { return "load"; }, [&] { return use(Frame{read_frame(in, options), options.max_bytes}); });
}

inline std::string read_snapshot_file(const std::filesystem::path& path, const LoadOptions& options) {
    std::ifstream in = open_file(path);
    std::string bytes = read_frame(in, options);
    // A file holds nothing else, so a byte more is refused.
    if (in.peek() != std::ifstream::traits_type::eof()) {
        bytes.push_back('\0');
    }
    return bytes;
}

template <class Use> auto with_frame(const std::filesystem::path& path, const LoadOptions& options, Use use) {
    return with_context([&] { return "load " + path_text(path); },
                        [&] {
                            return use(Frame{read_snapshot_file(path, options), options.max_bytes});
                        });
}

/// Loads into a world that is at rest, which takes its game, save version and tick from `header`.
std::vector<std::string> load_frame(World& world, const Frame& frame, const SnapshotHeader& header,
                                    const LoadOptions& options);

/// Loads into a world that is at rest and keeps its game and save version. A snapshot with a lower version goes through
/// the upgrade of `instance`, and is refused if that is null.
std::vector<std::string> load_as_game(World& world, GameInstance* instance, const Frame& frame,
                                      const LoadOptions& options);

} // namespace oecs::detail
