#pragma once

#include "subcommand.hpp"

#include <oecs/debug/session.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/io/output.hpp>
#include <oecs/schema/text_scanner.hpp>

namespace oecs::cli {

/// Returns the parameters SOURCE, `--game` and `--seed`, followed by `others`.
std::vector<Parameter> source_parameters(const std::vector<Parameter>& others);

/// Opens the session that SOURCE, `--game` and `--seed` name. Its load warnings go to standard error, and its problems
/// are cleared.
std::unique_ptr<Session> open_source(const Arguments& arguments, bool record = false);
/// Attaches to the game that `--attach` names, and pauses it.
std::unique_ptr<Session> open_attached(const Arguments& arguments);

/// Throws unless the file, if `option` has named one, can be written with that kind of content.
void check_output(const std::string& option, const std::optional<std::string>& file, detail::FileKind kind);

/// The parameter `--game` of a subcommand that reads a recording, which needs it only for light parts.
Parameter game_parameter();
/// Opens a recording of any length. Its warnings go to standard error. Its light parts are made again with the game
/// that `game` names, as `--game` does, or else with the recording's own if that is built in or installed.
OpenedRecording read_recording(const std::string& file, const std::string& game = {});
/// Warns of the parts of a recording that were passed over as damaged. Returns whether there were any.
bool warn_of_damage(const History& history);

void warn(const std::string& file, const std::vector<std::string>& warnings);

/// Says on standard error how far `work` has come. On a terminal that is one line, which appears after a second and
/// goes when the work is done. Elsewhere it is a line every few seconds.
Progress progress_of(const std::string& work);

/// Returns what `parse` returns, and puts the name of the argument that it reads before the message of a TextError.
template <class Parse> auto parse_argument(const std::string& name, Parse parse) {
    try {
        return parse();
    } catch (const TextError& error) {
        throw Error{name + ", " + error.what()};
    }
}

} // namespace oecs::cli
