#include "subcommand.hpp"

#include <stdexcept>

namespace oecs::cli {

Subcommand info_subcommand() {
    return {"info", "", {}, "", [](const Arguments&) -> Status { throw std::runtime_error{"info is not built yet"}; }};
}

} // namespace oecs::cli
