#include "generated.hpp"

#include <oecs/history/recorder.hpp>
#include <oecs/schema/value_text.hpp>
#include <oecs/why/why.hpp>
#include <support/checks.hpp>

#include <set>

class GeneratedWhyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void noTrueInputIsMissed_data() {
#ifdef __SANITIZE_ADDRESS__
        constexpr int usual = 4; // a fork takes ten times as long there
#else
        constexpr int usual = 24;
#endif
        const int asked = qEnvironmentVariableIntValue("OECS_WHY_SEEDS");
        QTest::addColumn<int>("seed");
        for (int seed = 1; seed <= (asked > 0 ? asked : usual); ++seed) {
            QTest::addRow("seed %d", seed) << seed;
        }
    }

    void noTrueInputIsMissed() {
        using namespace generated;
        QFETCH(int, seed);
        oecs::GameInstance game{"generated", static_cast<std::uint64_t>(seed)};
        World& world = game.world();
        // The formula follows the tick's number, so each seed goes on to a tick of its own.
        for (int tick = 0; tick < seed; ++tick) {
            game.systems().run_logical();
        }
        const std::vector<Entity> all = world.entities();
        const Entity self = all[static_cast<std::size_t>(seed) * 5 % all.size()];
        std::set<std::string> wanted;
        const std::uint64_t expected = Formula{
            world, formula_seed(world), [&](Entity entity, const std::string& field) {
                wanted.insert(oecs::entity_text(entity) + ' ' + field);
            }}.of(self);
        const oecs::Recorder recorder{world};
        game.systems().run_logical();

        const oecs::Why why{recorder.history(), {.module = OECS_WHY_GAMES}};
        const oecs::WhyAnswer answer =
            why.explain(why.last_write(self, "generated::Result", "value", recorder.history().last()));
        COMPARE_TEXT(answer.note, "");
        COMPARE_TEXT(answer.write.after, std::to_string(expected));
        QVERIFY(answer.place() != nullptr && answer.place()->file.ends_with("generated_game.cpp"));
        std::string missed;
        std::string invented;
        for (const oecs::Cause& input : answer.inputs) {
            const std::string name = oecs::entity_text(input.entity) + ' ' + input.subject();
            // No formula reads these but where it says so. The others also matter in ways that it does not note, as
            // when a list becomes too short, or a rival the strongest.
            const bool is_exact = input.field == "level" || input.field == "is_awake" || input.field == "zeal" ||
                                  input.field == "rain" || input.field.starts_with("items[");
            invented += wanted.erase(name) == 0 && is_exact ? name + "; " : "";
        }
        std::ranges::for_each(wanted, [&](const std::string& name) { missed += name + "; "; });
        COMPARE_TEXT(missed, "");
        COMPARE_TEXT(invented, "");
    }
};

QTEST_APPLESS_MAIN(GeneratedWhyTest)
#include "generated_test.moc"
