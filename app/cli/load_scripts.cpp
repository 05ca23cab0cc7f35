#include "load_scripts.hpp"

#include <oecs/host/scripts.hpp>

#include <iostream>

namespace oecs::cli {

void load_scripts(Session& session, const std::string& folder) {
    if (folder.empty()) {
        throw Error{"--scripts needs the name of a folder"};
    }
    Scripts& scripts = *session.watch_scripts(folder);
    // Whether they finished before the run did would be chance.
    scripts.set_checks_enabled(false);
    scripts.wait();
    session.poll_scripts();
    std::string failed;
    for (const Problem& problem : session.problems()) {
        std::cerr << "oecs: " << to_string(problem) << '\n';
        if (problem.kind == ProblemKind::Script && !problem.is_warning && failed.empty()) {
            failed = problem.source;
        }
    }
    session.problems().clear();
    if (!failed.empty()) {
        throw Error{"the script " + failed + " cannot be used, so nothing was run"};
    }
}

} // namespace oecs::cli
