#pragma once

#include <oecs/host/detail/lint.hpp>

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

namespace oecs::detail {

/// Runs the gameplay checks on saved scripts, one at a time and at low priority, on a thread of its own. Where the
/// checks are not installed it does nothing.
class ScriptLinter {
public:
    struct Findings {
        std::filesystem::path file;
        /// As given to `check`.
        std::uint64_t verdict = 0;
        std::vector<Diagnostic> diagnostics;
    };

    explicit ScriptLinter(std::vector<std::string> flags);
    ScriptLinter(const ScriptLinter&) = delete;
    ScriptLinter& operator=(const ScriptLinter&) = delete;
    ~ScriptLinter();

    /// Takes the place of an earlier request for that file.
    void check(const std::filesystem::path& file, std::uint64_t verdict);
    /// While this is on, as it is while a script compiles, nothing runs. What was running starts again afterwards.
    void hold(bool on);
    /// `wake` is called, on the linter's thread, when there is something to take.
    void on_news(std::function<void()> wake);
    /// Returns when nothing is left to check, or it is held.
    void wait();
    [[nodiscard]] std::vector<Findings> take();

private:
    void work();
    /// Returns nothing if `interruptions_` has moved on from `began`.
    std::optional<LintResult> run(const std::filesystem::path& file, std::uint64_t began);

    const LintFlags how_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::map<std::filesystem::path, std::uint64_t> wanted_;
    std::vector<Findings> found_;
    std::function<void()> wake_;
    /// Rises whenever work under way should stop.
    std::uint64_t interruptions_ = 0;
    bool held_ = false;
    bool ending_ = false;
    std::thread thread_;
};

} // namespace oecs::detail
