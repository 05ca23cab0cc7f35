// Adds to a StepStore, passes its blocks on to its file, and keeps it within its memory.

#include <oecs/history/store/step_store.hpp>

#include <oecs/history/format/recording_writer.hpp>
#include <oecs/history/format/step_codec.hpp>
#include <oecs/io/error_context.hpp>

#include <random>

namespace oecs::detail {

namespace {

// A block is read whole, so these bound what it costs to look at one step.
constexpr std::size_t most_block_bytes = std::size_t{1} << 20U;
constexpr std::size_t most_block_steps = 4096;

// Rebuilding a moment applies the steps since the last keyframe. This is as many bytes of rows as take some 20 ms.
constexpr std::uint64_t work_between_keyframes = std::uint64_t{56} << 20U;
constexpr std::uint64_t work_per_step = 256;
constexpr std::uint64_t work_per_group = 512;
constexpr std::uint64_t work_per_note_byte = 24;

std::uint64_t work_of(const Outlines& outlines, std::size_t index, const RecordedTypes& types) {
    std::uint64_t rows = 0;
    for (const GroupOutline& group : outlines.groups(index)) {
        const RowCodec& codec = types.codec(group.number);
        rows += work_per_group + std::uint64_t{group.count} * (codec.is_long() ? 64 : codec.width() + 2);
    }
    const Outline& outline = outlines[index];
    return work_per_step + outline.notes_size * work_per_note_byte + std::max(rows, outline.detail_size);
}

void count_step(BlockHead& head, const Outlines& outlines, std::size_t index, const RecordedTypes& types) {
    const Outline& outline = outlines[index];
    head.least_tick = index == 0 ? outline.clock_tick : std::min(head.least_tick, outline.clock_tick);
    head.most_tick = index == 0 ? outline.clock_tick : std::max(head.most_tick, outline.clock_tick);
    head.step_flags |= outline.flags;
    head.work += work_of(outlines, index, types);
    head.nanoseconds += outline.nanoseconds;
}

std::filesystem::path new_store_path(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    const std::filesystem::path folder = store_folder();
    // It holds whatever the game does, so other users may not look.
    if (std::error_code fault; std::filesystem::create_directories(folder, fault)) {
        std::filesystem::permissions(folder, std::filesystem::perms::owner_all, fault);
    }
    return folder / (name.substr(0, 64) + '-' + std::to_string(std::random_device{}()) + ".oecsrec");
}

} // namespace

template <class Add> void StepStore::with_parts(const Step& step, Add add_parts) {
    std::string notes_bytes;
    write_notes(
        notes_bytes, [&](const Type& type) { return types->number(type); }, step);
    std::string unseen;
    if (step.extras) {
        write_unseen(unseen, step.extras->unseen);
    }
    std::string runs;
    for (const OtherRun& run : step.other_runs) {
        append_run(runs, types->number(run.writer), run);
    }
    StepParts parts{.outline = outline_of(step),
                    .writes = step.writes,
                    .dead = step.extras ? &step.extras->dead : nullptr,
                    .notes = notes_bytes,
                    .unseen = unseen,
                    .runs = runs,
                    .patch = step.advance ? std::string_view{step.advance->patch} : "",
                    .drawn = step.drawn};
    parts.outline.writer = types->number(step.writer);
    parts.outline.next_system = types->number(as_writer(step.clock.next_system));
    parts.outline.group = types->number(as_writer(step.group));
    parts.outline.cause = step.cause && *step.cause < last() ? last() - *step.cause : 0;
    add_parts(parts);
}

void StepStore::add(const StepParts& step) {
    open_.add(step, open_details_, sum_);
    note_added();
}

void StepStore::add(const Step& step) {
    with_parts(step, [&](const StepParts& parts) { add(parts); });
    if (is_between_ticks(step) && wants_keyframe()) {
        add_keyframe(tip().keyframe());
    }
}

void StepStore::add(const StepStore& other, Moment number) {
    const std::string_view bytes = other.detail(number);
    const Found found = other.find(number);
    other.reading(number, [&] {
        open_.add(found.outlines, found.index, bytes, open_details_, sum_);
        note_added();
    });
}

void StepStore::note_added() {
    count_step(open_head_, open_, open_.size() - 1, *types);
    if (open_.size() >= most_block_steps ||
        open_.bytes() + open_details_.bytes.size() >= std::min(most_block_bytes, max_bytes_ / 16)) {
        close_block();
    }
}

void StepStore::add_keyframe(const Step& keyframe) {
    with_parts(keyframe, [&](StepParts parts) {
        parts.outline.flags = (parts.outline.flags & ~std::uint64_t{7}) | static_cast<std::uint64_t>(StepKind::Load);
        add_keyframe(parts);
    });
}

void StepStore::add_keyframe(const StepParts& keyframe) {
    close_block();
    Outlines one;
    Details none;
    std::uint64_t no_sum = 0;
    StepParts untimed = keyframe;
    untimed.outline.nanoseconds = untimed.outline.recorder_nanoseconds = 0;
    one.add(untimed, none, no_sum);
    BlockHead head{.flags = BlockHead::Keyframe, .first = last(), .sum_before = sum_, .sum_after = sum_};
    count_step(head, one, 0, *types);
    if (blocks_.empty()) {
        first_outline_ = one[0];
    }
    // The first is made while somebody waits for a world to open, so it is compressed only on its way to a file.
    add(std::make_shared<Block>(head, one, &none, compresses && !blocks_.empty()));
    if (blocks_.size() > 1) {
        write_out();
    }
}

void StepStore::add(std::shared_ptr<Block> block) {
    const BlockHead& head = block->head();
    has_rising_ticks_ = has_rising_ticks_ && (blocks_.empty() || head.least_tick >= blocks_.back()->head().most_tick);
    if (head.is_keyframe()) {
        keyframes_.push_back(block);
    }
    blocks_.push_back(std::move(block));
    if (head.is_keyframe()) {
        first_ = blocks_.size() == 1 ? head.first : first_;
        segment_ = {};
        segment_bytes_ = 0;
    } else {
        segment_.count += head.count;
        segment_.work += head.work;
        segment_.nanoseconds += head.nanoseconds;
        segment_bytes_ += blocks_.back()->memory_bytes();
    }
    memory_bytes_ += blocks_.back()->memory_bytes();
    open_first_ = head.end();
    sum_ = head.sum_after;
    open_head_ = {.sum_before = sum_};
}

bool StepStore::wants_keyframe() const {
    if (keyframes_.empty()) {
        return false;
    }
    const std::uint64_t work = segment_.work + open_head_.work;
    const std::uint64_t keyframe_work = keyframes_.back()->head().work;
    // The oldest ticks make room a whole segment at a time.
    if (!file_ && !store_plan_ && segment_bytes_ > max_bytes_ / 8 && work > keyframe_work) {
        return true;
    }
    // However large the world, keyframes take no more than a fifth of the work.
    return is_light ? remake_nanoseconds(work, segment_.nanoseconds + open_head_.nanoseconds) > longest_remake
                    : work > std::max(work_between_keyframes, 4 * keyframe_work);
}

void StepStore::close_block() {
    if (open_.size() > 0) {
        BlockHead head = open_head_;
        head.first = open_first_;
        head.count = open_.size();
        head.sum_after = sum_;
        add(std::make_shared<Block>(head, open_, is_light ? nullptr : &open_details_, compresses));
        if (is_light) {
            // The buffers of the block before are used again, unless they are still being read.
            std::swap(
                *(closed_details_.use_count() == 1 ? closed_details_ : closed_details_ = std::make_shared<Details>()),
                open_details_);
            closed_block_ = blocks_.back()->id();
        }
        if (is_light && caches_lost_details) {
            cache_->put(*blocks_.back(), BlockCache::Part::Details, closed_details_, closed_details_->bytes.capacity());
        }
        open_.clear();
        open_details_.bytes.clear();
        open_details_.starts.assign(1, 0);
        begin_named_store();
    }
    write_out();
}

void StepStore::write_out() {
    try {
        if (file_) {
            memory_bytes_ -= std::min(memory_bytes_, file_->follow(*this));
        }
    } catch (const Error& cause) {
        lose_file(cause);
    }
    keep_limits();
}

void StepStore::lose_file(const Error& cause) {
    failure_ = cause.what();
    file_.reset();
    store_plan_.reset();
    memory_bytes_ = bytes_after(first_) - (tip_ ? tip_->bytes() : 0);
}

void StepStore::record_to(const std::filesystem::path& path) {
    const bool continues_source = source_version.is_replaced_by(path);
    if (continues_source && !source_version.is_current()) {
        throw Error{"record to " + path_text(path) + ": it has been written to since it was read; choose another name"};
    }
    close_block();
    auto next = std::make_unique<RecordingWriter>(path, RecordingWriter::Use::Recording);
    memory_bytes_ -= std::min(memory_bytes_, next->begin(*this));
    close_file();
    source_version = continues_source ? FileVersion{} : source_version;
    file_ = std::move(next);
}

void StepStore::plan_store(StoreOptions options) {
    if (!file_ || file_->use() == RecordingWriter::Use::Store) {
        store_plan_ = std::move(options);
        write_out();
    }
}

void StepStore::begin_named_store() {
    if (!file_ && store_plan_ && !store_plan_->name.empty()) {
        begin_store();
    }
}

void StepStore::begin_store() {
    try {
        const std::filesystem::path path =
            with_context([] { return "keep the history on disk"; }, [&] { return new_store_path(store_plan_->name); });
        auto store = std::make_unique<RecordingWriter>(path, RecordingWriter::Use::Store);
        memory_bytes_ -= std::min(memory_bytes_, store->begin(*this));
        file_ = std::move(store);
    } catch (const Error& cause) {
        lose_file(cause);
    }
}

void StepStore::take_over(StepStore& left) {
    left.close_block();
    const Moment fork = last_shared(left);
    is_light = left.is_light;
    caches_lost_details = left.caches_lost_details;
    backlog_position = left.backlog_position;
    failure_ = left.take_failure();
    store_plan_ = std::exchange(left.store_plan_, std::nullopt);
    if ((file_ = std::move(left.file_))) {
        file_->rewind(*this, fork, left);
        close_block();
    }
    set_max_bytes(left.max_bytes_);
}

void StepStore::close_file() {
    try {
        if (file_ && file_->use() == RecordingWriter::Use::Recording) {
            close_block();
            // Without this, the end of a light recording could be shown only with the game's code.
            if (file_ && !blocks_.back()->head().is_keyframe() && blocks_.back()->is_light() && tip_) {
                add_keyframe(tip_->keyframe());
            }
            file_ ? file_->finish(*this) : void();
        }
    } catch (const Error& cause) {
        lose_file(cause);
    }
    file_.reset();
    store_plan_.reset();
}

void StepStore::set_max_bytes(std::size_t max_bytes) {
    max_bytes_ = max_bytes;
    keeps_limit_ = true;
    keep_limits();
}

void StepStore::keep_limits() {
    if (!keeps_limit_) {
        return;
    }
    const auto is_over = [&] { return memory_bytes_ > max_bytes_ - max_bytes_ / 8; };
    if (!file_ && store_plan_ && is_over()) {
        begin_store();
    }
    // Dropping the oldest steps frees nothing if they are in a file, so then those in memory lose their details first.
    const bool begins_on_disk = !blocks_.empty() && blocks_.front()->memory_bytes() == 0;
    for (auto block = blocks_.begin(); begins_on_disk && is_over() && block != blocks_.end(); ++block) {
        if (!(*block)->head().is_keyframe() && (*block)->memory_bytes() > 0 && !(*block)->is_light()) {
            const std::size_t before = (*block)->memory_bytes();
            (*block)->make_light();
            memory_bytes_ -= std::min(memory_bytes_, before - (*block)->memory_bytes());
        }
    }
    while (is_over() && segment_end(first_) < last()) {
        drop_first_segment();
    }
    cache_->set_limit(max_bytes_ - std::min(max_bytes_, memory_bytes_ + max_bytes_ / 16));
}

void StepStore::drop_first_segment() {
    const Moment end = segment_end(first_);
    while (blocks_.front()->head().first < end || !blocks_.front()->head().is_keyframe() ||
           blocks_.front()->is_light()) {
        if (blocks_.front()->head().is_keyframe()) {
            keyframes_.pop_front();
        }
        memory_bytes_ -= std::min(memory_bytes_, blocks_.front()->memory_bytes());
        blocks_.pop_front();
    }
    first_ = end;
    first_outline_.reset();
    recent_ = {};
    notes.erase(notes.begin(), notes.lower_bound(first_));
    std::erase_if(bookmarks, [&](const Bookmark& bookmark) { return bookmark.moment < first_; });
}

void StepStore::drop_before(Moment moment) {
    while (segment_end(first_) <= moment && segment_end(first_) < last()) {
        drop_first_segment();
    }
}

void StepStore::forget_steps() {
    (void)tip();
    first_outline_ = leading_to(last());
    first_outline_->flags = (first_outline_->flags & ~std::uint64_t{7}) | static_cast<std::uint64_t>(StepKind::Load);
    first_ = open_first_ = last();
    blocks_.clear();
    keyframes_.clear();
    recent_ = {};
    open_.clear();
    open_details_.bytes.clear();
    open_details_.starts.resize(1);
    open_head_ = {.sum_before = sum_};
    memory_bytes_ = 0;
}

std::size_t StepStore::bytes_after(Moment moment) const {
    std::size_t bytes = tip_ ? tip_->bytes() : 0;
    for (auto block = blocks_.rbegin(); block != blocks_.rend() && (*block)->head().end() >= moment; ++block) {
        bytes += (*block)->memory_bytes();
    }
    return bytes;
}

} // namespace oecs::detail
