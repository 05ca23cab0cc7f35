#include "../fixtures.hpp"

#include <models/entities/match_model.hpp>
#include <models/shell/selection.hpp>

using namespace sample;

class MatchModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void matchesExplainsTypedSavedAndSystemQueries() {
        Searched<MatchModel> matches;
        oecs::World& world = matches.world;
        matches.inspector.session()->systems().add("heal", world.query().with<Health>().without<Frozen>().build(),
                                                   [](oecs::World&) {});
        matches.inspector.selection()->setEntity(spawn(world, Health{3}, Frozen{}));
        matches.search.setQuery("Frozen");
        matches.search.toggleSaved();
        matches.search.setQuery("Health.value > 5");
        QCOMPARE(matches.shown({"term", "holds", "reason"}),
                 "Health.value > 5 false typed; Health.value > 5 false Health.value is 3; "
                 "Frozen true saved; Frozen true has Frozen; "
                 "heal false system; Health true has Health; !Frozen false has Frozen");
    }
};

OECS_TEST_CLASS(MatchModelTest);
#include "match_model_test.moc"
