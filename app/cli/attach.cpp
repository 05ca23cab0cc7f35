#include "source.hpp"

#include <oecs/remote/attach.hpp>

namespace oecs::cli {

std::unique_ptr<Session> open_attached(const Arguments& arguments) {
    for (const char* other : {"SOURCE", "--seed", "--scripts"}) {
        if (arguments.has(other)) {
            throw Error{std::string{other} + " cannot go with --attach, whose game has its own world and code"};
        }
    }
    const std::string name = arguments.value("--attach");
    auto session =
        attach(name, {.pause = true, .patience = Attachment::Duration::max(), .game = arguments.value("--game")},
               progress_of("attaching to " + name));
    // A request takes as long as it takes, and only one that is slow shows that it is waited for.
    session->attachment()->on_waiting(
        [name, &game = *session->attachment(), waiting = Progress{}](double done) mutable {
            if (game.silence() < std::chrono::seconds{1} && done == 0) {
                waiting = {};
                return true;
            }
            waiting = waiting ? std::move(waiting) : progress_of("waiting for " + name);
            return waiting(done);
        });
    // The failures in a history that the game has kept are not this run's.
    session->problems().clear();
    return session;
}

} // namespace oecs::cli
