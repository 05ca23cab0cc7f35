#pragma once

#include <oecs/host/scripts/gameplay_checks.hpp>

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
        /// The number of the save, as it was given to `check`.
        std::uint64_t verdict = 0;
        std::vector<Diagnostic> diagnostics;
    };

    explicit ScriptLinter(std::vector<std::string> flags);
    ScriptLinter(const ScriptLinter&) = delete;
    ScriptLinter& operator=(const ScriptLinter&) = delete;
    ~ScriptLinter();

    /// Asks for a file to be checked, in place of an earlier request for that file.
    void check(const std::filesystem::path& file, std::uint64_t verdict);
    /// Holds the checks back, as is done while a script compiles. A check that was running starts again afterwards.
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
    /// A number that rises whenever the check under way should stop.
    std::uint64_t interruptions_ = 0;
    bool held_ = false;
    bool ending_ = false;
    std::thread thread_;
};

} // namespace oecs::detail
