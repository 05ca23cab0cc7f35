#pragma once

#include <oecs/host/scripts/detail/compiler_text.hpp>
#include <oecs/host/scripts/detail/file_poll.hpp>
#include <oecs/host/scripts/detail/file_watch.hpp>
#include <oecs/host/scripts/detail/warm_compilers.hpp>

#include <functional>
#include <optional>

namespace oecs {
class Library;
}

namespace oecs::detail {

/// What has become of one script.
struct ScriptNews {
    /// `Watching` is news of the folders that cannot be watched for the script. Its warnings replace those of the last
    /// such news.
    enum class Kind : std::uint8_t { BuiltIn, Compiling, Compiled, Failed, Deleted, Watching };

    Kind kind = Kind::Compiling;
    std::filesystem::path file{};
    std::shared_ptr<const Library> library{};
    std::vector<Diagnostic> diagnostics{};
    /// When the save was noticed.
    std::chrono::steady_clock::time_point saved{};
    double compile_seconds = 0;
};

/// Turns the saves in a folder into loaded libraries. All of it runs on one thread, which is not the world's.
class ScriptBuilder {
public:
    /// Scripts that were being compiled at the same time are told of in one call, since they may share a header.
    using Tell = std::function<void(std::vector<ScriptNews>)>;

    /// The folder in `options` must be canonical.
    ScriptBuilder(ScriptOptions options, FileWatch& watch, Tell tell);

    /// Does all that can be done without waiting.
    void work();
    /// Waits until there is more to do, or the watch is woken.
    void wait();
    /// Whether every save that `work` has seen has been told of.
    [[nodiscard]] bool is_settled() const;
    /// Whether the builder is settled, and a compiler is waiting for the next save wherever one can be.
    [[nodiscard]] bool is_warm() const { return is_settled() && is_warm_; }

private:
    using Clock = std::chrono::steady_clock;

    struct Script {
        SplitScript text;
        bool game_runs_commands = false;
        /// Whether the game's own code for it is in use, and was built from this text.
        bool is_built_in = false;
        bool is_due = false;
        /// Whether `headers` is complete. While it is not, a change to any header may matter.
        bool knows_headers = false;
        std::set<std::filesystem::path> headers;
        Clock::time_point saved;
        std::chrono::system_clock::time_point started;
        std::optional<Clock::time_point> missing_since;
        std::unique_ptr<Compilation> compilation;
        /// The result of its last save, which is kept back while other scripts are compiled.
        std::optional<ScriptNews> outcome;
        std::vector<Diagnostic> watch_warnings;

        [[nodiscard]] Preamble preamble() const { return {text.preamble, game_runs_commands}; }
    };

    [[nodiscard]] bool is_script(const std::filesystem::path& file) const;
    [[nodiscard]] std::set<std::filesystem::path> scripts_in_folder() const;
    bool is_as_built(const std::filesystem::path& file, Script& script);
    void notice(const std::filesystem::path& changed);
    void read(const std::filesystem::path& file, bool may_be_built_in);
    void mark_due(const std::filesystem::path& file, Script& script);
    void start(Script& script);
    void finish(const std::filesystem::path& file, Script& script);
    void compile();
    void tell_outcomes();
    void warm_up();
    void watch_folders();
    void look_for_missed_changes();
    WarmCompilers& warm_compilers();

    ScriptOptions options_;
    FileWatch& watch_;
    FilePoll poll_;
    Clock::time_point next_look_;
    Tell tell_;
    /// The toolchain is made when it is first needed, so that a compiler that is installed later is found.
    std::optional<Toolchain> toolchain_;
    std::optional<WarmCompilers> warm_compilers_;
    std::map<std::filesystem::path, Script> scripts_;
    bool has_begun_ = false;
    bool is_warm_ = false;
    Clock::time_point warm_from_;
    int warming_ = -1;
};

} // namespace oecs::detail
