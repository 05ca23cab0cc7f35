#pragma once

#include "drop_files.hpp"
#include "explorer.hpp"

#include <QDir>
#include <QLoggingCategory>
#include <QTest>

/// Sends a window random input. Run it only inside a Confinement: it saves and exports wherever it can.
class Monkey {
public:
    Monkey(QQuickWindow& view, unsigned seed) : explorer(view), view_(view), random_(seed) {}

    /// One click, drag, turn of the wheel, key or piece of text.
    void act() {
        const int roll = below(100);
        if (roll < 72) {
            use(explorer.choose(random_));
            return;
        }
        explorer.forgetLast();
        if (roll < 84) {
            press(oneOf(keys));
        } else if (roll < 92) {
            press(oneOf(shortcuts));
        } else if (roll < 94) {
            type(oneOf(values));
        } else if (roll < 99) {
            use({"anywhere", {{}, view_.size()}});
        } else if (below(2) == 0) {
            note("resize");
            view_.resize(view_.minimumSize() + QSize(below(500), below(300)));
        } else {
            drop(QDir::home().filePath(oneOf(files)));
        }
    }

    void press(const QString& key) {
        note("press " + key);
        QTest::keySequence(&view_, QKeySequence(key));
    }

    /// Adds a line to the trail, which QT_LOGGING_RULES=monkey.debug=true also prints.
    void note(const QString& what) {
        static const QLoggingCategory category("monkey", QtInfoMsg);
        qCDebug(category).noquote() << what;
        trail = trail.mid(trail.size() > 30 ? 1 : 0) << what;
    }

    int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(std::max(limit, 1))); }

    Explorer explorer;
    /// What it did last.
    QStringList trail;

