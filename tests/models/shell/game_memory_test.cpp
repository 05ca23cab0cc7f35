#include <support/test_class.hpp>

#include <models/shell/inspector.hpp>

#include <QTemporaryDir>
#include <QTest>

class GameMemoryTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

private Q_SLOTS:
    void eachGameHasItsOwnValuesAlsoInALaterRun() {
        const QString settings = folder_.filePath("games.ini");
        const QVariantMap value{{"text", "@a, \"b\";\né"}, {"numbers", QVariantList{1.5, true}}};
        Inspector first(settings);
        first.memory()->setValue("key", "with no world");
        QVERIFY(first.document()->openNow({.source = "blackjack"}));
        QVERIFY(!first.memory()->has("key"));
        first.memory()->setValue("key", value);

        Inspector later(settings);
        QVERIFY(later.document()->openNow({.source = "tictactoe"}));
        QVERIFY(!later.memory()->has("key"));
        QVERIFY(later.document()->openNow({.source = "blackjack"}));
        QCOMPARE(later.memory()->value("key").toMap(), value);
    }

    void twoWindowsKeepEachOthersItems() {
        Inspector one(folder_.filePath("lists.ini"));
        Inspector other(folder_.filePath("lists.ini"));
        for (Inspector* inspector : {&one, &other}) {
            QVERIFY(inspector->document()->openNow({.source = "tictactoe"}));
            QCOMPARE(inspector->memory()->list("watches"), QVariantList());
        }
        one.memory()->setList("watches", {"a", "b"});
        other.memory()->setList("watches", {"c"});
        one.memory()->setList("watches", {"b"});
        QCOMPARE(other.memory()->list("watches"), (QVariantList{"b", "c"}));
    }
};

OECS_TEST_CLASS(GameMemoryTest);
#include "game_memory_test.moc"
