#include "../fixtures.hpp"

#include <models/dock/dock.hpp>

using namespace sample;

class NarrowPanelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyColumnOfALogStaysInSightInANarrowPanel() {
        Crowd ui(3);
        Dock& dock = *ui.view().findChild<Dock*>();
        for (const char* title : {"Changes", "Log", "Events", "Problems"}) {
            QQuickItem* panel = dock.show(title);
            dock.moveToEdge(panel, 0, Qt::RightEdge, 400);
            ui.settle();
            const auto headings = WindowDriver::itemsWhere(
                panel, [](const QQuickItem* item) { return item->objectName().startsWith("heading:"); });
            QVERIFY2(headings.size() >= 4 && panel->width() <= 400, title);
            for (const QQuickItem* heading : headings) {
                QVERIFY2(heading->width() > 0 && heading->x() + heading->width() <= panel->width(), title);
            }
            dock.close(panel);
        }
    }

    void toolsAndTheScenesMapStayWithinANarrowPanel() {
        Crowd ui(3);
        spawn(ui.inspector.session()->world(), Position{});
        publish(ui.inspector);
        Dock& dock = *ui.view().findChild<Dock*>();
        for (const auto& [title, name] : {std::pair{"Changes", "narrowChanges"},
                                          {"Events", "logFilter"},
                                          {"Log", "messageFilter"},
                                          {"Scene", "sceneLayers"},
                                          {"Scene", "sceneAxes"}}) {
            QQuickItem* panel = dock.show(title);
            dock.moveToEdge(panel, 0, Qt::LeftEdge, 220);
            ui.settle();
            const QQuickItem& item = ui.item(name);
            const QRectF box = item.mapRectToItem(panel, item.boundingRect());
            QVERIFY2(box.left() >= 0 && box.right() <= panel->width() && panel->width() <= 220, name);
            dock.close(panel);
        }
    }

    void anEmptyPanelThatIsShortKeepsItsWordsOffItsHeadings() {
        Crowd ui(3);
        Dock& dock = *ui.view().findChild<Dock*>();
        QQuickItem* panel = dock.show("Events");
        dock.moveToEdge(panel, 0, Qt::BottomEdge, 80);
        ui.settle();
        const auto titles = WindowDriver::itemsWhere(
            panel, [](const QQuickItem* item) { return item->property("text") == "No events yet"; });
        const QRectF box = titles.at(0)->mapRectToItem(panel, titles.at(0)->boundingRect());
        QVERIFY(box.top() >= ui.item("headings:events").height() && box.bottom() <= panel->height());
    }
};

OECS_TEST_CLASS(NarrowPanelsTest);
#include "narrow_panels_test.moc"
