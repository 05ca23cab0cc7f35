#pragma once

#include <oecs/host/detail/compiler_text.hpp>
#include <oecs/host/detail/file_poll.hpp>
#include <oecs/host/detail/file_watch.hpp>
#include <oecs/host/detail/standby.hpp>

#include <functional>
#include <optional>

namespace oecs {
class Library;
}

namespace oecs::detail {

/// What has become of one script.
struct ScriptNews {
    /// Watching brings the warnings about the folders that cannot be watched for it, which replace the last such.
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

    /// The folder is canonical.
    ScriptBuilder(ScriptOptions options, FileWatch& watch, Tell tell);

    /// Does all that can be done without waiting.
    void work();
    /// Waits until there is more to do, or the watch is woken.
    void wait();
    /// Whether every save that `work` has seen has been told of.
    [[nodiscard]] bool is_settled() const;
    /// Whether, besides, a compiler is waiting for the next save wherever one can be.
    [[nodiscard]] bool is_warm() const { return is_settled() && is_warm_; }

private:
    using Clock = std::chrono::steady_clock;

    struct Script {
        SplitScript text;
        bool game_runs_commands = false;
        /// Whether the game's own code for it is in use, and was built from this text.
        bool is_built_in = false;
        bool is_due = false;
        /// While they are not known, any header may matter.
        bool knows_headers = false;
        std::set<std::filesystem::path> headers;
        Clock::time_point saved;
        std::chrono::system_clock::time_point started;
        std::optional<Clock::time_point> missing_since;
        std::unique_ptr<Compilation> compilation;
        /// Kept back while others are compiled.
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
    Standby& standby();

    ScriptOptions options_;
    FileWatch& watch_;
    FilePoll poll_;
    Clock::time_point next_look_;
    Tell tell_;
    /// Made when first needed, so that a compiler that is installed later is found.
    std::optional<Toolchain> toolchain_;
    std::optional<Standby> standby_;
    std::map<std::filesystem::path, Script> scripts_;
    bool has_begun_ = false;
    bool is_warm_ = false;
    Clock::time_point warm_from_;
    int warming_ = -1;
};

} // namespace oecs::detail
