#include <oecs/history/format/old_steps.hpp>

#include <oecs/history/format/records.hpp>
#include <oecs/history/format/step_codec.hpp>
#include <oecs/history/rows/bytes.hpp>
#include <oecs/history/store/step_store.hpp>
#include <oecs/io/checksum.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/io/file.hpp>
#include <oecs/io/signatures.hpp>
#include <oecs/schema/bytes.hpp>
#include <oecs/snapshot/frame.hpp>
#include <oecs/snapshot/value_codec.hpp>

#include <istream>

namespace oecs::detail {

namespace {

std::string repacked(std::string_view row, const RowCodec& codec) {
    const PackDocument document{row};
    std::string packed;
    codec.pack(ValueReader{row.size()}.read(codec.type(), document.root()).data(), packed);
    return packed;
}

void repack(WriteGroup& group, const RowCodec& codec) {
    std::string bytes;
    std::vector<Chunk> chunks = group.chunks;
    for (std::size_t index = 0; index < chunks.size(); ++index) {
        const char* start = group.bytes.data() + std::exchange(chunks[index].offset, bytes.size());
        ByteReader rows{ChunkReader{group, codec, index}.values()};
        for (bytes.append(start, rows.rest().data()); !rows.empty();) {
            append_text(bytes, repacked(rows.text(), codec));
        }
    }
    group.bytes = std::move(bytes);
    group.chunks = std::move(chunks);
}

// Reads one record after another.
class OldRecords {
public:
    OldRecords(std::istream& in, std::uint64_t max_bytes) : in_(in), max_bytes_(max_bytes) {}

    /// False at the end, be it clean or torn.
    bool next() {
        offset += body.empty() ? 0 : record_head_bytes + body.size();
        std::string head;
        body.clear();
        append_from(in_, record_head_bytes, head);
        torn = !head.empty();
        if (head.size() < record_head_bytes) {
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
        append_from(in_, size, body);
        if (body.size() < size) {
            refuse_if_whole(big_endian(std::string_view{head}.substr(11)));
            return false;
        }
        if (checksum(body) + position_++ != big_endian(std::string_view{head}.substr(11))) {
            refuse_unless_zeroed(body.insert(0, head), "the checksum of a record is wrong");
            return false;
        }
        return true;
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
        for (; !block.empty(); block.clear(), append_from(in_, 1U << 16U, block)) {
            if (block.find_first_not_of('\0') != std::string::npos) {
                throw Error{"it is damaged: " + fault};
            }
        }
    }

    // A record that seems to run past the end is not torn if a sound one is there: then its size is damaged.
    void refuse_if_whole(std::uint64_t expected) const {
        std::size_t size = 0;
        try {
            size = PackDocument{body, PackDocument::Rest::Allowed}.size();
        } catch (const Error&) {
            return;
        }
        if (checksum(std::string_view{body}.substr(0, size)) + position_ == expected) {
            throw Error{"it is damaged: the size of a record is wrong"};
        }
    }

    std::istream& in_;
    std::uint64_t max_bytes_;
    std::uint64_t position_ = 0;
};

} // namespace

void repack_old_rows(Step& step, const RecordedTypes& types) {
    for (WriteGroup& group : step.writes) {
        if (const RowCodec& codec = types.codec(group.number); !codec.is_fixed()) {
            repack(group, codec);
        }
    }
    if (!step.extras || (step.extras->unposted.empty() && !step.extras->loaded_previous)) {
        return;
    }
    StepExtras extras = *step.extras;
    for (UnpostedRun& run : extras.unposted) {
        if (const RowCodec& codec = types.codec(run.number); run.last_row && !codec.is_fixed()) {
            run.last_row = repacked(*run.last_row, codec);
        }
    }
    if (extras.loaded_previous) {
        Step previous = *extras.loaded_previous;
        repack_old_rows(previous, types);
        extras.loaded_previous = std::make_shared<const Step>(std::move(previous));
    }
    step.extras = std::make_shared<const StepExtras>(std::move(extras));
}

OpenedRecording read_old_recording(std::istream& in, std::uint64_t size, const OpenRecordingOptions& options) {
    OldRecords records{in, options.max_record_bytes};
    StepDecoder decoder{RowForm::Version1};
    std::optional<History> history;
    const auto read_next = [&] {
        if (!records.next()) {
            return false;
        }
        std::optional<Step> step = decoder.read(records.body);
        if (step && !history) {
            history.emplace(*step, decoder.types()).set_max_bytes(options.max_bytes);
            history->store().plan_store({.max_disk_bytes = StoreOptions::unlimited});
        } else if (step) {
            step->cause = step->cause < history->last() ? step->cause : std::nullopt;
            history->tip().apply(*step);
            history->append(*step);
        }
        return true;
    };
    while (with_context([&] { return "byte " + std::to_string(records.offset); }, read_next)) {
        report_progress({.progress = options.progress},
                        std::min(1.0, static_cast<double>(records.offset) / static_cast<double>(size)));
    }
    if (!history) {
        throw Error{"the recording is cut short before its first moment"};
    }
    std::vector<std::string> warnings;
    if (records.torn) {
        warnings.push_back(torn_warning(records.offset));
    }
    if (const std::string failure = history->store().take_failure(); !failure.empty()) {
        throw Error{"it is larger than the history's memory limit, and " + failure};
    }
    history->store().close_file();
    return {std::move(*history), std::move(warnings)};
}

} // namespace oecs::detail
