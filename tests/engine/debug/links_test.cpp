// Relationships that are `many` or ordered, and levels, in the hands of a session and its console.

#include <support/links.hpp>

#include <oecs/control/text_query.hpp>
#include <oecs/debug/console.hpp>
#include <oecs/debug/console_file.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/debug/world_json.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replay.hpp>
#include <oecs/history/value_diff.hpp>
#include <oecs/tables/csv_export.hpp>
#include <oecs/tables/import.hpp>

#include <QTemporaryDir>

#include <sstream>

using namespace oecs;
using namespace sample;
using support::error_of;
using support::ids_of;

namespace {

/// A recorded session whose entities have the ids 2 to 7.
struct Club {
    Club() {
        world.adopt({&type_of<Likes>(), &type_of<ItemOf>(), &type_of<QueuesAt>()});
        std::ranges::generate(e, [this] { return session.edit().create(); });
    }

    std::string run(const std::string& line) { return Console{session}.run(line).output; }
    [[nodiscard]] std::string matches(const std::string& text) const {
        return ids_of(TextQuery{world, text}.entities());
    }
    /// All that the entities hold, and the order of every entity's sources.
    [[nodiscard]] std::string picture() const {
        std::string text = entities_json(world, world.entities());
        for (const Entity entity : world.entities()) {
            text += '|' + ids_of(world.sources<Likes>(entity)) + ',' + ids_of(world.sources<ItemOf>(entity)) + ',' +
                    ids_of(world.sources<QueuesAt>(entity));
        }
        return text;
    }

    Session session;
    World& world = session.world();
    std::vector<Entity> e = std::vector<Entity>(6);
};

std::string any_line(const World& world, Random& random) {
    const std::vector<Entity> all = world.entities();
    const auto any = [&] { return std::to_string(all[random.below(all.size())].id()); };
    const std::string source = any();
    const std::string target = any();
    const std::string other = any();
    const std::string number = std::to_string(1 + random.below(3));
    const std::string many = random.below(2) == 0 ? " Likes" : " QueuesAt";
    const std::string lines[] = {"add " + source + many + " -> " + target,
                                 "add " + source + many + " target=" + target,
                                 "add " + source + " ItemOf -> " + target,
                                 "remove " + source + many + " -> " + target,
                                 "remove " + source + many,
                                 "set " + source + " Likes.links[" + target + "].warmth=" + number,
                                 "set " + source + many + ".links[" + target + "].target=" + other,
                                 "set " + source + " ItemOf.target=" + target,
                                 "set " + source + " ItemOf.source_order=" + number,
                                 all.size() > 5 ? "destroy " + source : "create"};
    return all.size() < 3 ? "create" : lines[random.below(std::size(lines))];
}

} // namespace

class LinksTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    [[nodiscard]] std::string file(const char* name) const { return folder_.filePath(name).toStdString(); }

