#include "asked_write.hpp"

#include <oecs/host/shell_word.hpp>

#include <cstdlib>
#include <iostream>

#include <sys/wait.h>

namespace oecs::cli {

namespace {

Status debug_write(const Arguments& arguments) {
    const TracedRecording recording{arguments};
    const Cause write = recording.asked_write(arguments);
    std::cout << to_string(WhyAnswer{write}) << std::endl;
    recording.why().stop_at(write, [](const std::vector<std::string>& gdb) {
        // While it waits, `system` leaves Ctrl+C to the debugger.
        constexpr int not_found = 127;
        const int status = std::system(("exec " + detail::shell_command(gdb)).c_str());
        if (status < 0 || (WIFEXITED(status) && WEXITSTATUS(status) == not_found)) {
            throw Error{"cannot run gdb; install it, as with: sudo apt-get install gdb"};
        }
    });
    return Status::Success;
}

} // namespace

Subcommand debug_subcommand() {
    return {"debug", "Open gdb at a write in a recording, just before it is made", write_parameters({}),
            R"(The game shows its local variables if it was compiled with -g.

Examples:
  oecs run tictactoe -e "PlaceMark row=1 column=1" -e tick --record game.oecsrec
  oecs debug game.oecsrec singleton Match.turn)",
            debug_write};
}

} // namespace oecs::cli
