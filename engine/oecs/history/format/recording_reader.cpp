#include <oecs/history/format/recording_reader.hpp>

#include <oecs/history/capture/step_builder.hpp>
#include <oecs/history/format/records.hpp>
#include <oecs/history/rows/bytes.hpp>
#include <oecs/history/store/step_store.hpp>
#include <oecs/io/checksum.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/io/file.hpp>
#include <oecs/io/signatures.hpp>
#include <oecs/schema/bytes.hpp>
#include <oecs/snapshot/frame.hpp>
#include <oecs/systems/game.hpp>

namespace oecs::detail {

namespace {

/// The blocks of one run, as the file lists them.
struct Line {
    std::vector<IndexedBlock> blocks{};
    std::vector<Bookmark> bookmarks{};
    std::string name{};
    Moment fork = 0;
};

class RecordingReader {
public:
    RecordingReader(const std::filesystem::path& path, const OpenRecordingOptions& options)
        : file_(std::make_shared<const RandomFile>(path, false)), size_(file_->size()), options_(options) {}

    OpenedRecording read() {
        if (!read_index()) {
            scan();
        }
        std::erase_if(lines_, [](const Line& line) { return !start_of(line); });
        if (lines_.empty()) {
            throw Error{damage_.empty() ? "the recording is cut short before its first moment" : damage_};
        }
        base_ = *start_of(lines_[0]);
        auto first = std::make_unique<StepStore>(types_);
        first->source = path_text(file_->path());
        first->set_max_bytes(options_.max_bytes);
        fill(*first, lines_[0]);
        History history{with_readable_end(std::move(first))};
        history.set_max_bytes(options_.max_bytes);
        std::vector<Branch> branches;
        for (const Line& line : Span<const Line>{lines_.data() + 1, lines_.size() - 1}) {
            std::unique_ptr<StepStore> steps = history.store().sibling(types_);
            if (*start_of(line) == base_ && line.fork - base_ <= history.last()) {
                fill(*steps, line);
                const Moment fork = std::min(line.fork - base_, steps->last());
                branches.push_back({branches.size() + 1, fork, History{std::move(steps)}, line.name});
            }
        }
        return {std::move(history), std::move(warnings_), std::move(branches)};
    }

private:
    /// Returns the body of the record at that offset, or nothing if no sound one is there.
    [[nodiscard]] std::optional<std::string> record_at(std::uint64_t offset) const {
        const std::string head = file_->read(offset, record_head_bytes);
        if (head.size() < record_head_bytes || !head.starts_with("\x93\xCF") || head[10] != '\xCF') {
            return std::nullopt;
        }
        const std::uint64_t size = big_endian(std::string_view{head}.substr(2, 8));
        if (size > size_ - std::min(size_, offset + record_head_bytes)) {
            return std::nullopt;
        }
        check_size(size);
        std::string body = file_->read(offset + record_head_bytes, size);
        return checksum(body) == big_endian(std::string_view{head}.substr(11)) ? std::optional{std::move(body)}
                                                                               : std::nullopt;
    }

    void check_size(std::uint64_t size) const {
        if (size > options_.max_record_bytes) {
            throw Error{"a record of " + std::to_string(size) + " bytes is over the limit of " +
                        std::to_string(options_.max_record_bytes) + " bytes"};
        }
    }

    void check_block(const IndexedBlock& block) const {
        const BlockHead& head = block.head;
        for (const BlockHead::Piece& piece : {head.outlines, head.details}) {
            check_size(std::max(piece.size, piece.stored_size));
        }
        if ((head.first | head.count | block.offset) >> 48U != 0 || (head.is_keyframe() && head.count > 0)) {
            throw Error{"a block is out of place"};
        }
    }

    static std::optional<Moment> start_of(const Line& line) {
        const auto found = std::ranges::find_if(line.blocks, [](const IndexedBlock& block) {
            return (block.head.flags & (BlockHead::Keyframe | BlockHead::Light)) == BlockHead::Keyframe;
        });
        return found != line.blocks.end() ? std::optional{found->head.first} : std::nullopt;
    }

    Line read_line(PackValue map) const {
        Line line{.bookmarks = read_bookmarks(map.at("bookmarks"))};
        for (const PackValue piece : map.at("blocks").items()) {
            for (ByteReader in{piece.as_bytes()}; !in.empty();) {
                const auto block = in.read<IndexedBlock>();
                check_block(block);
                if ((!line.blocks.empty() && block.head.first != line.blocks.back().head.end()) ||
                    block.offset + block.head.stored_size() > size_) {
                    throw Error{"a block is out of place"};
                }
                line.blocks.push_back(block);
            }
        }
        return line;
    }