private slots:
    void consoleLinesAndQueriesNameALinkByItsTarget() {
        Club club;
        for (const char* line : {"add 2 Likes -> 5 warmth=4", "add 2 Likes target=3", "add 4 Likes -> 3",
                                 "set 2 Likes.links[3].warmth=9"}) {
            club.run(line);
        }
        COMPARE_TEXT(likes_of(club.world, club.e[0]), "2>3:9 2>5:4");
        COMPARE_TEXT(club.session.edit().undo_text(), "set 2:v1 Likes.links[3:v1].warmth=9");
        COMPARE_TEXT(club.matches("Likes -> 3"), "2 4");
        COMPARE_TEXT(club.matches("Likes -> 5"), "2");
        COMPARE_TEXT(club.matches("Likes.warmth == 4"), "2");
        COMPARE_TEXT(club.matches("Likes.links[3].warmth < 5"), "4");
        COMPARE_TEXT(TextQuery(club.world, "Likes.warmth > 9").explain(club.e[0]).terms.at(0).reason,
                     "Likes.warmth is 9, 4");

        const std::string before = club.picture();
        for (const auto& [line, cause] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"add 2 Likes -> 3", "Entity(2:v1) already has that link of Likes"},
                 {"add 2 Likes warmth=3", "Likes needs a target"},
                 {"set 2 Likes.warmth=3", "as in Likes.links[42].warmth"},
                 {"add 2 Likes links=[]", "Likes needs a target"},
                 {"set 2 Likes.links[3].target=5", "Likes: it has two links to Entity(5:v1)"},
                 {"set 2 Likes.links[4].warmth=1", "there is no link to 4:v1"},
                 {"set 2 Likes.links[3].source=4", "change its target"},
                 {"add 2 ItemOf -> 3 source_order=nan", "must be a positive number, or 0 to go last"}}) {
            const std::string error = error_of([&, text = line] { club.run(text); });
            QVERIFY2(error.ends_with(cause), error.c_str());
        }
        COMPARE_TEXT(club.run("remove 2 Likes -> 4"), "Entity(2:v1) has no Likes -> 4:v1");
        COMPARE_TEXT(club.picture(), before);
        club.run("remove 2 Likes -> 3");
        COMPARE_TEXT(likes_of(club.world, club.e[0]), "2>5:4");
    }

    void aChangeToOneLinkIsNoChangeToTheOthers() {
        Club club;
        club.run("add 2 Likes -> 5");
        club.run("break change 2 Likes.links[5].warmth");
        const Value before{club.world.read(club.e[0], club.world.type_id<Likes>())};
        club.run("add 2 Likes -> 3 warmth=7");
        const auto changes = changed_fields(before, club.world.read(club.e[0], club.world.type_id<Likes>()));
        QCOMPARE(changes.size(), 1U);
        COMPARE_TEXT(changes[0].field, "links[\"3:v1\"]");
        QVERIFY(club.session.stopping_hit() == nullptr);
        club.run("set 2 Likes.links[5].warmth=2");
        QVERIFY(club.session.stopping_hit() != nullptr);
    }

    void anUndoKeepsTheLinksThatTheGameHasChangedSince() {
        Club club;
        const auto& e = club.e;
        for (const char* line : {"add 2 Likes -> 3", "add 2 Likes -> 4", "add 2 Likes -> 5", "destroy 4"}) {
            club.run(line);
        }
        club.world.unlink<Likes>(e[0], e[1]);
        club.world.add(e[0], Likes{.target = e[5], .warmth = 6});
        club.session.edit().undo();
        COMPARE_TEXT(likes_of(club.world, e[0]), "2>4:1 2>5:1 2>7:6");
        club.session.edit().undo();
        COMPARE_TEXT(likes_of(club.world, e[0]), "2>4:1 2>7:6");
    }

    void undoingADestructionTakesNoLinksFromAnEntityThatALoadHasBroughtBack() {
        Club club;
        club.run("add 2 Likes -> 3");
        const std::string saved = save_to_bytes(club.world);
        club.run("destroy 3");
        load_from_bytes(club.world, saved);
        club.session.edit().undo();
        QCOMPARE(club.matches("Likes -> 3"), "2");
    }

    void aCopyOrARetargetedLinkGoesLastAndAnUndoPutsItBack() {
        Club club;
        const auto& e = club.e;
        for (const char* line :
             {"add 5 ItemOf -> 2", "add 4 ItemOf -> 2", "add 6 ItemOf -> 3", "set 5 ItemOf.target=3"}) {
            club.run(line);
        }
        COMPARE_TEXT(ids_of(club.world.sources<ItemOf>(e[1])), "6 5");
        club.session.edit().undo();
        club.session.edit().duplicate({e[3]});
        club.session.edit().paste_onto({e[5]}, entities_json(club.world, {e[3]}));
        club.session.edit().link({e[4]}, club.world.type_id<ItemOf>(), e[0]);
        COMPARE_TEXT(ids_of(club.world.sources<ItemOf>(e[0])), "5 4 8 7 6");
    }

    void randomEditsAreUndoneRewoundReplayedAndExportedExactly() {
        for (std::uint64_t seed = 1; seed <= 6; ++seed) {
            const std::string which = "seed " + std::to_string(seed) + ": ";
            Random random{seed};
            Club club;
            std::vector<std::pair<Moment, std::string>> past;
            for (int step = 0; step < 150; ++step) {
                const std::string before = club.picture();
                const std::string line = any_line(club.world, random);
                if (error_of([&] { club.run(line); }) != "no error") {
                    COMPARE_TEXT(which + club.picture(), which + before);
                } else if (const std::string after = club.picture(); after != before && seed % 2 == 0) {
                    club.session.edit().undo();
                    COMPARE_TEXT(which + line + club.picture(), which + line + before);
                    club.session.edit().redo();
                    COMPARE_TEXT(which + line + club.picture(), which + line + after);
                }
                past.emplace_back(club.session.moment(), club.picture());
            }
            for (std::size_t i = 0; i < past.size(); i += 7) {
                club.session.go_to(past[i].first);
                COMPARE_TEXT(which + club.picture(), which + past[i].second);
            }
            club.session.go_to_present();
            club.session.export_recording(file("run.oecsrec"), 0, club.session.moment());
            World today;
            const ReplayResult result = replay(open_recording(file("run.oecsrec")).history, today);
            QVERIFY2(!result.divergence && result.warnings.empty(), which.c_str());
            QCOMPARE(save_to_bytes(today), save_to_bytes(club.world));
            // No console line brings an entity back, as an undo does.
            if (seed % 2 == 1) {
                club.session.export_lines(file("start.oecs"), file("lines.txt"), 0, club.session.moment());
                Club again;
                load(again.world, file("start.oecs"));
                std::ranges::for_each(detail::read_console_file(file("lines.txt")),
                                      [&](const auto& line) { again.run(line); });
                COMPARE_TEXT(which + again.picture(), which + club.picture());
            }
        }
    }

    void linksAndTheirOrderComeBackFromACsvExport() {
        Club club;
        for (const char* line :
             {"add 2 Likes -> 4 warmth=3", "add 2 Likes -> 3", "add 6 ItemOf -> 2", "add 5 ItemOf -> 2"}) {
            club.run(line);
        }
        std::ostringstream csv;
        write_csv(csv, club.world, club.world.entities(),
                  csv_columns(club.world, {club.world.type_id<Likes>(), club.world.type_id<ItemOf>()}));
        World other;
        other.adopt({&type_of<Likes>(), &type_of<ItemOf>()});
        TableImport{read_tables_from_bytes(csv.str(), "club.csv"), other.schema()}.apply(other);
        COMPARE_TEXT(likes_of(other, other.find(2)), "2>3:1 2>4:3");
        COMPARE_TEXT(ids_of(other.sources<ItemOf>(other.find(2))), "6 5");
    }

    void aMergeIsOneEditThatNeedsNoFileToBeReplayed() {
        Club club;
        for (const char* line : {"add 5 ItemOf -> 3", "add 4 ItemOf -> 3", "add 3 Likes -> 4", "add 3 Likes -> 2"}) {
            club.run(line);
        }
        club.world.add<Planner>(club.e[1])->subject = club.e[0];
        const std::string level = file("a menu.oecs");
        COMPARE_TEXT(club.run("save_level " + quote(level) + " ItemOf | Likes"), "saved 3 entities");
        const std::string before = club.picture();
        COMPARE_TEXT(club.run("merge " + quote(level) + " # again"), "merged 3 entities; the first is 8:v1");
        std::filesystem::remove(level);
        COMPARE_TEXT(ids_of(club.world.sources<ItemOf>(club.world.find(8))), "10 9");
        COMPARE_TEXT(likes_of(club.world, club.world.find(8)), "8>9:1");
        COMPARE_TEXT(club.session.problems().begin()->message,
                     "sample::Planner: a handle that led out of the level is now null");

        const std::string after = club.picture();
        COMPARE_TEXT(club.session.edit().undo_text(), "merge \"a menu.oecs\"");
        club.session.edit().undo();
        COMPARE_TEXT(club.picture(), before);
        club.session.edit().redo();
        COMPARE_TEXT(club.picture(), after);
        World today;
        QVERIFY(!replay(club.session.history(), today).divergence);
        QCOMPARE(save_to_bytes(today), save_to_bytes(club.world));
    }

    void theFilesOfLevelsAreCheckedBeforeAnyLineRuns() {
        Club club;
        club.session.save(file("world.oecs"));
        Console console{club.session};
        const auto refusal = [&](const std::string& line) { return error_of([&] { console.check(line); }); };
        QVERIFY(refusal("merge " + file("new.oecs")).find("merge " + file("new.oecs") + ": ") != std::string::npos);
        QVERIFY(refusal("save_level " + file("world.oecs")).ends_with("only a part; choose another name"));
        QVERIFY(refusal("save_level " + file("no/such.oecs")) != "no error");
        QVERIFY(refusal("merge").find("the name of a file") != std::string::npos);
        COMPARE_TEXT(refusal("save_level " + file("new.oecs") + " Likes"), "no error");
        COMPARE_TEXT(refusal("merge " + file("new.oecs")), "no error");
        QVERIFY(!std::filesystem::exists(file("new.oecs")));
    }
};

QTEST_APPLESS_MAIN(LinksTest)
#include "links_test.moc"
