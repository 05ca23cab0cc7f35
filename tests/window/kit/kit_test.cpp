#include "../fixtures.hpp"

#include <QAccessible>
#include <QQmlComponent>
#include <QQmlExpression>

#include <cmath>

using namespace sample;

namespace {

double luminance(const QColor& colour) {
    const auto linear = [](double c) { return c <= 0.03928 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); };
    return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) + 0.0722 * linear(colour.blueF());
}

} // namespace

class KitTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aTooltipDoesNotOpenOnceItsOwnerHasLeftTheWindow() {
        WindowDriver ui;
        QQmlComponent owner(qmlEngine(&ui.view()));
        owner.setData("import QtQuick; import Oecs.Kit; Item { Tip { text: parent.objectName; wanted: true } }", {});
        const auto make = [&](const QString& name) {
            return std::unique_ptr<QObject>(owner.createWithInitialProperties(
                {{"objectName", name}, {"parent", QVariant::fromValue(ui.view().contentItem())}}));
        };
        const auto tips = [&](const QString& text) {
            QQuickItem* root = ui.view().contentItem();
            return WindowDriver::itemsWhere(root, [&](QQuickItem* i) { return i->property("text") == text; }).size();
        };
        const auto leaving = make("leaving");
        const auto staying = make("staying");
        const qsizetype closed = tips("staying");
        qobject_cast<QQuickItem*>(leaving.get())->setParentItem(nullptr);
        QTRY_COMPARE(tips("staying"), closed + 1);
        QCOMPARE(tips("leaving"), 0);
    }

    void aButtonInAFieldHasTheOnlyTipUntilItIsClicked() {
        Crowd ui(1);
        ui.click("tab:Diff");
        const auto tips = [&] {
            QStringList texts;
            for (const QQuickItem* tip : WindowDriver::itemsWhere(&ui.item("diffSideA"), [](QQuickItem* item) {
                     return item->inherits("QQuickRepeater") && item->property("wanted").toBool();
                 })) {
                texts << tip->property("text").toString();
            }
            return texts.join('|');
        };
        const QQuickItem& button = ui.item("diffChoicesA");
        QTest::mouseMove(&ui.view(), button.mapToScene(button.boundingRect().center()).toPoint());
        QTRY_COMPARE(tips(), "Choose side A");
        ui.click(button);
        QCOMPARE(tips(), "");
    }

    void valuesAreDrawnWithoutLigatures() {
        const Crowd ui(1);
        for (const char* name : {"console", "tick"}) {
            QVERIFY2(ui.item(name).property("font").value<QFont>().styleStrategy() & QFont::PreferNoShaping, name);
        }
    }

    void theKeypadsEnterPressesAButton() {
        Crowd ui(1);
        ui.item("stepLogical").forceActiveFocus();
        ui.press("Enter");
        QCOMPARE(ui.text("tick"), "1");
    }

    void everyControlHasAnAccessibleName() {
        AnnAlone ui(Bag{});
        ui.click("tab:Commands");
        const auto controls = WindowDriver::itemsWhere(ui.view().contentItem(), [](QQuickItem* item) {
            return item->inherits("QQuickAbstractButton") || item->inherits("QQuickTextField") ||
                   item->inherits("QQuickComboBox");
        });
        QVERIFY(controls.size() > 20);
        for (QQuickItem* control : controls) {
            const QAccessibleInterface* accessible = QAccessible::queryAccessibleInterface(control);
            QVERIFY2(accessible && !accessible->text(QAccessible::Name).isEmpty(), control->metaObject()->className());
        }
    }

    void textStandsOutFromEverySurfaceInBothThemes() {
        WindowDriver ui;
        const auto theme = [&](const QString& name) {
            return QQmlExpression(qmlContext(&ui.view()), &ui.view(), "Theme." + name).evaluate();
        };
        const auto brightness = [&](const char* name) { return luminance(theme(name).value<QColor>()) + 0.05; };
        for (const bool dark : {true, false}) {
            QCOMPARE(theme("dark").toBool(), dark);
            for (const char* text : {"text", "muted", "accent", "added", "removed", "modified"}) {
                for (const char* surface : {"window", "panel", "raised", "hover", "selection"}) {
                    const double ratio = brightness(text) / brightness(surface);
                    QVERIFY2(std::max(ratio, 1 / ratio) >= 4.5, qPrintable(QString("%1 on %2").arg(text, surface)));
                }
            }
            ui.press("Ctrl+Shift+T");
        }
    }
};

OECS_TEST_CLASS(KitTest);
#include "kit_test.moc"
