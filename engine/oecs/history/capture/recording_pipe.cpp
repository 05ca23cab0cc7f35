#include <oecs/history/capture/recording_pipe.hpp>

#include <oecs/history/format/recording_writer.hpp>
#include <oecs/history/format/step_codec.hpp>

namespace oecs::detail {

RecordingPipe::RecordingPipe(History first)
    : history(std::move(first)), store_(&history.store()),
      backlog_(std::make_unique<Backlog>(static_cast<Reader&>(*this))) {
    history.wait_for(backlog_.get());
}

RecordingPipe::~RecordingPipe() {
    if (was_left_by_fork()) {
        return;
    }
    try {
        stop();
        store_->close_file();
    } catch (const std::bad_alloc&) {
        // The file has no index, and opens all the same.
    }
    history.wait_for(nullptr);
}

bool RecordingPipe::leave_parent() {
    forks_ = {};
    if (!backlog_->has_thread() && store_->file() == nullptr) {
        return false;
    }
    // The parent's thread may have been in the middle of changing any of these.
    struct Left {
        std::unique_ptr<Backlog> backlog;
        std::unique_ptr<StepBuilder> builder;
        History history;
    };
    history.wait_for(nullptr);
    static auto* const left = new std::deque<Left>;
    left->push_back({std::move(backlog_), std::move(builder_), std::exchange(history, History{})});
    store_ = &history.store();
    run_image_ = &store_->tip();
    backlog_ = std::make_unique<Backlog>(static_cast<Reader&>(*this));
    is_mapped_ = writes_each_step_ = file_has_failed_ = false;
    return true;
}

void RecordingPipe::start() {
    backlog_->settle();
    const bool tells = builder_ && builder_->tells;
    builder_ = std::make_unique<StepBuilder>(*store_);
    builder_->tells = tells;
    run_image_ = &store_->tip();
    keyframes_sent_ = 0;
    next_systems_.clear();
    forget_types();
}

void RecordingPipe::stop() {
    backlog_->settle();
    if (std::exchange(is_mapped_, false)) {
        store_->close_block();
    }
    backlog_->move_to(nullptr);
    if (backlog_->failure() && store_->has_keyframes()) {
        store_->forget_tip();
    }
    builder_.reset();
}

void RecordingPipe::take(RecordKind kind, std::string_view bytes, std::uint64_t end) {
    if (kind == RecordKind::End || kind == RecordKind::Keyframe) {
        // A keyframe closes the block before it, whose steps the backlog no longer has to keep.
        store_->backlog_position = end;
    }
    builder_->take(kind, bytes);
    if (store_->has_failure()) {
        file_has_failed_ = true;
    }
}

std::uint64_t RecordingPipe::needed_from() const {
    return store_->file() != nullptr ? store_->file()->backlog_position() : ~std::uint64_t{0};
}

void RecordingPipe::write_out() {
    store_->close_block();
    if (store_->has_failure()) {
        file_has_failed_ = true;
    }
}

void RecordingPipe::write_out_now() {
    backlog_->settle();
    write_out();
}

std::string RecordingPipe::settle() {
    backlog_->settle();
    if (backlog_->failure() && builder_) {
        std::rethrow_exception(backlog_->failure());
    }
    file_has_failed_ = false;
    if (!store_->has_failure()) {
        return {};
    }
    follow_file();
    return store_->take_failure();
}

std::vector<std::pair<Moment, StepFinding>> RecordingPipe::take_findings(bool gathers) {
    backlog_->settle();
    if (!builder_) {
        return {};
    }
    builder_->tells = gathers;
    return std::exchange(builder_->told, {});
}

void RecordingPipe::follow_file() {
    backlog_->settle();
    store_->begin_named_store();
    RecordingWriter* const file = store_->file();
    if (!builder_ || std::exchange(followed_file_, file != nullptr ? file->id() : 0) == followed_file_) {
        return;
    }
    const bool is_users = file != nullptr && file->use() == RecordingWriter::Use::Recording;
    const bool outlasts_crash = is_users || (file != nullptr && !store_->store_plan()->name.empty());
    std::shared_ptr<char> mapping = outlasts_crash ? file->add_backlog(Backlog::capacity) : nullptr;
    is_mapped_ = mapping != nullptr;
    writes_each_step_ = is_users && !is_mapped_;
    store_->backlog_position = backlog_->move_to(std::move(mapping));
    write_out();
}

History RecordingPipe::replace(History next) {
    backlog_->settle();
    next.store().take_over(*store_);
    std::swap(history, next);
    store_ = &history.store();
    if (builder_) {
        start();
    }
    if (store_->has_failure()) {
        file_has_failed_ = true;
    }
    return next;
}

std::uint32_t RecordingPipe::number(const Type& type) {
    if (const auto known = type_numbers_.find(&type); known != type_numbers_.end()) {
        return known->second.second;
    }
    std::uint32_t found = store_->types->find(type);
    if (found == 0) {
        backlog_->settle();
        found = store_->types->number(type);
    }
    // Even one that is known may have been added by a reader of the history, and so not be in the file.
    has_new_numbers_ = true;
    type_numbers_[&type] = {type.share(), found};
    return found;
}

std::uint32_t RecordingPipe::number(Writer writer) {
    if (const std::optional<std::uint32_t> known = store_->types->find(writer)) {
        return *known;
    }
    backlog_->settle();
    has_new_numbers_ = true;
    return store_->types->number(writer);
}

std::uint32_t RecordingPipe::next_system_number(const std::string& name, std::uint32_t writer) {
    if (writer >= next_systems_.size()) {
        next_systems_.resize(writer + 1);
    }
    auto& [next, next_name] = next_systems_[writer];
    if (next_name != name) {
        const Writer named = as_writer(name);
        next = number(named);
        next_name = as_name(named);
    }
    return next;
}

void RecordingPipe::add_record(RecordKind kind, const Step& step, EndHead head,
                               const std::function<std::uint64_t()>& clock) {
    std::array<std::string_view, 6> parts{};
    if (step.extras || step.error || step.command) {
        std::ranges::for_each(parts_, &std::string::clear);
        write_notes(
            parts_[EndHead::Notes], [this](const Type& type) { return number(type); }, step);
        if (step.extras && !step.extras->unseen.empty()) {
            write_unseen(parts_[EndHead::Unseen], step.extras->unseen);
        }
        if (step.extras && step.extras->previous) {
            head.flags |= EndHead::CopiesPrevious;
            for (const std::uint32_t type : *step.extras->previous) {
                parts_[EndHead::Previous] += bytes_of(type);
            }
        }
        head.flags |= step.extras && step.extras->reset ? std::uint32_t{EndHead::Resets} : 0;
        std::ranges::copy(parts_, parts.begin());
    }
    parts_[EndHead::Runs].clear();
    for (const OtherRun& run : step.other_runs) {
        append_run(parts_[EndHead::Runs], number(run.writer), run);
    }
    parts[EndHead::Runs] = parts_[EndHead::Runs];
    parts[EndHead::Patch] = step.advance ? std::string_view{step.advance->patch} : "";
    parts[EndHead::Drawn] = step.drawn;

    Outline& outline = head.outline = outline_of(step);
    const std::uint32_t writer = step.writer == Writer{} ? 0 : number(step.writer);
    outline.writer = writer;
    outline.next_system = step.clock.next_system.empty() ? 0 : next_system_number(step.clock.next_system, writer);
    outline.group = step.group.empty() ? 0 : number(as_writer(step.group));
    if (std::exchange(has_new_numbers_, false) && is_mapped_) {
        // After a crash, the record can be read only if the file has its types and names.
        backlog_->settle();
        store_->write_out();
    }
    std::size_t size = sizeof head;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (parts[i].size() > ~std::uint32_t{0}) {
            throw Error{"a step's commands, events and systems are over the limit of 4 GiB"};
        }
        size += head.sizes[i] = static_cast<std::uint32_t>(parts[i].size());
    }
    const bool fits = size <= Backlog::largest_record;
    char* const start = fits ? backlog_->begin(size) : (large_.resize(size), large_.data());
    char* next = start + sizeof head;
    for (std::size_t i = 0; size > sizeof head && i < parts.size(); ++i) {
        next += parts[i].copy(next, parts[i].size());
    }
    outline.recorder_nanoseconds = clock ? clock() : 0;
    std::memcpy(start, &head, sizeof head);
    fits ? backlog_->finish(kind, size) : backlog_->add(kind, std::exchange(large_, {}));
}

void RecordingPipe::end_step(const Step& step, EndHead head, const std::function<std::uint64_t()>& clock) {
    add_record(RecordKind::End, step, head, clock);
}

void RecordingPipe::offer_keyframe() {
    if (const std::uint64_t wanted = builder_->keyframes_wanted.load(std::memory_order_relaxed);
        wanted > keyframes_sent_) {
        keyframes_sent_ = wanted;
        add_record(RecordKind::Keyframe, run_image_->progress(), {}, {});
    }
}

} // namespace oecs::detail
