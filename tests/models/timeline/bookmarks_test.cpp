#include "../fixtures.hpp"

#include <models/timeline/bookmarks.hpp>

using namespace sample;

namespace {

struct Marked {
    Marked() { marks.setInspector(&inspector); }

    void play(quint64 seed, std::initializer_list<std::string_view> lines) {
        inspector.document()->openNow({.source = "blackjack", .seed = seed});
        run(lines);
    }
    void run(std::initializer_list<std::string_view> lines) {
        for (const std::string_view line : lines) {
            oecs::Console{*inspector.session()}.run(line);
        }
        inspector.deliverFrame();
    }
    QString listed() const {
        QStringList lines;
        for (const QVariant& entry : marks.entries()) {
            lines << entry.toMap()["place"].toString() + ": " + entry.toMap()["note"].toString();
        }
        return lines.join("; ");
    }

    Inspector inspector;
    Bookmarks marks;
};

} // namespace

class BookmarksTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aBookmarkComesBackOnlyWhereTheWorldIsTheSame() {
        Marked game;
        game.play(1, {"tick", "PlaceBet", "tick 5", "goto 3"});
        game.marks.mark("odd hand");
        QCOMPARE(game.listed(), "tick 3: odd hand");

        game.play(2, {"tick", "PlaceBet", "tick 5"});
        QCOMPARE(game.listed(), "tick 3 of another run: odd hand");
        QVERIFY(game.inspector.session()->history().bookmarks().empty());

        game.play(1, {"tick", "PlaceBet", "tick"});
        QCOMPARE(game.listed(), "tick 3 of another run: odd hand");
        game.run({"tick 4"});
        QCOMPARE(game.listed(), "tick 3: odd hand");
        game.marks.visitNext(false);
        QCOMPARE(game.inspector.session()->world().tick(), 3U);

        game.marks.remove(0);
        game.play(1, {"tick", "PlaceBet", "tick 5"});
        QCOMPARE(game.listed(), "");
    }

    void aBookmarkGoesWithItsBranchAndComesBackWithIt() {
        Marked game;
        game.play(1, {"tick 6"});
        game.marks.mark("");
        game.marks.setNote(0, "quiet");
        game.run({"goto 2", "PlaceBet", "tick 6"});
        QCOMPARE(game.listed(), "tick 6 of another run: quiet");
        game.inspector.travel()->switchTo(1);
        game.run({});
        QCOMPARE(game.listed(), "tick 6: quiet");
    }
};

OECS_TEST_CLASS(BookmarksTest);
#include "bookmarks_test.moc"
