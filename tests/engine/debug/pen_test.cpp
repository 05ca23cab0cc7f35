#include <engine/host/scripts/workshop.hpp>
#include <support/components.hpp>

#include <oecs/history/drawn/drawings.hpp>
#include <oecs/history/timeline.hpp>

#include <array>

using namespace oecs;
using namespace sample;

namespace pens {

enum class Mood { Calm, Angry };
OECS_ENUM(Mood, Calm, Angry);

struct Chatter {
    int lines = 1;
    bool fails = false;
    void tick(Entity self, const Position& at) const {
        for (int line = 0; line < lines; ++line) {
            Pen{"chat", self}.text(at, "line ", line, " of ", self, ", which is long enough to fill a step soon");
        }
        if (fails) {
            throw Error{"hoarse"};
        }
    }
};
OECS_BEHAVIOUR(Chatter, lines, fails);

struct Shout {
    void execute(World& /*world*/) const { Pen{}.log("command"); }
};
OECS_COMMAND(Shout);

} // namespace pens

namespace {

struct Stage {
    /// Each message as `writer: text`.
    std::string said() {
        std::string text;
        for (const Drawing& message : messages_between(history(), 0, history().last())) {
            text += (text.empty() ? "" : "; ") + std::string{message.writer.name()} + ": " + message.text;
        }
        return text;
    }
    const History& history() { return recorder->history(); }
    void record() { recorder.emplace(world); }

    World world;
    SystemGroup systems{world};
    std::optional<Recorder> recorder;
};

std::vector<Drawing> chatter(std::size_t threads, int lines, std::uint32_t failing_id = 0) {
    Stage stage;
    stage.systems.add<pens::Chatter>();
    stage.systems.add("beside", Access{}.reads<Position>(), [] { Pen{"beside"}.line({0, 0}, {1, 1}); });
    stage.systems.set_threads(threads);
    for (int index = 0; index < 9000; ++index) {
        const Entity entity = spawn(stage.world, Position{static_cast<float>(index), 0});
        stage.world.add(entity, pens::Chatter{lines, entity.id() == failing_id});
    }
    stage.record();
    (void)support::error_of([&] { stage.systems.run_logical(); });
    std::vector<Drawing> all;
    for (Moment number = 0; number < stage.history().last(); ++number) {
        if (const Step step = stage.history().step(number); failing_id == 0 || step.writer.name() != "beside") {
            detail::unpack_drawings(step, number, {true, true}, all);
        }
    }
    return all;
}

} // namespace

class PenTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyShapeComesBackWithItsPenAndItsStep() {
        Stage stage;
        const Entity hero = spawn(stage.world, Position{1, 2});
        stage.systems.add("sketch", [&](World& world) {
            const Pen pen{"plan", hero, 0xFF8000};
            pen.line(world.read<Position>(hero), float3{3, 4, 5});
            pen.circle({1, 2.5}, 7);
            Pen{}.box({0, 0}, {2, 3, 4});
            pen.path(std::vector<Position>{{1, 1}, {2, 2}, {3, 1}});
            pen.path({{0, 0}, {0, 1}});
            pen.path(std::vector<float2>{});
            pen.text({5, 6}, "here");
            pen.warn("careful");
        });
        stage.record();
        stage.systems.run_logical();

