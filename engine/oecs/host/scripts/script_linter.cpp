#include <oecs/host/scripts/detail/script_linter.hpp>

#include <oecs/host/scripts/child_process.hpp>
#include <oecs/types/error.hpp>

#include <utility>

#include <sys/resource.h>
#include <unistd.h>

namespace oecs::detail {

using namespace std::chrono_literals;

ScriptLinter::ScriptLinter(std::vector<std::string> flags)
    : how_{.flags = std::move(flags)}, thread_([this] { work(); }) {}

ScriptLinter::~ScriptLinter() {
    {
        const std::lock_guard lock{mutex_};
        ending_ = true;
        ++interruptions_;
    }
    changed_.notify_all();
    thread_.join();
}

void ScriptLinter::check(const std::filesystem::path& file, std::uint64_t verdict) {
    const std::lock_guard lock{mutex_};
    wanted_[file] = verdict;
    ++interruptions_;
    changed_.notify_all();
}

void ScriptLinter::hold(bool on) {
    const std::lock_guard lock{mutex_};
    if (std::exchange(held_, on) != on) {
        ++interruptions_;
        changed_.notify_all();
    }
}

void ScriptLinter::on_news(std::function<void()> wake) {
    const std::lock_guard lock{mutex_};
    wake_ = std::move(wake);
}

void ScriptLinter::wait() {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [this] { return held_ || wanted_.empty(); });
}

std::vector<ScriptLinter::Findings> ScriptLinter::take() {
    const std::lock_guard lock{mutex_};
    return std::exchange(found_, {});
}

void ScriptLinter::work() {
    // On Linux this lowers one thread, and the processes that it starts.
    setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), 10);
    while (true) {
        std::unique_lock lock{mutex_};
        changed_.wait(lock, [this] { return ending_ || (!held_ && !wanted_.empty()); });
        if (ending_) {
            return;
        }
        const auto [file, verdict] = std::pair<std::filesystem::path, std::uint64_t>{*wanted_.begin()};
        const std::uint64_t began = interruptions_;
        lock.unlock();
        std::optional<LintResult> result = run(file, began);
        lock.lock();
        if (result && began == interruptions_) {
            wanted_.erase(file);
            changed_.notify_all();
            // The compiler has had its say about errors.
            if (!result->findings.empty()) {
                found_.push_back({file, verdict, std::move(result->findings)});
                if (wake_) {
                    wake_();
                }
            }
        }
    }
}

std::optional<LintResult> ScriptLinter::run(const std::filesystem::path& file, std::uint64_t began) {
    const auto is_interrupted_within = [&](std::chrono::milliseconds time) {
        std::unique_lock lock{mutex_};
        return changed_.wait_for(lock, time, [&] { return interruptions_ != began; });
    };
    // The first ticks with the new code, and the compiler that warms up for the next save, come first.
    if (is_interrupted_within(250ms)) {
        return std::nullopt;
    }
    if (!why_lint_cannot_run().empty()) {
        return LintResult{};
    }
    try {
        ChildProcess tidy{lint_command(file, how_)};
        while (!tidy.poll()) {
            if (is_interrupted_within(20ms)) {
                return std::nullopt;
            }
        }
        return read_lint_output(tidy.output(), tidy.succeeded(), file);
    } catch (const Error& failure) {
        return LintResult{{{.file = file,
                            .is_warning = true,
                            .message = std::string{"the gameplay checks did not run: "} + failure.what()}},
                          {}};
    }
}

} // namespace oecs::detail
