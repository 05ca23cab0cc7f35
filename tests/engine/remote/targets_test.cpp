// What a session does, whether its game runs in this process or in another. Every test runs against both targets.

#include "puppet.hpp"

#include <support/checks.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/debug/console.hpp>
#include <oecs/history/timeline.hpp>

namespace {

using oecs::CommandEntry;
using puppet::digest;

} // namespace

class TargetsTest : public QObject {
    Q_OBJECT

    std::optional<puppet::Folder> folder_;
    std::optional<puppet::Running> game_;
    std::unique_ptr<oecs::Session> session_;

    void run(std::initializer_list<const char*> lines) {
        for (const char* line : lines) {
            oecs::Console{*session_}.run(line);
        }
    }

    /// The commands and edits that came from a person.
    [[nodiscard]] std::string by_hand() const {
        constexpr const char* states[] = {"pending", "done", "failed", "removed"};
        std::string text;
        for (const CommandEntry& entry : session_->commands()) {
            if (entry.sender == "console" || entry.sender == "inspector" || entry.sender == "amended") {
                text += (entry.value ? command_line(session_->world(), entry.value) : entry.edit) + ", " +
                        states[static_cast<int>(entry.status)] + '\n';
            }
        }
        return text;
    }

    [[nodiscard]] oecs::Moment step_of_last_sent() const {
        oecs::Moment step = 0;
        for (const CommandEntry& entry : session_->commands()) {
            step = entry.sender == "console" || entry.sender == "amended" ? entry.step.value_or(0) : step;
        }
        return step;
    }

