#include <oecs/history/recorder.hpp>

#include <oecs/history/detail/recording.hpp>

namespace oecs {

Recorder::Recorder(World& world, RecorderOptions options)
    : recording_(std::make_unique<detail::Recording>(world, std::nullopt, std::move(options))) {}

Recorder::Recorder(World& world, History earlier, RecorderOptions options)
    : recording_(std::make_unique<detail::Recording>(world, std::move(earlier), std::move(options))) {}

Recorder::Recorder(World& world, History first, detail::Followed /*followed*/)
    : recording_(std::make_unique<detail::Recording>(world, std::move(first))) {}

Recorder::~Recorder() = default;

const History& Recorder::history() const {
    return recording_->history;
}

void Recorder::flush() {
    recording_->flush();
}

void Recorder::set_max_bytes(std::size_t max_bytes) {
    recording_->history.set_max_bytes(max_bytes);
}

void Recorder::leave_out(std::vector<std::string> types) {
    recording_->leave_out(std::move(types));
}

const std::vector<std::string>& Recorder::left_out() const {
    return recording_->comparer.left_out;
}

void Recorder::record_to(const std::filesystem::path& file) {
    flush();
    if (!recording_->file || !detail::is_same_file(recording_->file->path(), file)) {
        recording_->file = std::make_unique<detail::RecordingWriter>(file, history());
    }
}

const std::string& Recorder::failure() const {
    return recording_->failure;
}

void Recorder::on_step(std::function<void(Moment)> callback) {
    recording_->on_step = std::move(callback);
}

void Recorder::on_finding(std::function<void(const Finding&)> callback) {
    recording_->findings.callback = std::move(callback);
}

void Recorder::amend_command(std::size_t ahead, Value replacement) {
    if (replacement && replacement.type().role() != Role::Command) {
        throw Error{"amend_command: " + replacement.type().name() + " is not a command"};
    }
    if (replacement) {
        recording_->amendments[recording_->commands_run + ahead] = std::move(replacement);
    } else {
        recording_->amendments.clear();
    }
}

Writer Recorder::amended_sender() {
    return {WriterKind::Edit, "amended"};
}

History Recorder::exchange(History next, const std::function<void()>& change) {
    return recording_->exchange(std::move(next), change);
}

} // namespace oecs
