#pragma once

#include <oecs/host/detail/child_process.hpp>
#include <oecs/host/script_options.hpp>
#include <oecs/host/script_status.hpp>

#include <memory>
#include <set>

namespace oecs::detail {

/// What a check or an editor needs to read a script: the language, the engine's headers and the game's own flags.
[[nodiscard]] std::vector<std::string> language_flags(const ScriptOptions& options);

/// A private temporary folder, which goes with this object. Making one clears away those of programs that were killed.
class WorkFolder {
public:
    WorkFolder();
    WorkFolder(const WorkFolder&) = delete;
    WorkFolder& operator=(const WorkFolder&) = delete;
    ~WorkFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
    int lock_ = -1;
};

/// The compiler and linker for one folder of scripts.
class Toolchain {
public:
    /// Throws Error if the compiler cannot be run.
    explicit Toolchain(const ScriptOptions& options);

    [[nodiscard]] bool can_precompile() const { return is_gcc_; }

private:
    friend class Compilation;

    WorkFolder folder_;
    std::string compiler_;
    bool is_gcc_ = true;
    std::vector<std::string> flags_;
    std::string linker_;
    std::string first_object_;
    std::string last_object_;
    /// Where files are that the user has not written.
    std::vector<std::filesystem::path> foreign_;
    std::uint64_t compilations_ = 0;
};

/// One run of the compiler. It starts at once, loads its precompiled header, and then waits for its text.
class Compilation {
public:
    struct Options {
        bool makes_header = false;
        /// See OECS_DETAIL_GAME_RUNS_COMMANDS.
        bool game_runs_commands = false;
        /// One that has made a header.
        std::shared_ptr<const Compilation> header{};
    };

    Compilation(Toolchain& toolchain, Options options);
    Compilation(const Compilation&) = delete;
    Compilation& operator=(const Compilation&) = delete;
    /// Stops it, and deletes what it made.
    ~Compilation();

    void start(std::string_view text);
    [[nodiscard]] ChildProcess& process() { return *process_; }
    [[nodiscard]] bool uses_header() const { return options_.header != nullptr; }
    /// Whether it failed because the compiler would not take the precompiled header.
    [[nodiscard]] bool refused_header() const;

    // ---- Once it has ended. Each includes what holds for its precompiled header. ----

    /// If it failed, the first is an error.
    [[nodiscard]] std::vector<Diagnostic> diagnostics(const std::filesystem::path& script) const;
    /// The user's headers that it read, by their canonical paths.
    [[nodiscard]] std::set<std::filesystem::path> headers() const;
    /// The bytes of a shared library. Throws Error.
    [[nodiscard]] std::string link() const;

private:
    [[nodiscard]] std::string file(const char* extension) const { return stem_ + extension; }

    const Toolchain& toolchain_;
    Options options_;
    std::string stem_;
    std::unique_ptr<ChildProcess> process_;
};

/// All of a file. Throws Error with the cause alone.
[[nodiscard]] std::string read_whole(const std::filesystem::path& file);

} // namespace oecs::detail