    [[nodiscard]] int health(std::uint32_t id) const {
        return session_->world().read<arena::Health>(session_->world().find(id)).value;
    }

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<bool>("attached");
        QTest::newRow("in process") << false;
        QTest::newRow("attached") << true;
    }

    void init() {
        QFETCH_GLOBAL(const bool, attached);
        folder_.emplace();
        if (attached) {
            game_.emplace();
        }
        session_ = attached ? puppet::attach("arena", true) : oecs::Session::open({"arena"});
    }

    void cleanup() {
        session_.reset();
        game_.reset();
    }

    void ticksAndStepsGiveWhatTheGameGivesAlone() {
        oecs::GameInstance alone{"arena", 1};
        alone.systems().run_timed(0.5F);
        alone.systems().run_logical();
        alone.systems().step_logical();
        const std::uint64_t revision = session_->revision();
        run({"tick dt=0.5", "step", "tick", "step"});
        COMPARE_TEXT(digest(session_->world()), digest(alone.world()));
        COMPARE_TEXT(session_->systems().next_system(), alone.systems().next_system());
        QVERIFY(session_->revision() > revision);
    }

    void commandsAndEditsAreListedWithWhatCameOfThem() {
        run({"Hurt who=3 amount=2", "Hurt who=null", "set 4 Health.value=7", "drain", "Hurt who=5", "Hurt who=6"});
        session_->edit().remove_command(session_->commands().end_serial() - 1);
        COMPARE_TEXT(by_hand(), "Hurt who=3:v1 amount=2, done\nHurt who=null amount=1, failed\n"
                                "set 4:v1 Health.value=7, done\nHurt who=5:v1 amount=1, pending\n"
                                "Hurt who=6:v1 amount=1, removed\nremove command Hurt who=6:v1 amount=1, done\n");
        QCOMPARE(session_->problems().size(), 1U);
        QCOMPARE(session_->problems().back().kind, oecs::ProblemKind::Command);
    }

    void aRefusedEditChangesNothing() {
        const std::string before = digest(session_->world());
        COMPARE_ERROR(session_->edit().destroy({oecs::Entity::singleton}), "the singleton entity cannot be destroyed");
        COMPARE_ERROR(session_->edit().undo(), "there is nothing to undo");
        COMPARE_TEXT(digest(session_->world()) + by_hand(), before);
    }

    void undoGivesBackTheSameWorldAndRedoTakesItAgain() {
        const std::string before = digest(session_->world());
        run({"add 4 Frozen", "destroy 4"});
        const std::string after = digest(session_->world());
        session_->edit().undo();
        session_->edit().undo();
        COMPARE_TEXT(digest(session_->world()), before);
        session_->edit().redo();
        session_->edit().redo();
        COMPARE_TEXT(digest(session_->world()), after);
    }

    void anUndoThatTheGameHasMadeImpossibleIsRefusedAndForgotten() {
        run({"set 5 Health.value=7", "set 4 Health.value=7", "Hurt who=4 amount=200", "tick 2"});
        COMPARE_ERROR(session_->edit().undo(),
                      "cannot undo set 4:v1 Health.value=7: Entity(4:v1) is gone; id 4 is now at v2");
        COMPARE_TEXT(session_->edit().undo_text(), "set 5:v1 Health.value=7");
    }

    void aBreakpointStopsBeforeItsSystemOnceATick() {
        run({"break system reap", "tick 9"});
        COMPARE_TEXT(session_->stopping_hit()->message, "tick 1: reap is about to run");
        COMPARE_TEXT(session_->systems().next_system(), "reap");
        run({"tick"});
        QVERIFY(session_->stopping_hit() == nullptr && session_->world().tick() == 1);
        run({"tick"});
        QCOMPARE(session_->breakpoints().all().at(0).hits, 2U);
    }

    void anEditThatMeetsABreakpointStopsInThePresent() {
        run({"break Health.value == 7", "set 4 Health.value=7"});
        COMPARE_TEXT(session_->stopping_hit()->message, "tick 0: inspector made 4:v1 match Health.value == 7");
        QVERIFY(!session_->in_past());
    }

    void logsAndHitsGoWithTheirBranchAndComeBackWithIt() {
        run({"tick", "break fail", "set 4 Health.value=7", "Hurt who=null", "drain"});
        const auto logs = [&] {
            return by_hand() + std::to_string(session_->problems().size()) + " problems, " +
                   std::to_string(session_->breakpoints().hits().size()) + " hits";
        };
        const std::string original =
            "set 4:v1 Health.value=7, done\nHurt who=null amount=1, failed\n1 problems, 1 hits";
        COMPARE_TEXT(logs(), original);
        run({"goto 1", "resume"});
        COMPARE_TEXT(logs(), "0 problems, 0 hits");
        session_->switch_to(session_->timeline().branches().back().number);
        COMPARE_TEXT(logs(), original);
        QVERIFY(session_->stopping_hit() == nullptr && !session_->problems().back().is_news);
    }

    void theLogTellsWhatRanInThePlaceOfAnAmendedCommand() {
        const int before = health(3);
        run({"Hurt who=3 amount=25", "drain"});
        session_->amend(step_of_last_sent(), oecs::parse_command(*session_, "Hurt who=3 amount=50"));
        QCOMPARE(health(3), before - 50);
        COMPARE_TEXT(by_hand(), "Hurt who=3:v1 amount=50, done\n");
        session_->amend(step_of_last_sent());
        QCOMPARE(health(3), before);
        QVERIFY2(by_hand().starts_with("SkippedCommand "), by_hand().c_str());
    }

    void aReplayRepeatsTheRunAndStopsAtItsFirstHit() {
        run({"tick", "set 4 Health.value=7", "tick 2"});
        const std::string present = digest(session_->world());
        run({"break system plan", "goto 1"});
        session_->replay_from_here();
        COMPARE_TEXT(session_->stopping_hit()->message, "tick 2: plan is about to run");
        session_->go_to_present();
        COMPARE_TEXT(digest(session_->world()), present);
    }
};

int main(int count, char** arguments) {
    return puppet::main<TargetsTest>(count, arguments);
}

#include "targets_test.moc"
