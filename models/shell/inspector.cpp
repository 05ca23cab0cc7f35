#include "inspector.hpp"

#include <oecs/debug/session.hpp>

Inspector::Inspector(const QString& settingsFile) : preferences_(settingsFile) {
    connect(&world_, &OpenWorld::sessionEnding, this, &Inspector::sessionEnding);
    connect(&world_, &OpenWorld::sessionChanged, this, &Inspector::sessionChanged);
    connect(&world_, &OpenWorld::typesChanged, this, &Inspector::typesChanged);
    connect(&world_, &OpenWorld::frame, this, &Inspector::frame);
    remote_.share(selection_);
    connect(&travel_, &TimeTravel::pauseWanted, this, [this] { transport_.setRunning(false); });

    const auto tellProblem = [this] {
        if (!preferences_.problem().isEmpty()) {
            notices_.show(Notices::Warning, preferences_.problem());
        }
    };
    tellProblem();
    connect(&preferences_, &Preferences::problemFound, this, tellProblem, Qt::QueuedConnection);
    // Opening a world dismisses the notice, perhaps before anyone has seen it.
    connect(&world_, &OpenWorld::sessionChanged, this, tellProblem, Qt::SingleShotConnection);
}

Inspector::~Inspector() {
    setSession(nullptr);
}

void Inspector::setSession(std::unique_ptr<oecs::Session> session) {
    world_.setSession(std::move(session));
}
