#pragma once

#include "subcommand.hpp"

#include <oecs/debug/session.hpp>
#include <oecs/history/history.hpp>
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

/// Reads all of a recording, however long. Its warnings go to standard error.
History read_recording(const std::string& file);

void warn(const std::string& file, const std::vector<std::string>& warnings);

/// Says on standard error every few seconds how far `work` has come, and nothing if it is over sooner.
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