    bool read_index() {
        const std::optional<std::string> trailer = record_at(size_ - std::min<std::uint64_t>(size_, trailer_bytes));
        const std::optional<std::string> body =
            trailer && trailer->find("index_at") != std::string::npos
                ? record_at(ByteReader{PackDocument{*trailer}.root().at("index_at").as_bytes()}.read<std::uint64_t>())
                : std::nullopt;
        if (!body) {
            return false;
        }
        with_context([] { return "its index"; },
                     [&] {
                         const PackDocument index{*body};
                         read_types_and_names(index.root(), body->size(), *types_);
                         lines_.push_back(read_line(index.root()));
                         if (const std::optional<PackValue> branches = index.root().find("branches")) {
                             for (const PackValue branch : branches->items()) {
                                 Line& line = lines_.emplace_back(read_line(branch));
                                 line.name = branch.at("name").as_bytes();
                                 line.fork = branch.at("fork").as_unsigned();
                             }
                         }
                     });
        return true;
    }

    // A block that begins before the run's end cuts the run there, which is how a file follows a branch.
    void take_block(const IndexedBlock& block) {
        const BlockHead& head = block.head;
        std::vector<IndexedBlock>& blocks = lines_[0].blocks;
        const bool restarts = (head.flags & BlockHead::Restarts) != 0;
        while (!blocks.empty() && (restarts || blocks.back().head.end() > head.first ||
                                   (head.is_keyframe() && blocks.back().head.first == head.first))) {
            blocks.pop_back();
        }
        if (!blocks.empty() && blocks.back().head.end() < head.first) {
            const BlockHead before = blocks.back().head;
            blocks.push_back({{.first = before.end(),
                               .count = head.first - before.end(),
                               .least_tick = before.most_tick,
                               .most_tick = std::max(before.most_tick, head.least_tick)},
                              0});
        }
        if (head.count > 0 || head.is_keyframe()) {
            blocks.push_back(block);
        }
        backlog_position_ = head.backlog_position;
    }

    /// Takes the record that ends at `end`, and returns where the next begins.
    std::uint64_t take_record(const std::string& body, std::uint64_t end) {
        const PackDocument document{body};
        const PackValue record = document.root();
        if (const std::optional<PackValue> head = record.find("block")) {
            const IndexedBlock block{ByteReader{head->as_bytes()}.read<BlockHead>(), end};
            check_block(block);
            end += block.head.stored_size();
            if (end <= size_ && (block.head.flags & BlockHead::OfBranch) == 0) {
                take_block(block);
            }
        } else if (const std::optional<PackValue> place = record.find("backlog")) {
            backlog_ = ByteReader{place->as_bytes()}.read<decltype(backlog_)>();
            end = std::max(end, std::min(backlog_[0], size_) + std::min(backlog_[1], size_));
        } else if (record.find("recorded") && !record.find("blocks")) {
            read_types_and_names(record, body.size(), *types_);
        } else if (const std::optional<PackValue> bookmarks = record.find("bookmarks")) {
            lines_[0].bookmarks = read_bookmarks(*bookmarks);
        }
        return end;
    }

    /// Returns the offset of the first sound record from there on, or the file's size.
    [[nodiscard]] std::uint64_t next_record(std::uint64_t offset) const {
        constexpr std::uint64_t window = std::uint64_t{1} << 20U;
        constexpr std::string_view start{"\x93\xCF\0\0\0\0", 6};
        // Each false start may cost a read of the rest of the file.
        for (int tries = 64; offset < size_; offset += window) {
            const std::string bytes = file_->read(offset, window + start.size());
            for (std::size_t at = bytes.find(start); at < window && tries-- > 0; at = bytes.find(start, at + 1)) {
                if (record_at(offset + at)) {
                    return offset + at;
                }
            }
        }
        return size_;
    }

    void scan() {
        lines_.emplace_back();
        for (std::uint64_t offset = recording_magic.size() + 1; offset < size_;) {
            const std::optional<std::string> body = record_at(offset);
            const auto take = [&] { return take_record(*body, offset + record_head_bytes + body->size()); };
            const std::uint64_t next =
                body ? with_context([&] { return "byte " + std::to_string(offset); }, take) : next_record(offset + 1);
            if (next > size_ || (!body && next == size_)) {
                torn_at_ = offset;
            } else if (!body) {
                damage_ = "it is damaged from byte " + std::to_string(offset) + " to byte " + std::to_string(next);
                warnings_.push_back(damage_ + "; the steps that were there are lost");
                backlog_position_ = 0;
            }
            offset = next;
            report_progress({.progress = options_.progress},
                            std::min(1.0, static_cast<double>(offset) / static_cast<double>(size_)));
        }
    }

