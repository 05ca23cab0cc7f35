#include <oecs/history/recorder.hpp>

#include <oecs/history/capture/step_maker.hpp>

namespace oecs {

Recorder::Recorder(World& world, RecorderOptions options)
    : step_maker_(std::make_unique<detail::StepMaker>(world, std::nullopt, std::move(options))) {}

Recorder::Recorder(World& world, History earlier, RecorderOptions options)
    : step_maker_(std::make_unique<detail::StepMaker>(world, std::move(earlier), std::move(options))) {}

Recorder::Recorder(World& world, History first, detail::Followed /*followed*/)
    : step_maker_(std::make_unique<detail::StepMaker>(world, std::move(first))) {}

Recorder::~Recorder() = default;

const History& Recorder::history() const {
    return step_maker_->pipe.history;
}

void Recorder::flush() {
    step_maker_->flush();
}

void Recorder::set_max_bytes(std::size_t max_bytes) {
    step_maker_->pipe.history.set_max_bytes(max_bytes);
}

void Recorder::leave_out(std::vector<std::string> types) {
    step_maker_->leave_out(std::move(types));
}

const std::vector<std::string>& Recorder::left_out() const {
    return step_maker_->rows.left_out;
}

void Recorder::record_to(const std::filesystem::path& file, bool light) {
    flush();
    step_maker_->record_to(file, light);
}

void Recorder::use_store(StoreOptions options) {
    step_maker_->pipe.history.store().plan_store(std::move(options));
    step_maker_->is_on_disk = true;
}

const std::string& Recorder::failure() const {
    step_maker_->settle();
    return step_maker_->failure;
}

void Recorder::on_step(std::function<void(Moment)> callback) {
    step_maker_->on_step = std::move(callback);
}

void Recorder::on_finding(std::function<void(const Finding&)> callback) {
    step_maker_->on_finding = std::move(callback);
    step_maker_->tells_all_findings = true;
    step_maker_->settle();
}

void Recorder::on_failure(std::function<void(const Finding&)> callback) {
    step_maker_->on_finding = std::move(callback);
    step_maker_->tells_all_findings = false;
}

void Recorder::tell_every_step(bool every, bool even_in_memory) {
    step_maker_->tells_every_step = every;
    step_maker_->tells_steps_in_memory = !even_in_memory;
}

void Recorder::keep_recent_detail(bool keeps) {
    history().store().caches_lost_details = keeps;
}

bool Recorder::is_on_disk() const {
    return step_maker_->is_on_disk;
}

void Recorder::follow(std::function<void()> follower) {
    // In a child that `fork` has made, this lets go of the parent's backlog, whose locks may be held for ever.
    flush();
    step_maker_->pipe.backlog().follow(std::move(follower));
}

void Recorder::set_prompt(bool is_prompt) {
    step_maker_->pipe.backlog().set_prompt(is_prompt);
}

void Recorder::end_thread() {
    step_maker_->pipe.backlog().end_thread();
}

std::uint64_t Recorder::bytes_handed_over() const {
    return step_maker_->pipe.backlog().bytes_added();
}

bool Recorder::is_caught_up() const {
    return step_maker_->pipe.backlog().is_caught_up();
}

void Recorder::after_steps(std::function<void()> job) {
    step_maker_->pipe.backlog().after_records(std::move(job));
}

void Recorder::amend_command(std::size_t ahead, Value replacement) {
    if (replacement && replacement.type().role() != Role::Command) {
        throw Error{"amend_command: " + replacement.type().name() + " is not a command"};
    }
    if (replacement) {
        step_maker_->amendments[step_maker_->commands_run + ahead] = std::move(replacement);
    } else {
        step_maker_->amendments.clear();
    }
}

Writer Recorder::amended_sender() {
    return {WriterKind::Edit, "amended"};
}

History Recorder::exchange(History next, const std::function<void()>& change) {
    return step_maker_->exchange(std::move(next), change);
}

} // namespace oecs
