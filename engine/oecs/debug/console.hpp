#pragma once

#include <oecs/control/completion.hpp>
#include <oecs/debug/session.hpp>

#include <chrono>

namespace oecs {

/// The result of running one console line.
struct ConsoleResult {
    /// What the line has to say, if anything, with no final newline.
    std::string output{};
    /// Why an `expect` failed; empty otherwise. Failed commands and systems go to the session's problems.
    std::string failure{};
    /// The entity that the line made, if any.
    Entity entity{};
};

/// Runs console lines on a session. docs/command-line.md describes the language.
class Console {
public:
    using Duration = std::chrono::steady_clock::duration;

    /// The session must outlast it.
    explicit Console(Session& session) : session_(session) {}

    /// Runs one line; a blank one or a comment does nothing. A wrong or refused line throws TextError and changes
    /// nothing. `tick N` returns early once it has used up `budget`, and `resume` goes on with it. A breakpoint
    /// ends it for good; see `Session::stopping_hit`.
    ConsoleResult run(std::string_view line, Duration budget = Duration::max());

    /// Throws the TextError of a line that is wrong whatever runs before it, and changes nothing. It cannot tell
    /// whether an entity will be alive, or a tick in the history. Give it the lines in the order in which they will
    /// run.
    void check(std::string_view line);

    /// The files that the lines which were checked will write.
    [[nodiscard]] const std::vector<std::filesystem::path>& checked_outputs() const { return checked_outputs_; }

    /// The ticks that the last line has still to run.
    [[nodiscard]] std::uint64_t ticks_left() const { return ticks_left_; }
    /// Runs at least one of them, and more while `budget` lasts.
    void resume(Duration budget);
    /// Drops the ticks that are left.
    void cancel() { ticks_left_ = 0; }

    /// `cursor` counts bytes.
    [[nodiscard]] Completions complete(std::string_view line, std::size_t cursor) const;

    /// Returns a list of each form of line, with what it does.
    [[nodiscard]] static std::string help();

private:
    Session& session_;
    std::uint64_t ticks_left_ = 0;
    std::optional<float> delta_time_;
    /// Whether a checked line may bring other types: it merges a level, or goes into the past of a recording.
    bool checked_new_types_ = false;
    std::vector<std::filesystem::path> checked_outputs_;
};

/// The command that a line such as `PlaceMark row=1` would send. Throws TextError.
[[nodiscard]] Value parse_command(Session& session, std::string_view line);

} // namespace oecs
