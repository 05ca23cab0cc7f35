#include "subcommand.hpp"

#include <stdexcept>

namespace oecs::cli {

Subcommand debug_subcommand() {
    return {
        "debug", "", {}, "", [](const Arguments&) -> Status { throw std::runtime_error{"debug is not built yet"}; }};
}

} // namespace oecs::cli
