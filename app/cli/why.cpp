#include "subcommand.hpp"

#include <stdexcept>

namespace oecs::cli {

Subcommand why_subcommand() {
    return {"why", "", {}, "", [](const Arguments&) -> Status { throw std::runtime_error{"why is not built yet"}; }};
}

} // namespace oecs::cli
