#pragma once

#include <oecs/debug/console.hpp>
#include <oecs/schema/text_scanner.hpp>

#include <span>

namespace oecs::detail {

/// A console line being run. A verb reads all of it before it changes anything.
struct ConsoleLine {
    Session& session;
    std::string_view text;
    /// Whether the line is to be carried out. Every line of a file is first checked with this false: a verb must then
    /// only parse, and ask the world for nothing but its types.
    bool runs = true;
    Scanner in{text, true};
    ConsoleResult result{};
    /// Ticks for the console to run afterwards.
    std::uint64_t ticks = 0;
    std::optional<float> delta_time{};
    /// While lines are checked, this gathers the levels that they will save.
    std::vector<std::filesystem::path>* levels = nullptr;
};

/// What follows a verb, for completion.
enum class Operands : std::uint8_t {
    None,
    DeltaTime,
    Entity,
    PresentComponent,
    AbsentComponent,
    CountAndQuery,
    FileAndQuery,
    Condition
};

struct Verb {
    std::string_view name;
    std::string_view usage;
    std::string_view help;
    Operands operands;
    void (*run)(ConsoleLine& line);
};

/// Returns the console's own kinds of line. Running, help and completion all follow from this table.
std::span<const Verb> verbs();

/// Reads, or runs, a line that starts with the name of a command.
Value read_command(ConsoleLine& line);
void send_command(ConsoleLine& line);

} // namespace oecs::detail
