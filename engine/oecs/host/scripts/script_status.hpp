#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace oecs {

/// Something that a compiler or a check says about a place in a file.
struct Diagnostic {
    /// The file in question. Where a library's header is at fault, this is the user's file that led there.
    std::filesystem::path file{};
    /// The line and the column count from 1, and are 0 if they are not known.
    int line = 0;
    int column = 0;
    bool is_warning = false;
    std::string message{};
    /// All that was printed about it, with the quoted source and the notes.
    std::string details{};

    friend bool operator==(const Diagnostic&, const Diagnostic&) = default;
};

/// One line, such as `steering.cpp:12:5: error: 'sped' was not declared in this scope`.
[[nodiscard]] std::string to_string(const Diagnostic& diagnostic);

/// What has become of a script's last save.
enum class ScriptState : std::uint8_t {
    /// The game was built with the file as it is, and runs that code.
    BuiltIn,
    Compiling,
    /// Its last save is compiled, and is swapped in when the tick that is part done has ended.
    Waiting,
    /// Its last save runs.
    Running,
    /// Its last save did not compile or was refused. The code from before, if any, runs on.
    Failed,
    /// One of its systems threw or crashed, and is disabled until the next good save.
    Faulted,
};

/// Returns the state's name for people, such as `built in`.
[[nodiscard]] std::string_view to_string(ScriptState state);

/// What is known about one script.
struct ScriptStatus {
    std::filesystem::path file{};
    ScriptState state = ScriptState::Compiling;
    /// What the compiler and the checks said about the script's last save, errors first.
    std::vector<Diagnostic> diagnostics{};
    /// A number that changes whenever a save has been judged, and so `diagnostics` replaced.
    std::uint64_t verdict = 0;
    /// While the script is Faulted, this names the system and what happened to it.
    std::string fault{};

    /// How often new code has been swapped in. The members below are of the last time.
    std::uint64_t reloads = 0;
    std::chrono::system_clock::time_point reloaded_at{};
    /// The time from the save until the new code was in place.
    double reload_seconds = 0;
    /// The parts of `reload_seconds` that were spent compiling, and with the world held still.
    double compile_seconds = 0;
    double swap_seconds = 0;
    /// The migration report: what changed, and what was lost. Scripts that were swapped in together share one.
    std::vector<std::string> changes{};
    std::vector<std::string> warnings{};

    friend bool operator==(const ScriptStatus&, const ScriptStatus&) = default;
};

namespace detail {
/// These write and read statuses as MessagePack, for an attached inspector. Reading throws Error if the bytes are
/// anything else.
[[nodiscard]] std::string pack_statuses(const std::vector<ScriptStatus>& statuses);
[[nodiscard]] std::vector<ScriptStatus> unpack_statuses(std::string_view bytes);
} // namespace detail

} // namespace oecs