    void fill(StepStore& steps, const Line& line) {
        for (auto [head, offset] : line.blocks) {
            if (steps.blocks().empty() && (head.first != base_ || !head.is_keyframe())) {
                continue;
            }
            head.first -= base_;
            // A branch shares the blocks from before its fork.
            std::shared_ptr<Block> own;
            std::shared_ptr<Block>& block = lines_.size() > 1 && offset != 0 ? by_offset_[offset] : own;
            if (!block || block->head().first != head.first || block->head().count != head.count) {
                block = std::make_shared<Block>(head,
                                                Block::Place{.file = offset != 0 ? file_ : nullptr, .offset = offset});
            }
            steps.add(block);
        }
        for (const Bookmark& bookmark : line.bookmarks) {
            if (bookmark.moment >= base_ &&
                (steps.bookmarks.empty() || bookmark.moment - base_ > steps.bookmarks.back().moment)) {
                steps.bookmarks.push_back({bookmark.moment - base_, bookmark.note});
            }
        }
    }

    void find_code(StepStore& steps) const {
        if (steps.make_game || std::ranges::none_of(steps.blocks(), &Block::is_light)) {
            return;
        }
        const Step keyframe = steps.read_keyframe(steps.keyframe_of(steps.last()), StepDepth::Notes);
        const std::string game = keyframe.extras && keyframe.extras->reset ? keyframe.extras->reset->game : "";
        if (options_.find_code) {
            steps.make_game = options_.find_code(game);
        } else if (const std::optional<GameInfo> built_in = find_game(game)) {
            steps.make_game = code_of_game(*built_in);
        }
    }

    /// A history needs its last moment. If that cannot be had, it ends at the latest that can.
    std::unique_ptr<StepStore> with_readable_end(std::unique_ptr<StepStore> steps) {
        const Moment whole = steps->last();
        std::string why;
        for (;;) {
            const Moment start = steps->keyframe_of(steps->last()).head().first;
            std::optional<Image> image;
            Moment reached = start;
            try {
                find_code(*steps);
                image = steps->image(start);
                for (; reached < steps->last(); ++reached) {
                    steps->move_on(*image, reached, reached + 1);
                }
                steps->set_tip(std::move(*image));
                break;
            } catch (const Unreadable& cause) {
                why = why.empty() ? cause.what() : why;
                if (!image && start == steps->first()) {
                    throw Error{why.substr(why.starts_with(steps->source) ? steps->source.size() + 2 : 0)};
                }
                // A block is kept whole or not at all if its details are not at hand.
                const Block* block = steps->block_of(image ? reached : start - 1);
                const bool cuts_within = image && reached > block->head().first && !block->is_light();
                steps = cuts_within ? steps->slice(steps->first(), reached, types_)
                                    : steps->up_to_block(image ? *block : steps->keyframe_of(start));
            }
        }
        if (!why.empty()) {
            warnings_.push_back(why.substr(why.starts_with(steps->source) ? steps->source.size() + 2 : 0) +
                                "; it is shown up to tick " + std::to_string(steps->tip().clock().tick));
        }
        const bool recovers = steps->last() == whole && backlog_position_ != 0 && backlog_[1] <= size_;
        const Moment before = steps->last();
        if (recovers) {
            recover_steps(*steps, file_->read(backlog_[0], backlog_[1]), backlog_position_);
        }
        if (torn_at_ && before == steps->last()) {
            warnings_.push_back(torn_warning(*torn_at_));
        }
        std::erase_if(steps->bookmarks, [&](const Bookmark& bookmark) { return bookmark.moment > steps->last(); });
        return steps;
    }

    std::shared_ptr<const RandomFile> file_;
    std::uint64_t size_;
    const OpenRecordingOptions& options_;
    std::shared_ptr<RecordedTypes> types_ = std::make_shared<RecordedTypes>();
    /// The first is the run itself, and the others are its branches.
    std::vector<Line> lines_;
    /// The file's number for the first moment, which the history counts as 0.
    Moment base_ = 0;
    std::unordered_map<std::uint64_t, std::shared_ptr<Block>> by_offset_;
    /// The offset and the size of the backlog, and the place in it from which the steps are in no block.
    std::array<std::uint64_t, 2> backlog_{};
    std::uint64_t backlog_position_ = 0;
    std::optional<std::uint64_t> torn_at_;
    std::string damage_;
    std::vector<std::string> warnings_;
};

} // namespace

OpenedRecording read_recording(const std::filesystem::path& path, const OpenRecordingOptions& options) {
    return RecordingReader{path, options}.read();
}

} // namespace oecs::detail
