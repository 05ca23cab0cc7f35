#include <oecs/why/game_code.hpp>

#include <oecs/core/state/state.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/host/scripts.hpp>
#include <oecs/systems/game.hpp>
#include <oecs/systems/scheduler.hpp>

#include <dlfcn.h>

namespace oecs {

GameCode game_code_of(const Session& session) {
    GameCode code{.game = session.game_name(), .module = session.module_path()};
    if (session.game() == nullptr) {
        return code;
    }
    if (const auto binary = detail::binary_at(session.game()->module().detail());
        code.module.empty() && binary != detail::binary_at(nullptr)) {
        code.module = binary;
    }
    const Scripts* const scripts = session.scripts();
    if (scripts == nullptr) {
        return code;
    }
    for (const detail::SystemHost* group : detail::state_of(session.world()).groups) {
        for (const detail::SystemSlot* system : static_cast<const detail::Scheduler*>(group)->order()) {
            // A script is loaded from a copy in memory, under a path that other processes can open.
            Dl_info library{};
            if (scripts->has_code(system->entry_point()) && dladdr(system->entry_point(), &library) != 0 &&
                std::ranges::find(code.scripts, library.dli_fname) == code.scripts.end()) {
                code.scripts.emplace_back(library.dli_fname);
                code.scripts_folder = scripts->options().folder;
            }
        }
    }
    return code;
}

} // namespace oecs
