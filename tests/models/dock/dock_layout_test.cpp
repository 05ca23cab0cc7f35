#include <support/test_class.hpp>

#include <models/dock/dock_plan.hpp>

#include <QJsonArray>
#include <QRegion>
#include <QTest>

#include <random>

class DockLayoutTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aShortWindowTakesRoomFromTheBottomTooUntilItsDividerIsDragged() {
        DockLayout layout({});
        for (const char* place : {"centre", "bottom"}) {
            layout.open(place, place, [](const QString&) { return false; });
        }
        const auto planFor = [&](int height) {
            return DockPlan(*layout.window(DockLayout::mainWindow), {1000, height}, [](const QString&) { return 0.0; });
        };
        QCOMPARE(planFor(570).groups()[1].box.height(), 190);
        QCOMPARE(planFor(361).groups()[1].box.height(), 147);
        planFor(361).moveDivider(0, 100);
        QCOMPARE(planFor(361).groups()[0].box.height(), 100);
    }

    void randomMovesLoseNoPanelTileEachWindowAndSurviveStoring() {
        const QStringList all = QString("a b c d e f g h").split(' ');
        for (unsigned seed = 1; seed <= 20; ++seed) {
            std::mt19937 random(seed);
            const auto below = [&](qsizetype limit) { return static_cast<int>(random() % static_cast<size_t>(limit)); };
            const QByteArray where = "seed " + QByteArray::number(seed);
            DockLayout layout({});
            QSet<QString> open;
            for (int move = 0; move < 100; ++move) {
                const QString& panel = all[below(all.size())];
                const QString& other = all[below(all.size())];
                const auto side = static_cast<Qt::Edge>(1 << below(4));
                if (const int roll = below(6); !open.contains(panel)) {
                    layout.open(panel, DockLayout::places()[below(7)], [](const QString&) { return false; });
                    open << panel;
                } else if (roll == 0) {
                    layout.close(panel);
                    open.remove(panel);
                } else if (roll == 1) {
                    layout.popOut(panel, {5, 5, 400, 300});
                } else if (roll == 2) {
                    layout.moveToEdge(panel, layout.windows().back().id, side, 50 + below(900));
                } else if (roll == 3) {
                    layout.moveInto(panel, other, all[below(all.size())]);
                    QVERIFY2(!open.contains(other) || layout.groupOf(panel) == layout.groupOf(other), where);
                } else {
                    layout.moveBeside(panel, other, side);
                }

                QStringList planned;
                for (DockWindow& window : layout.windows()) {
                    const QSize size(320 + below(2000), 200 + below(1200));
                    const auto always = [](const QString&) { return 0.0; };
                    DockPlan(window, size, always).moveDivider(below(4), below(3000) - 500);
                    const DockPlan plan(window, size, always);
                    QRegion covered;
                    const auto claim = [&](QRect box) {
                        const bool isFree = !box.isEmpty() && !covered.intersects(box);
                        covered += box;
                        return isFree;
                    };
                    for (const DockPlan::Group& group : plan.groups()) {
                        QVERIFY2(claim(group.box) && group.tabs.contains(group.current), where);
                        planned << group.tabs;
                    }
                    QVERIFY2(std::ranges::all_of(plan.dividers(), claim, &DockPlan::Divider::box), where);
                    QVERIFY2(plan.groups().empty() ? window.id == 0 : covered == QRegion(QRect({}, size)), where);
                }
                QVERIFY2(planned.size() == open.size() && QSet(planned.begin(), planned.end()) == open, where);
                QVERIFY2(DockLayout::fromJson(layout.toJson()).value().toJson() == layout.toJson(), where);
            }
        }
    }

    void aStoredLayoutThatMakesNoSenseIsRefused() {
        const auto reads = [](const QJsonObject& root) {
            const QJsonArray windows{QJsonObject{{"root", root}}};
            return DockLayout::fromJson({{"version", 1}, {"panels", QJsonObject()}, {"windows", windows}}).has_value();
        };
        const QJsonObject group{{"size", 100}, {"tabs", QJsonArray{"a"}}};
        QVERIFY(reads(group));
        QVERIFY(!reads({}));
        QVERIFY(!reads({{"size", -5}, {"tabs", QJsonArray{"a"}}}));
        QVERIFY(!reads({{"size", 100}, {"tabs", QJsonArray{7}}}));
        QVERIFY(!reads({{"size", 100}, {"row", QJsonArray{group, group}}}));
        QJsonObject deep = group;
        for (int depth = 0; depth < 1100; ++depth) {
            deep = {{"size", 1}, {"row", QJsonArray{deep}}};
        }
        QVERIFY(!reads(deep));
    }
};

OECS_TEST_CLASS(DockLayoutTest);
#include "dock_layout_test.moc"
