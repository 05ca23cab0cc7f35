#include "subcommand.hpp"

#include <stdexcept>

namespace oecs::cli {

Subcommand profile_subcommand() {
    return {"profile", "", {}, "", [](const Arguments&) -> Status {
                throw std::runtime_error{"profile is not built yet"};
            }};
}

} // namespace oecs::cli
