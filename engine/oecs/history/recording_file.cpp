#include <oecs/history/recording_file.hpp>

#include <oecs/core/world.hpp>
#include <oecs/history/format/old_steps.hpp>
#include <oecs/history/format/recording_reader.hpp>
#include <oecs/history/format/recording_writer.hpp>
#include <oecs/io/error_context.hpp>

#include <fstream>

namespace oecs {

using detail::recording_magic;
using detail::StepStore;

namespace {

int read_version(std::istream& in) {
    std::string header;
    detail::append_from(in, recording_magic.size() + 1, header);
    if (header.empty()) {
        throw Error{"the file is empty"};
    }
    if (header.size() <= recording_magic.size() && recording_magic.starts_with(header)) {
        throw Error{"the recording is cut short before its first moment"};
    }
    if (!header.starts_with(recording_magic)) {
        throw Error{detail::starts_as_snapshot(header) ? "this is a snapshot, not a recording"
                                                       : "this is not an oecs recording"};
    }
    const int version = static_cast<std::uint8_t>(header.back());
    if (version == 0 || version >= 0x80) {
        throw Error{"it is damaged: its version is wrong"};
    }
    if (version > detail::recording_version) {
        throw Error{"the recording has format version " + std::to_string(version) + ", and this program reads up to " +
                    std::to_string(detail::recording_version) + "; open it with a newer oecs"};
    }
    return version;
}

OpenedRecording read_any_version(const std::filesystem::path& file, const OpenRecordingOptions& options) {
    std::ifstream in = detail::open_file(file);
    const detail::FileVersion as_read{file};
    const int version = read_version(in);
    std::error_code unknown;
    if (version > 1 && !std::filesystem::is_regular_file(file, unknown)) {
        throw Error{"it is a pipe or a device; write the recording to a file first"};
    }
    OpenedRecording opened = version == 1
                                 ? detail::read_old_recording(in, std::filesystem::file_size(file, unknown), options)
                                 : detail::read_recording(file, options);
    opened.history.store().source = detail::path_text(file);
    opened.history.store().source_version = as_read;
    const World scratch;
    detail::Contents check{scratch};
    opened.history.tip().fill(check);
    return opened;
}

std::unique_ptr<StepStore> closed_slice(const History& history, Moment from, Moment to, bool with_detail) {
    const StepStore& steps = history.store();
    if (to < steps.last() && history.needs_code(to) && !history.can_remake()) {
        to = steps.segment_end(to);
    }
    std::unique_ptr<StepStore> slice = steps.slice(from, to, steps.types, with_detail);
    slice->close_block();
    if (history.needs_code(to) && !slice->blocks().back()->head().is_keyframe() && !with_detail) {
        slice->add_keyframe(to == steps.last() ? steps.tip().keyframe() : steps.image(to).keyframe());
    }
    return slice;
}

} // namespace

OpenedRecording open_recording(const std::filesystem::path& file, const OpenRecordingOptions& options) {
    return detail::with_context([&] { return "open " + detail::path_text(file); },
                                [&] { return read_any_version(file, options); });
}

void save_recording(const History& history, const std::filesystem::path& file, Moment from, Moment to,
                    const SaveRecordingOptions& options) {
    const auto save = [&] {
        if (from > to) {
            throw Error{"the range ends before it starts"};
        }
        (void)history.segment_start(to);
        while (from > history.first() && !(history.next_system_at(from).empty() && history.is_at_rest(from))) {
            --from;
        }
        if (history.needs_code(from) && !history.can_remake()) {
            from = history.segment_start(from);
        }
        std::vector<detail::SavedBranch> branches;
        for (const Branch& branch : options.branches) {
            if (branch.fork >= from && branch.fork <= to && branch.history.first() <= from) {
                branches.push_back({branch.name, branch.fork,
                                    closed_slice(branch.history, from, branch.history.last(), options.with_detail)});
            }
        }
        detail::write_recording(file, *closed_slice(history, from, to, options.with_detail), branches,
                                options.progress);
    };
    detail::with_context([&] { return "record to " + detail::path_text(file); }, save);
}

void save_recording(const History& history, const std::filesystem::path& file) {
    save_recording(history, file, history.first(), history.last());
}

bool is_recording(const std::filesystem::path& file) {
    std::error_code unknown;
    std::string header;
    if (std::ifstream in; std::filesystem::is_regular_file(file, unknown) && (in.open(file, std::ios::binary), in)) {
        detail::append_from(in, recording_magic.size(), header);
    }
    return header == recording_magic;
}

} // namespace oecs
