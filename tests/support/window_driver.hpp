#pragma once

#include <app/inspector/window.hpp>
#include <models/shell/document.hpp>
#include <models/shell/inspector.hpp>

#include <QQuickItem>
#include <QRegularExpression>
#include <QTest>

#include <stdexcept>

/// The real window, driven as a user would: by clicks and keys on items named by their objectName.
/// Any warning, QML's included, fails the test. Nothing is remembered unless a settings file is given.
class WindowDriver {
public:
    explicit WindowDriver(const QString& source = {}, const QString& settingsFile = {})
        : inspector((QTest::failOnWarning(QRegularExpression(ourWarnings)), settingsFile)), window(inspector) {
        if (!source.isEmpty()) {
            inspector.document()->openNow({.source = source});
        }
        view().show();
        view().requestActivate();
        if (!QTest::qWaitForWindowActive(&view())) {
            throw std::runtime_error("the window did not become active");
        }
        settle();
    }

    QQuickWindow& view() const { return window.view(); }

    /// Lets the models catch up and the items be laid out and drawn.
    void settle() {
        // The program's event loop does this after every event, but processEvents does not.
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        QCoreApplication::processEvents();
        inspector.deliverFrame();
        view().grabWindow();
        QCoreApplication::processEvents();
    }

    /// The visible items below `parent` for which `wanted` holds. QObject::findChild would miss delegates.
    template <typename Predicate> static QList<QQuickItem*> itemsWhere(QQuickItem* parent, const Predicate& wanted) {
        QList<QQuickItem*> found;
        for (QQuickItem* child : parent->childItems()) {
            if (child->isVisible() && !isPooled(*child)) {
                if (wanted(child)) {
                    found << child;
                }
                found << itemsWhere(child, wanted);
            }
        }
        return found;
    }

    /// Null if no such item is visible.
    QQuickItem* find(const QString& name) const {
        return itemsWhere(view().contentItem(), [&](QQuickItem* item) { return item->objectName() == name; }).value(0);
    }

    /// Waits for it to appear, and throws if it does not.
    QQuickItem& item(const QString& name) const {
        if (!QTest::qWaitFor([&] { return find(name) != nullptr; })) {
            throw std::runtime_error("no visible item is named " + name.toStdString());
        }
        return *find(name);
    }

    QString text(const QString& name) const { return item(name).property("text").toString(); }

    /// Every piece of text that the item shows, each followed by "|".
    QString textsIn(const QString& name) const {
        QString all;
        for (const QQuickItem* label :
             itemsWhere(&item(name), [](QQuickItem* i) { return i->inherits("QQuickText"); })) {
            all += label->property("text").toString() + "|";
        }
        return all;
    }

    /// Clicks near the item's left edge, where a link has its text.
    void click(const QQuickItem& target) {
        const QPointF inside(std::min(target.width() / 2, 12.0), target.height() / 2);
        QTest::mouseClick(&view(), Qt::LeftButton, {}, target.mapToScene(inside).toPoint());
        settle();
    }
    void click(const QString& name) { click(item(name)); }

    /// Clicks the visible button, menu item or choice that has this text.
    void clickText(const QString& text) {
        const auto buttons = itemsWhere(view().contentItem(), [&](QQuickItem* candidate) {
            return candidate->inherits("QQuickAbstractButton") && candidate->property("text") == text;
        });
        if (buttons.isEmpty()) {
            throw std::runtime_error("no visible button says " + text.toStdString());
        }
        click(*buttons.last());
    }

    /// As in "Shift+F10".
    void press(const QString& keys) {
        QTest::keySequence(&view(), QKeySequence(keys));
        settle();
    }

    void type(const QString& text) {
        for (const QChar character : text) {
            QTest::keyClick(&view(), character.toLatin1());
        }
        settle();
    }

    /// Replaces the text of a field, without committing it.
    void fill(const QString& name, const QString& text) {
        click(name);
        press("Ctrl+A");
        type(text);
    }

    void runLine(const QString& line) {
        fill("console", line);
        press("Return");
    }

    /// Opens the panel of that title if it is closed, and brings it to the front.
    void showPanel(const QString& title) {
        window.showPanel(title);
        settle();
    }

    /// Types a path into the file dialog that is open. Off screen, that is Qt's stand-in for the platform's.
    void chooseFile(const QString& path) {
        item("fileDialogListView");
        press("Ctrl+L");
        view().activeFocusItem()->setProperty("text", path);
        press("Return");
        settle();
    }

    Inspector inspector;
    Window window;

private:
    /// All but three: one from a race between Qt's own queued calls, one about the fonts that a machine lacks, and one
    /// from the offscreen platform, whose windows have no stacking order.
    static constexpr const char* ourWarnings =
        "^(?!QUnifiedTimer::stopAnimationDriver: driver is not running$| *OpenType support missing|"
        "This plugin does not support raise\\(\\)$)";

    /// A TableView keeps spare delegates, which are not drawn but still count as visible.
    static bool isPooled(const QQuickItem& item) {
        QQuickItem* table = item.parentItem()->parentItem();
        if (!table || !table->inherits("QQuickTableView") ||
            item.parentItem() != table->property("contentItem").value<QQuickItem*>()) {
            return false;
        }
        QQuickItem* shown = nullptr;
        for (int row = table->property("topRow").toInt(); row <= table->property("bottomRow").toInt() && shown != &item;
             ++row) {
            QMetaObject::invokeMethod(table, "itemAtCell", Q_RETURN_ARG(QQuickItem*, shown),
                                      Q_ARG(QPoint, QPoint(0, row)));
        }
        return shown != &item;
    }
};
