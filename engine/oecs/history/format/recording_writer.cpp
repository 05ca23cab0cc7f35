#include <oecs/history/format/recording_writer.hpp>

#include <oecs/history/rows/bytes.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/snapshot/frame.hpp>

namespace oecs::detail {

namespace {

// A file up to this size is written anew when it is finished, since its backlog would be much of it.
constexpr std::uint64_t longest_rewritten = std::uint64_t{64} << 20U;

template <class Fill> std::string record_of(Fill fill) {
    std::string body;
    MapWriter map{body};
    fill(body, map);
    std::string record;
    append_record(record, body);
    return record;
}

std::string block_record(const BlockHead& head) {
    std::string record;
    append_block_record(record, head);
    return record;
}

using Indexed = std::function<IndexedBlock(const Block&)>;

void write_line(MapWriter& map, const StepStore& steps, const Indexed& indexed) {
    constexpr std::size_t most_in_a_piece = max_pack_bytes / sizeof(IndexedBlock);
    const StepStore::Blocks& blocks = steps.blocks();
    PackWriter& out = map.key("blocks").array((blocks.size() + most_in_a_piece - 1) / most_in_a_piece);
    std::string piece;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        piece += bytes_of(indexed(*blocks[i]));
        if ((i + 1) % most_in_a_piece == 0 || i + 1 == blocks.size()) {
            out.binary(std::exchange(piece, {}));
        }
    }
    write_bookmarks(map, steps.bookmarks);
}

// `offset` is where these bytes go in the file.
std::string index_and_trailer(std::uint64_t offset, const StepStore& steps, const std::vector<SavedBranch>& branches,
                              const Indexed& indexed) {
    std::string bytes = record_of([&](std::string& body, MapWriter& map) {
        write_types_and_names(body, map, *steps.types, 1, 1);
        write_line(map, steps, indexed);
        map.list("branches", branches, [&](PackWriter& /*out*/, const SavedBranch& branch) {
            MapWriter line{body};
            line.key("name").text_or_binary(branch.name);
            line.key("fork").unsigned_integer(branch.fork);
            write_line(line, *branch.steps, indexed);
        });
    });
    append_trailer(bytes, offset);
    return bytes;
}

std::uint64_t next_writer_id() {
    static std::atomic<std::uint64_t> last{0};
    return ++last;
}

} // namespace

void write_recording(const std::filesystem::path& path, const StepStore& steps,
                     const std::vector<SavedBranch>& branches, const oecs::Progress& progress) {
    OutputFile out{path, FileKind::Recording};
    std::uint64_t size = 0;
    const auto write = [&](std::string_view bytes) {
        out.write(bytes);
        size += bytes.size();
    };
    write(recording_header() +
          record_of([&](std::string& body, MapWriter& map) { write_types_and_names(body, map, *steps.types, 1, 1); }));
    std::unordered_map<std::uint64_t, IndexedBlock> written;
    const auto write_blocks = [&](const StepStore& line, std::uint64_t flags) {
        for (const std::shared_ptr<Block>& block : line.blocks()) {
            if (const auto [known, is_new] = written.try_emplace(block->id()); is_new) {
                auto& [head, offset] = known->second;
                const std::string bytes = block->stored(head);
                head.flags |= flags;
                head.backlog_position = 0;
                write(block_record(head));
                offset = size;
                write(bytes);
            }
            report_progress({.progress = progress}, std::min(1.0, static_cast<double>(written.size()) /
                                                                      static_cast<double>(steps.blocks().size())));
        }
    };
    write_blocks(steps, 0);
    for (const SavedBranch& branch : branches) {
        write_blocks(*branch.steps, BlockHead::OfBranch);
    }
    write(index_and_trailer(size, steps, branches, [&](const Block& block) { return written.at(block.id()); }));
    out.commit();
}

template <class Action> auto RecordingWriter::naming(Action action) const {
    return with_context([&] { return (use_ == Use::Store ? "keep the history in " : "record to ") + path_text(path_); },
                        action);
}

RecordingWriter::RecordingWriter(std::filesystem::path path, Use use)
    : path_(std::move(path)), use_(use), id_(next_writer_id()) {
    naming([&] { out_.emplace(path_, FileKind::Recording, OutputFile::Use::Growing); });
}

RecordingWriter::~RecordingWriter() {
    if (std::error_code ignored; use_ == Use::Store && file_ && file_->is_at_path()) {
        std::filesystem::remove(path_, ignored);
    }
}

void RecordingWriter::write(std::string_view bytes) {
    out_->write(bytes);
    size_ += bytes.size();
}

