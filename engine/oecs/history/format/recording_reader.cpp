#include <oecs/history/recording_file.hpp>

#include <oecs/core/world.hpp>
#include <oecs/history/format/recording_origin.hpp>
#include <oecs/history/rows/image.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/io/file.hpp>
#include <oecs/snapshot/frame.hpp>

#include <fstream>

namespace oecs {

using detail::recording_magic;

namespace {

std::uint64_t big_endian(std::string_view bytes) {
    std::uint64_t number = 0;
    for (const char byte : bytes) {
        number = number << 8U | static_cast<std::uint8_t>(byte);
    }
    return number;
}

void read_header(std::istream& in) {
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
    if (const int version = static_cast<std::uint8_t>(header.back());
        version == 0 || version > detail::recording_version) {
        if (version == 0 || version >= 0x80) {
            throw Error{"it is damaged: its version is wrong"};
        }
        throw Error{"the recording has format version " + std::to_string(version) + ", and this program reads up to " +
                    std::to_string(detail::recording_version) + "; open it with a newer oecs"};
    }
}

// Reads one record after another.
class Records {
public:
    Records(std::istream& in, std::uint64_t max_bytes) : in_(in), max_bytes_(max_bytes) {}

    /// False at the end, be it clean or torn.
    bool next() {
        offset += body.empty() ? 0 : detail::record_head_bytes + body.size();
        std::string head;
        body.clear();
        detail::append_from(in_, detail::record_head_bytes, head);
        torn = !head.empty();
        if (head.size() < detail::record_head_bytes) {
            return false;
        }
        const std::uint64_t size = big_endian(std::string_view{head}.substr(2, 8));
        if (head[0] != '\x93' || head[1] != '\xCF' || head[10] != '\xCF' || size == 0) {
            refuse_unless_zeroed(head, "no record begins here");
            return false;
        }
        if (size > max_bytes_) {
            throw Error{"a record of " + std::to_string(size) + " bytes is over the limit of " +
                        std::to_string(max_bytes_) + " bytes"};
        }
        detail::append_from(in_, size, body);
        if (body.size() < size) {
            refuse_if_whole(big_endian(std::string_view{head}.substr(11)));
            return false;
        }
        if (detail::record_checksum(body, position_++) != big_endian(std::string_view{head}.substr(11))) {
            refuse_unless_zeroed(body.insert(0, head), "the checksum of a record is wrong");
            return false;
        }
        return true;
    }

    /// The place after the record that has been read last, if `types` are known by then.
    [[nodiscard]] detail::RecordPlace end(std::uint32_t types) const {
        return {offset + detail::record_head_bytes + body.size(), position_, types};
    }

    std::string body;
    std::uint64_t offset = recording_magic.size() + 1;
    bool torn = false;

private:
    // A file system that lost power can leave zeros in place of the last writes, or of their last sectors.
    void refuse_unless_zeroed(std::string_view record, const std::string& fault) {
        constexpr std::uint64_t sector = 512;
        const std::uint64_t last_sector = (offset + record.size() - 1) / sector * sector;
        std::string block{record.substr(std::max(last_sector, offset) - offset)};
        for (; !block.empty(); block.clear(), detail::append_from(in_, 1U << 16U, block)) {
            if (block.find_first_not_of('\0') != std::string::npos) {
                throw Error{"it is damaged: " + fault};
            }
        }
    }

    // A record that seems to run past the end is not torn if a sound one is there: then its size is damaged.
    void refuse_if_whole(std::uint64_t expected) const {
        std::size_t size = 0;
        try {
            size = detail::PackDocument{body, detail::PackDocument::Rest::Allowed}.size();
        } catch (const Error&) {
            return;
        }
        if (detail::record_checksum(std::string_view{body}.substr(0, size), position_) == expected) {
            throw Error{"it is damaged: the size of a record is wrong"};
        }
    }

    std::istream& in_;
    std::uint64_t max_bytes_;
    std::uint64_t position_ = 0;
};

OpenedRecording read_recording(const std::filesystem::path& file, const OpenRecordingOptions& options) {
    detail::RecordingOrigin origin{detail::FileVersion{file}};
    std::ifstream in = detail::open_file(file);
    std::error_code unknown;
    const auto size = static_cast<double>(std::filesystem::file_size(file, unknown));
    read_header(in);
    Records records{in, options.max_record_bytes};
    detail::StepDecoder decoder;
    std::optional<History> history;
    const auto read_next = [&] {
        if (!records.next()) {
            return false;
        }
        std::optional<Step> step = decoder.read(records.body);
        if (!step) {
            return true;
        }
        if (!history) {
            history.emplace(*step, decoder.types()).set_max_bytes(options.max_bytes);
        } else {
            step->cause = step->cause < history->last() ? step->cause : std::nullopt;
            history->tip().apply(*step);
            history->append(std::move(*step));
        }
        origin.places.add(records.end(decoder.types()->size()), history->first());
        return true;
    };
    while (detail::with_context([&] { return "byte " + std::to_string(records.offset); }, read_next)) {
        detail::report_progress({.progress = options.progress},
                                std::min(1.0, static_cast<double>(records.offset) / size));
    }
    if (!history) {
        throw Error{"the recording is cut short before its first moment"};
    }
    const World scratch;
    detail::Contents check{scratch};
    history->tip().fill(check);

    history->origin = {std::make_shared<const detail::RecordingOrigin>(std::move(origin)), history->last()};

    std::vector<std::string> warnings;
    if (records.torn) {
        warnings.push_back("the recording ends in the middle of a step, at byte " + std::to_string(records.offset) +
                           "; all before that was read");
    }
    if (history->first() > 0) {
        warnings.push_back("the recording is larger than the history's limit, so it is shown from tick " +
                           std::to_string(history->tick_at(history->first())));
    }
    return {std::move(*history), std::move(warnings)};
}

} // namespace

OpenedRecording open_recording(const std::filesystem::path& file, const OpenRecordingOptions& options) {
    return detail::with_context([&] { return "open " + detail::path_text(file); },
                                [&] { return read_recording(file, options); });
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
