#include <oecs/snapshot/snapshot.hpp>

#include <oecs/io/output.hpp>
#include <oecs/snapshot/detail/source.hpp>
#include <oecs/snapshot/world_reader.hpp>
#include <oecs/snapshot/world_writer.hpp>

namespace oecs {

using detail::with_context;

namespace {

template <class Source> std::vector<std::string> load_source(World& world, Source& source, const LoadOptions& options) {
    detail::require_at_rest(world, "load");
    return detail::with_frame(source, options, [&](const detail::Frame& frame) {
        return detail::load_frame(world, frame, frame.header(), options);
    });
}

} // namespace

std::vector<std::string> detail::load_frame(World& world, const Frame& frame, const SnapshotHeader& header,
                                            const LoadOptions& options) {
    WorldReader reader{world, frame, options};
    reader.match_types();
    reader.read_tables();
    reader.read_commands();
    reader.read_progress(header);
    return reader.commit();
}

std::string save_to_bytes(const World& world, const SaveOptions& options) {
    detail::require_at_rest(world, "save", true);
    return with_context([] { return "save"; }, [&] { return detail::write_world(world, options); });
}

void save(const World& world, const std::filesystem::path& path, const SaveOptions& options) {
    detail::require_at_rest(world, "save", true);
    with_context([&] { return "save " + detail::path_text(path); },
                 [&] { detail::replace_file(path, detail::FileKind::Snapshot, detail::write_world(world, options)); });
}

void save(const World& world, std::ostream& out, const SaveOptions& options) {
    const std::string bytes = save_to_bytes(world, options);
    if (!out.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) {
        throw Error{"save: the stream could not be written to"};
    }
}

std::vector<std::string> load(World& world, const std::filesystem::path& path, const LoadOptions& options) {
    return load_source(world, path, options);
}

std::vector<std::string> load(World& world, std::istream& in, const LoadOptions& options) {
    return load_source(world, in, options);
}

std::vector<std::string> load_from_bytes(World& world, std::string_view bytes, const LoadOptions& options) {
    return load_source(world, bytes, options);
}

SnapshotHeader read_snapshot_header(const std::filesystem::path& path) {
    return with_context([&] { return "load " + detail::path_text(path); },
                        [&] {
                            std::ifstream in = detail::open_file(path);
                            return detail::read_frame_header(in);
                        });
}

SnapshotHeader read_snapshot_header(std::istream& in) {
    return with_context([] { return "load"; }, [&] { return detail::read_frame_header(in); });
}

} // namespace oecs