std::size_t RecordingWriter::begin(const StepStore& steps) {
    return naming([&] {
        end_ = steps.first();
        if (use_ == Use::Store) {
            const auto in_memory = std::ranges::find_if(steps.blocks(), &Block::memory_bytes);
            const auto& from = in_memory != steps.blocks().end() ? *in_memory : steps.blocks().back();
            end_ = steps.keyframe_of(from->head().first).head().first;
        }
        write(recording_header());
        write_news(steps);
        out_->commit();
        std::error_code fault;
        if (std::filesystem::is_regular_file(path_, fault)) {
            file_ = std::make_shared<const RandomFile>(path_, true);
        }
        if (use_ == Use::Store) {
            disk_limit_ = std::filesystem::space(path_, fault).available / 2;
            steps.store_plan()->name.empty() ? (void)std::filesystem::remove(path_, fault) : void();
        }
        return move_blocks();
    });
}

std::size_t RecordingWriter::follow(const StepStore& steps) {
    return naming([&] {
        write_news(steps);
        const std::size_t freed = move_blocks();
        if (use_ == Use::Store && steps.store_plan()->max_disk_bytes != StoreOptions::unlimited) {
            thin(steps, std::min(disk_limit_, steps.store_plan()->max_disk_bytes));
        }
        return freed;
    });
}

void RecordingWriter::write_news(const StepStore& steps) {
    const RecordedTypes& types = *steps.types;
    if (types_written_ < types.size() || names_written_ < types.name_count()) {
        write(record_of([&](std::string& body, MapWriter& map) {
            write_types_and_names(body, map, types, std::exchange(types_written_, types.size()),
                                  std::exchange(names_written_, types.name_count()));
        }));
    }
    write_blocks(steps);
    if (bookmarks_ != steps.bookmarks) {
        bookmarks_ = steps.bookmarks;
        write(record_of([&](std::string& /*body*/, MapWriter& map) { write_bookmarks(map, bookmarks_); }));
    }
}

void RecordingWriter::write_blocks(const StepStore& steps) {
    // The backlog takes over from the file only where no step lies between the two, in the open block.
    const std::uint64_t position = backlog_size_ > 0 && steps.open_outlines().size() == 0 ? steps.backlog_position : 0;
    const StepStore::Blocks& blocks = steps.blocks();
    for (auto next = std::ranges::lower_bound(blocks, end_, {}, [](const auto& one) { return one->head().first; });
         next != blocks.end(); ++next) {
        if ((*next)->head().is_keyframe() && (ends_with_keyframe_ || (*next)->is_light())) {
            continue;
        }
        Written& written = unmoved_.emplace_back(Written{*next, {}, 0});
        BlockHead& head = written.head;
        const std::string bytes = (*next)->stored(head);
        if (std::exchange(restarts_, false)) {
            head.flags |= BlockHead::Restarts;
            first_ = head.first;
        }
        head.backlog_position = next + 1 == blocks.end() ? position : 0;
        write(block_record(head));
        written.offset = size_;
        write(bytes);
        backlog_position_ = std::max(backlog_position_, head.backlog_position);
        end_ = head.end();
        ends_with_keyframe_ = head.is_keyframe();
        cuts_ = false;
    }
    // A block with no steps says where the run ends, and where the backlog goes on.
    if (std::exchange(cuts_, false) || position > backlog_position_) {
        write(block_record({.first = end_, .backlog_position = position}));
        backlog_position_ = std::max(backlog_position_, position);
    }
}

std::size_t RecordingWriter::move_blocks() {
    std::size_t freed = 0;
    for (Written& written : std::exchange(unmoved_, {})) {
        const std::shared_ptr<Block> block = written.block.lock();
        if (!block || !file_) {
            continue;
        }
        // A store may lose details, so a block that another file holds goes on being read from there.
        const std::shared_ptr<const RandomFile> before = block->place().file;
        if (use_ == Use::Store && before && before != file_) {
            written.block.reset();
        } else if (before || block->memory_bytes() > 0) {
            freed += block->memory_bytes();
            block->move_to({.file = file_, .offset = written.offset}, written.head);
        }
        if (use_ == Use::Store && !written.block.expired()) {
            detailed_.push_back(written);
        }
    }
    return freed;
}