        const auto made = [&](DrawingKind kind, std::vector<float3> points, float radius = 0, std::string text = {}) {
            return Drawing{kind,   "plan",          hero, 0xFF8000, std::move(points),
                           radius, std::move(text), 1,    1,        Writer{WriterKind::System, "sketch"}};
        };
        std::vector shapes{
            made(DrawingKind::Line, {{1, 2, 0}, {3, 4, 5}}), made(DrawingKind::Circle, {{1, 2.5F, 0}}, 7),
            made(DrawingKind::Box, {{0, 0, 0}, {2, 3, 4}}),  made(DrawingKind::Path, {{1, 1, 0}, {2, 2, 0}, {3, 1, 0}}),
            made(DrawingKind::Path, {{0, 0, 0}, {0, 1, 0}}), made(DrawingKind::Text, {{5, 6, 0}}, 0, "here")};
        shapes[2].category.clear();
        shapes[2].entity = Entity::null;
        shapes[2].colour = 0;
        QVERIFY(shapes_at(stage.history(), stage.history().last()) == shapes);
        QVERIFY(messages_between(stage.history(), 0, stage.history().last()) ==
                std::vector{made(DrawingKind::Warning, {}, 0, "careful")});
    }

    void aTextJoinsStringsAndValuesInTheirUsualForm() {
        Stage stage;
        const Entity hero = stage.world.create();
        stage.systems.add("say", [&] {
            const char* const nothing = nullptr;
            Pen{nothing}.log("a", std::string{"b"}, std::string_view{"cd", 1}, FixedString64{"e"}, ' ', nothing, -3,
                             ' ', 0.1F, ' ', true, ' ', hero, ' ', pens::Mood::Angry, ' ', Position{1, 2}, ' ',
                             std::vector{1, 2}, ' ', std::array{3, 4}, ' ', std::uint64_t{1} << 63U);
        });
        stage.record();
        stage.systems.run_logical();
        COMPARE_TEXT(stage.said(), "say: abce -3 0.1 true 2:v1 Angry {x: 1, y: 2} [1, 2] [3, 4] 9223372036854775808");
    }

    void longTextsAndCategoriesAreCutBetweenCharacters() {
        Stage stage;
        std::string accents;
        for (int count = 0; count < 600; ++count) {
            accents += "é";
        }
        stage.systems.add("say", [&] {
            Pen{accents.c_str()}.log(accents);
            Pen{}.log(accents.substr(0, 1000));
        });
        stage.record();
        stage.systems.run_logical();
        const std::vector<Drawing> said = messages_between(stage.history(), 0, stage.history().last());
        COMPARE_TEXT(said.at(0).category, accents.substr(0, 62));
        COMPARE_TEXT(said.at(0).text, accents.substr(0, 996) + "…");
        COMPARE_TEXT(said.at(1).text, accents.substr(0, 1000));
    }

    void commandsAndSubscribersLogUnderTheirOwnNamesButToolsAndOutsideCodeDoNot() {
        Stage stage;
        const auto noises = stage.world.observe_entities();
        const Subscription writing = noises.named("writing").subscribe([](const Change&) { Pen{}.log("heard"); });
        const Subscription reading =
            noises.named("reading").read_only().subscribe([](const Change&) { Pen{}.log("seen"); });
        const Subscription tool = noises.as_tool().subscribe([](const Change&) { Pen{}.log("watched"); });
        stage.systems.add("busy", [](World& world) {
            world.commands().enqueue(pens::Shout{});
            Pen{}.log("before");
            world.execute_commands();
            Pen{}.log("after");
            (void)world.create();
        });
        stage.record();
        Pen{}.log("outside");
        stage.systems.run_logical();
        COMPARE_TEXT(stage.said(), "busy: before; Shout: command; busy: after; writing: heard; reading: seen");
    }

    void aWorldThatASystemRunsForItselfDrawsNothingIntoTheRecordedOne() {
        Stage stage;
        Stage ahead;
        ahead.systems.add("guess", [] { Pen{}.log("imagined"); });
        stage.systems.add("plan", [&] {
            ahead.systems.run_logical();
            Pen{}.log("real");
        });
        QVERIFY(!Pen::is_recorded());
        stage.record();
        QVERIFY(Pen::is_recorded());
        stage.systems.run_logical();
        COMPARE_TEXT(stage.said(), "plan: real");
        stage.recorder.reset();
        QVERIFY(!Pen::is_recorded());
    }

    void theOrderDoesNotDependOnTheThreads() {
        const std::vector<Drawing> serial = chatter(1, 2);
        QCOMPARE(serial.size(), 18001U);
        QVERIFY(std::ranges::is_sorted(serial.begin(), serial.end() - 1, {}, &Drawing::entity));
        QVERIFY(chatter(3, 2) == serial);
    }

    void whatWasDrawnBeforeAFailureIsKept() {
        const std::vector<Drawing> serial = chatter(1, 1, 5000);
        QCOMPARE(serial.back().entity.id(), 5000U);
        QVERIFY(chatter(3, 1, 5000) == serial);
    }

    void aStepThatDrawsTooMuchIsCutAtTheSamePlaceOnAnyThreadsAndSaysSo() {
        const std::vector<Drawing> serial = chatter(1, 6);
        QVERIFY(serial.size() > 40'000 && serial.size() < 54'000);
        COMPARE_TEXT(serial.end()[-2].text, "This step drew and logged over 4 MiB; the rest is left out");
        COMPARE_TEXT(serial.back().category, "beside");
        QVERIFY(chatter(3, 6) == serial);
    }

    void drawingChangesNeitherTheWorldNorItsSnapshot() {
        const auto saved = [](int lines, bool recorded) {
            Stage stage;
            stage.systems.add("chat", [=] {
                for (int line = 0; line < lines; ++line) {
                    Pen{"chat"}.log(Health{line}, pens::Mood::Calm);
                }
            });
            if (recorded) {
                stage.record();
            }
            stage.systems.run_logical();
            return save_to_bytes(stage.world);
        };
        QVERIFY(saved(3, true) == saved(0, false));
        QVERIFY(saved(3, false) == saved(0, false));
    }

    void aMomentHasTheShapesOfItsTickSoFarAndALoadWipesThem() {
        Stage stage;
        stage.systems.add("first", [](Tick tick) { Pen{}.text({0, 0}, "a", tick.number); });
        stage.systems.add("second", [](Tick tick) { Pen{}.text({0, 0}, "b", tick.number); });
        stage.record();
        stage.systems.run_logical();
        stage.systems.run_logical();
        load_from_bytes(stage.world, save_to_bytes(stage.world));
        std::string shown;
        for (Moment moment = 0; moment <= stage.history().last(); ++moment) {
            for (const Drawing& shape : shapes_at(stage.history(), moment)) {
                shown += shape.text;
            }
            shown += '|';
        }
        COMPARE_TEXT(shown, "||a1|a1b1|a1b1||a2|a2b2|a2b2||");
        QVERIFY(support::error_of([&] { (void)shapes_at(stage.history(), 99); }) != "no error");
    }

    void aScriptLogsAndItsMessagesOutlastItsCodeInARecording() {
        workshop::Workshop shop;
        shop.start(workshop::counter(R"(oecs::Pen{"script"}.log("count ", ++count);)"));
        shop.session.tick();
        shop.save("counter.cpp", workshop::counter(R"(oecs::Pen{"script"}.warn("now ", count, ' ', *this);)"));
        shop.session.tick();
        const std::string file = shop.root.filePath("run.oecsrec").toStdString();
        shop.session.export_recording(file, 0, shop.session.history().last());

        const auto opened = Session::open({.name = file});
        const std::vector<Drawing> said = messages_between(opened->history(), 0, opened->history().last());
        QCOMPARE(said.size(), 2U);
        COMPARE_TEXT(said[0].text + "; " + said[1].text, "count 1; now 1 {count: 1}");
    }

    void damagedBytesAreRefusedWhole() {
        Stage stage;
        stage.systems.add("sketch", [] {
            Pen{}.line({0, 0}, {1, 1});
            Pen{}.path({{0, 0}, {1, 1}});
        });
        stage.record();
        stage.systems.run_logical();
        const auto refusal = [&](std::size_t at, char byte) {
            Step step = stage.history().step(1);
            step.drawn.at(at) = byte;
            std::vector<Drawing> drawings;
            const std::string error = support::error_of([&] { detail::unpack_drawings(step, 1, {true}, drawings); });
            return drawings.empty() && detail::drawn_contents(step.drawn).messages ? error : "read";
        };
        COMPARE_TEXT(refusal(0, 9), "what sketch drew and logged in tick 1 is damaged at byte 0");
        COMPARE_TEXT(refusal(4, 1), "what sketch drew and logged in tick 1 is damaged at byte 0");
        COMPARE_TEXT(refusal(47, '\xFF'), "what sketch drew and logged in tick 1 is damaged at byte 40");
    }
};

QTEST_APPLESS_MAIN(PenTest)
#include "pen_test.moc"
