#include <oecs/why/detail/rerun_job.hpp>

#include <oecs/history/recording_file.hpp>
#include <oecs/host/installation.hpp>
#include <oecs/why/why.hpp>

#include <fmt/core.h>
#include <poll.h>

namespace oecs::detail {

RerunJob::RerunJob(const History& history, Moment step, const GameCode& code, RerunRequest request) {
    request.game = code.game;
    request.module = code.module;
    request.scripts = code.scripts;
    try {
        const std::filesystem::path& folder = folder_.emplace().path();
        write_message(folder / request_file, std::move(request));
        // It begins with the tick, because a step may use what an earlier one has put in a transient member.
        save_recording(history, folder / tick_file, step, step + 1, {.with_detail = true});
        process_.emplace(std::vector<std::string>{installation().programs / "oecs", std::string{rerun_option}, folder});
    } catch (const Error& error) {
        answer_ = {TraceObstacle::Tracer, fmt::format("The step cannot be run again: {}.", error.what())};
    }
}

RerunAnswer RerunJob::wait(const Progress& progress) {
    if (!process_) {
        return answer_;
    }
    const auto has_answered = [&] { return process_->output().ends_with(answered_mark); };
    while (!process_->poll() && !has_answered()) {
        if (progress && !progress(0)) {
            throw Cancelled{};
        }
        pollfd ready{process_->descriptor(), POLLIN, 0};
        ::poll(&ready, 1, 50);
    }
    if (has_answered()) {
        read_message(folder_->path() / answer_file, answer_);
    } else if (const std::string& output = process_->output(); !output.empty()) {
        answer_ = {TraceObstacle::Tracer, "The tracer has failed: " + output.substr(0, output.find('\n'))};
    } else {
        answer_ = {TraceObstacle::Crashes, "The game's code crashes when it is loaded or run again."};
    }
    return answer_;
}

} // namespace oecs::detail
