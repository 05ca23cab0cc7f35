#pragma once

#include <oecs/host/scripts/child_process.hpp>
#include <oecs/host/scripts/script_options.hpp>
#include <oecs/host/scripts/script_status.hpp>
#include <oecs/host/scripts/work_folder.hpp>

#include <memory>
#include <set>

namespace oecs::detail {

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
        /// Whether the script leaves the `execute` of its commands to the game, which defines
        /// OECS_DETAIL_GAME_RUNS_COMMANDS for it.
        bool game_runs_commands = false;
        /// The compilation that has made the precompiled header to use, if any.
        std::shared_ptr<const Compilation> header{};
        /// For a header that is made of `declarations_text`, this is the compilation of `descriptions_text`.
        std::shared_ptr<const Compilation> descriptions{};
    };

    Compilation(Toolchain& toolchain, Options options);
    Compilation(const Compilation&) = delete;
    Compilation& operator=(const Compilation&) = delete;
    /// Stops the compiler, and deletes what it made.
    ~Compilation();

    void start(std::string_view text);
    [[nodiscard]] ChildProcess& process() { return *process_; }
    [[nodiscard]] bool uses_header() const { return options_.header != nullptr; }
    /// Whether it failed because the compiler would not take the precompiled header.
    [[nodiscard]] bool refused_header() const;
    /// Whether a failure with this text may come of having compiled the preamble apart from the script.
    [[nodiscard]] bool may_need_whole_preamble(std::string_view failure) const;

    // ---- Once it has ended. Each includes what holds for its precompiled header. ----

    /// What the compiler said. If it failed, the first diagnostic is an error.
    [[nodiscard]] std::vector<Diagnostic> diagnostics(const std::filesystem::path& script) const;
    /// The user's headers that it read, by their canonical paths.
    [[nodiscard]] std::set<std::filesystem::path> headers() const;
    /// Links the object, and returns the bytes of the shared library. Throws Error if that fails.
    [[nodiscard]] std::string link() const;

private:
    [[nodiscard]] std::string file(const char* extension) const { return stem_ + extension; }
    /// The compilation that has the code of its preamble's types, or null if it has that code itself.
    [[nodiscard]] const Compilation* descriptions() const {
        return (options_.header ? options_.header->options_ : options_).descriptions.get();
    }

    const Toolchain& toolchain_;
    Options options_;
    std::string stem_;
    std::unique_ptr<ChildProcess> process_;
};

/// Returns a file's contents. Throws Error with the cause alone.
[[nodiscard]] std::string read_whole(const std::filesystem::path& file);

} // namespace oecs::detail
