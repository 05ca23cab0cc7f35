// The members of Agent that watch scripts.

#include <oecs/remote/agent/detail/agent_parts.hpp>

#include <algorithm>
#include <cstdio>

namespace oecs {

Scripts& Agent::watch_scripts(const std::filesystem::path& folder) {
    Parts& parts = *parts_;
    const auto group = std::ranges::find_if(parts.held, [](const Parts::Held& held) { return !held.alive.expired(); });
    if (parts.state.expired() || group == parts.held.end()) {
        throw Error{"watch_scripts: the agent's world or its groups are gone"};
    }
    parts.follow_fork();
    ScriptOptions options = script_options_of(detail::binary_at(nullptr));
    options.folder = folder.empty() ? options.folder : folder;
    if (options.folder.empty()) {
        throw Error{"watch_scripts: name a folder, or give the program one with oecs_add_scripts in CMake"};
    }
    auto next = std::make_unique<Scripts>(*group->systems, std::move(options));
    if (parts.scripts && !parts.scripts_group.expired()) {
        parts.scripts->unload();
    }
    parts.scripts = std::move(next);
    parts.scripts_group = group->alive;
    parts.scripts_revision.reset();
    parts.scripts_verdict = 0;
    parts.update_barrier();
    return *parts.scripts;
}

void Agent::Parts::poll_scripts() {
    if (!scripts || scripts_group.expired()) {
        return;
    }
    scripts->poll(std::ranges::all_of(groups(), [](const SystemGroup* group) { return group->next_system().empty(); }));
    if (std::exchange(scripts_revision, scripts->revision()) == scripts->revision()) {
        return;
    }
    report("scripts", detail::pack_statuses(scripts->statuses()));
    const std::uint64_t told = scripts_verdict;
    for (const ScriptStatus& status : scripts->statuses()) {
        scripts_verdict = std::max(scripts_verdict, status.verdict);
        if (!client && status.verdict > told) {
            for (const Diagnostic& diagnostic : status.diagnostics) {
                std::fprintf(stderr, "%s\n", to_string(diagnostic).c_str());
            }
        }
    }
}

} // namespace oecs