private:
    static inline const QStringList keys =
        QString("Tab Tab Tab Shift+Tab Return Return Return Enter Escape Escape Escape Up Up Down Down Left Right Home "
                "End PgUp PgDown Shift+Down Shift+Up Shift+End Backspace Del Menu Ctrl+A Ctrl+Space")
            .split(' ');
    static inline const QStringList shortcuts =
        QString("Space Space F1 F8 F9 F10 Shift+F10 F11 F11 Alt+Left Alt+Right Alt+F Alt+T Ctrl+B Ctrl+C Ctrl+D Ctrl+E "
                "Ctrl+F Ctrl+H Ctrl+I Ctrl+K Ctrl+L Ctrl+N Ctrl+O Ctrl+Q Ctrl+R Ctrl+S Ctrl+V Ctrl+W Ctrl+Z Ctrl+Z "
                "Ctrl+Shift+A Ctrl+Shift+S Ctrl+Shift+T Ctrl+Shift+V Ctrl+Shift+Z Ctrl+Home Ctrl+End Ctrl+Left "
                "Ctrl+Right Ctrl+Shift+Left Ctrl+Shift+Right Ctrl+M Ctrl+Y Ctrl+Shift+C Ctrl+= Ctrl+- Ctrl+0")
            .split(' ');
    static inline const QStringList values =
        QString("|0|1|2|3|7|40|-1|-0|0.5|1e39|nan|inf|99999999999999999999|true|null|start|shown|present|this run|"
                "branch 1|tick 2|a|e|Hit|Health.value|Position|Name.text|<b>%1&x</b>|\"|[1, 2]|{}|  |é名😀|שלום")
            .split('|');
    static inline const QStringList queries =
        QString("|Card|Card, !InDeck|Card.rank >= 10|Hand|Cell, Mark|Position|Position.x > 3|Position.|Bag|Health|"
                "Health.value < 5|Follows -> 2|Name|Prefab|Tree|!|(Card|a|of")
            .split('|');
    static inline const QStringList lines =
        QString("tick|tick 30|tick 5 dt=0.1|step|drain|create|destroy 2|destroy 3|destroy 9|goto 0|goto 2|resume|help|"
                "break|break nan|break command|break change 2 Position|add 3 Name text=\"<i>%2\"|remove 2 Name|"
                "add 2 Follows target=3|add 3 Bag|set 2 Position.x=nan|set singleton Autoplay.enabled=true|Hit|Stand|"
                "PlaceBet amount=5|PlaceMark row=1 column=1|Hurt who=2|Hurt|Gust|Water tree=2|expect 1 Card|se|add 2 ")
            .split('|');
    static inline const QStringList files =
        QString("new|new|other|%1 <b>名|new.oecs|new.oecsrec|new.csv|folder|missing.oecs|broken.oecs|blackjack.oecs|"
                "blackjack.oecsrec|tictactoe.oecs|liborchard.so|items.csv|items.csv|faulty.csv")
            .split('|');

    QString oneOf(const QStringList& choices) { return choices[below(static_cast<int>(choices.size()))]; }

    QPoint inside(const QRect& box) {
        // Qt Test takes the origin for the middle of the window.
        return {std::clamp(box.x() + below(box.width()), 1, view_.width() - 1),
                std::clamp(box.y() + below(box.height()), 1, view_.height() - 1)};
    }

    void use(const Explorer::Control& control) {
        const QPoint at = inside(control.box);
        const auto tell = [&](const char* verb) {
            note(QString("%1 at %2,%3: ").arg(verb).arg(at.x()).arg(at.y()) + control.kind);
        };
        const int roll = below(100);
        const Qt::KeyboardModifiers held = below(12) > 0 ? Qt::NoModifier
                                           : below(2)    ? Qt::ControlModifier
                                                         : Qt::ShiftModifier;
        QTest::mouseMove(&view_, at);
        if (roll < 80) {
            tell("click");
            QTest::mouseClick(&view_, Qt::LeftButton, held, at);
            if (control.takesText) {
                fill(control.kind);
            }
        } else if (roll < 85) {
            tell("double-click");
            QTest::mouseDClick(&view_, Qt::LeftButton, held, at);
        } else if (roll < 89) {
            tell("right-click");
            QTest::mouseClick(&view_, Qt::RightButton, held, at);
        } else if (roll < 95) {
            tell("drag");
            drag(at);
        } else {
            tell("wheel");
            const QPoint turn(0, 120 * (below(17) - 8));
            QWheelEvent wheel(at, view_.mapToGlobal(at), {}, below(5) ? turn : turn.transposed(), Qt::NoButton, held,
                              Qt::NoScrollPhase, false);
            QCoreApplication::sendEvent(&view_, &wheel);
        }
    }

    void drag(QPoint at) {
        QTest::mousePress(&view_, Qt::LeftButton, {}, at);
        for (int move = below(4); move >= 0; --move) {
            at = inside({at - QPoint(80, 80), QSize(160, 160)});
            QTest::mouseMove(&view_, at);
            QCoreApplication::processEvents();
            if (below(8) == 0) {
                press(oneOf(shortcuts));
            }
        }
        QTest::mouseRelease(&view_, Qt::LeftButton, {}, at);
    }

    void fill(const QString& kind) {
        if (below(6) > 0) {
            press("Ctrl+A");
        }
        const bool takesQuery = kind.contains("QueryField") || kind.contains("breakpoint");
        const bool takesLine = kind.contains("console") || kind.contains("amended");
        type(oneOf(kind.contains("fileName") ? files : takesQuery ? queries : takesLine ? lines : values));
        if (below(4) > 0) {
            press("Return");
        }
    }

    void type(const QString& text) {
        note("type " + text);
        for (const char32_t character : text.toUcs4()) {
            const auto key = character < 128 ? static_cast<Qt::Key>(QChar::toUpper(character)) : Qt::Key_unknown;
            QTest::sendKeyEvent(QTest::Click, &view_, key, QString::fromUcs4(&character, 1), {});
        }
    }

    void drop(const QString& path) {
        note("drop " + path);
        dropFiles(view_, {path});
    }

    QQuickWindow& view_;
    std::mt19937 random_;
};