void RecordingWriter::rewind(const StepStore& steps, Moment fork, const StepStore& left) {
    // The file is cut where both runs have the start of a block.
    const auto start_of = [](const StepStore& line, Moment moment) {
        const Block* block = line.block_of(moment);
        return block != nullptr ? block->head().first : line.last() - line.open_outlines().size();
    };
    Moment cut = std::max(std::min(fork, end_), steps.first());
    while (cut > std::max(left.first(), steps.first()) && (start_of(steps, cut) < cut || start_of(left, cut) < cut)) {
        cut = std::min(start_of(steps, cut), start_of(left, cut));
    }
    restarts_ = cut <= first_;
    end_ = restarts_ ? steps.keyframe_of(cut).head().first : cut;
    ends_with_keyframe_ = false;
    cuts_ = true;
}

std::shared_ptr<char> RecordingWriter::add_backlog(std::size_t size) {
    const std::size_t alignment = RandomFile::mapping_alignment;
    if (!file_ || alignment == 0) {
        return nullptr;
    }
    const auto record = [&](std::uint64_t offset) {
        const std::array<std::uint64_t, 2> place{offset, size};
        return record_of([&](std::string& /*body*/, MapWriter& map) { map.key("backlog").binary(bytes_of(place)); });
    };
    const std::uint64_t before = size_;
    const std::uint64_t offset = (size_ + record(0).size() + alignment - 1) / alignment * alignment;
    std::shared_ptr<char> mapped;
    try {
        // The zeros are really written, since a mapping cannot report a full disk.
        write(record(offset));
        for (const std::string zeros(alignment, '\0'); size_ < offset + size;) {
            write(std::string_view{zeros}.substr(0, offset + size - size_));
        }
        mapped = file_->map(offset, size);
    } catch (const Error&) {
        // The steps themselves may still fit.
    }
    if (!mapped) {
        naming([&] { out_->cut(size_ = before); });
    }
    backlog_offset_ = offset;
    backlog_size_ = mapped ? size : 0;
    return mapped;
}

void RecordingWriter::thin(const StepStore& steps, std::uint64_t max_bytes) {
    const auto has_bookmark = [&](Moment moment) {
        const Moment start = steps.keyframe_of(moment).head().first;
        return std::ranges::any_of(steps.bookmarks, [&](const Bookmark& bookmark) {
            return bookmark.moment >= start && bookmark.moment <= steps.segment_end(moment);
        });
    };
    const Moment newest = steps.keyframe_of(steps.last()).head().first;
    for (; disk_bytes() > max_bytes && !detailed_.empty(); detailed_.pop_front()) {
        auto& [weak, head, offset] = detailed_.front();
        const std::shared_ptr<Block> block = weak.lock();
        const bool is_in_use = block && block->place().offset == offset;
        const bool is_of_run =
            is_in_use && head.first >= steps.first() && head.first <= steps.last() &&
            (head.is_keyframe() ? &steps.keyframe_of(head.first) : steps.block_of(head.first)) == block.get();
        if (is_of_run && head.first >= newest) {
            return;
        }
        // A keyframe stays if the segment before it is long enough, or has kept its details. One of a branch always
        // does.
        const bool is_needed = head.is_keyframe() && is_in_use &&
                               (!is_of_run || light_nanoseconds_ == 0 || light_nanoseconds_ > longest_remake / 2);
        if (is_needed || (is_of_run && has_bookmark(head.first))) {
            light_nanoseconds_ = 0;
            continue;
        }
        light_nanoseconds_ += head.is_keyframe() ? 0 : remake_nanoseconds(head.work, head.nanoseconds);
        const std::uint64_t kept = head.is_keyframe() ? 0 : head.outlines.stored_size;
        if (is_in_use) {
            block->make_light();
        }
        head.flags |= BlockHead::Light;
        const std::string record = block_record(head);
        file_->overwrite(offset - record.size(), record);
        if (!file_->give_back(offset + kept, head.stored_size() - kept)) {
            throw Error{"it has reached its limit, and this file system cannot give room back"};
        }
        given_back_ += head.stored_size() - kept;
    }
}

void RecordingWriter::finish(const StepStore& steps) {
    naming([&] {
        if (!file_) {
            return;
        }
        const auto indexed = [](const Block& block) { return IndexedBlock{block.stored_head(), block.place().offset}; };
        write(index_and_trailer(size_, steps, {}, indexed));
        (void)file_->give_back(backlog_offset_, backlog_size_);
        if (backlog_size_ > 0 && size_ < longest_rewritten && file_->is_at_path()) {
            out_.reset();
            try {
                write_recording(path_, steps);
            } catch (const Error&) {
                // The file is whole as it is.
            }
        }
    });
}

} // namespace oecs::detail
