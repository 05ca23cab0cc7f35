#include "source.hpp"

#include <oecs/remote/attach.hpp>

namespace oecs::cli {

std::unique_ptr<Session> open_attached(const Arguments& arguments) {
    for (const char* other : {"SOURCE", "--game", "--seed", "--scripts"}) {
        if (arguments.has(other)) {
            throw Error{std::string{other} + " cannot go with --attach, whose game has its own world and code"};
        }
    }
    const std::string name = arguments.value("--attach");
    auto session = attach(name, {.pause = true}, progress_of("attaching to " + name));
    // The failures in a history that the game has kept are not this run's.
    session->problems().clear();
    return session;
}

} // namespace oecs::cli
