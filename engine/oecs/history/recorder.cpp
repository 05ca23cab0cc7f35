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
    return step_maker_->history;
}

void Recorder::flush() {
    step_maker_->flush();
}

void Recorder::set_max_bytes(std::size_t max_bytes) {
    step_maker_->history.set_max_bytes(max_bytes);
}

void Recorder::leave_out(std::vector<std::string> types) {
    step_maker_->leave_out(std::move(types));
}

const std::vector<std::string>& Recorder::left_out() const {
    return step_maker_->write_finder.left_out;
}

void Recorder::record_to(const std::filesystem::path& file) {
    flush();
    if (!step_maker_->file || !detail::is_same_file(step_maker_->file->path(), file)) {
        step_maker_->file = std::make_unique<detail::RecordingWriter>(file, history());
    }
}

const std::string& Recorder::failure() const {
    return step_maker_->failure;
}

void Recorder::on_step(std::function<void(Moment)> callback) {
    step_maker_->on_step = std::move(callback);
}

void Recorder::on_finding(std::function<void(const Finding&)> callback) {
    step_maker_->findings.callback = std::move(callback);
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
