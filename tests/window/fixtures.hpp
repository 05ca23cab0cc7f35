#pragma once

// The windows and helpers that the tests of several panels share.

#include <support/sample_world.hpp>
#include <support/test_class.hpp>
#include <support/window_driver.hpp>

#include <models/shell/preferences.hpp>
#include <models/shell/row_model.hpp>
#include <models/shell/selection.hpp>

#include <QTemporaryDir>

#include <sstream>
#include <thread>

namespace sample {

/// How many milliseconds a test waits for a compiler or another process.
constexpr int patience = 120'000;

constexpr const char* savedBlackjack = OECS_SOURCE_DIR "/resources/samples/blackjack.oecs";

struct Stung {
    int venom = 0;
    oecs::Entity victim{};
};
OECS_EVENT(Stung, venom, victim);

/// The window on a world whose one entity, Ann, is selected.
struct AnnAlone : WindowDriver {
    template <class... Components>
    explicit AnnAlone(const Components&... components)
        : WindowDriver(QString()), world(open(inspector)), ann(spawn(world, oecs::Name{"Ann"}, components...)) {
        publish(inspector);
        click("entity:2:v1");
    }

    std::string snapshot() const {
        std::ostringstream bytes;
        oecs::save(world, bytes);
        return bytes.str();
    }

    oecs::World& world;
    oecs::Entity ann;
};

/// The window on a world of Ann, who is selected, and Bob.
struct AnnAndBob : WindowDriver {
    template <class... Components>
    explicit AnnAndBob(const Components&... components)
        : WindowDriver(QString()), world(open(inspector)), ann(spawn(world, oecs::Name{"Ann"}, components...)),
          bob(spawn(world, oecs::Name{"Bob"})) {
        view().resize(1280, 900);
        select({ann});
    }

    void select(const std::vector<oecs::Entity>& entities) {
        publish(inspector);
        inspector.selection()->setEntities(entities);
        settle();
    }

    void enter(const QString& text) {
        type(text);
        press("Return");
    }

    void set(const QString& path, const QString& text) {
        fill("field:" + path, text);
        press("Return");
    }

    void fromMenu(const QString& path, const QString& text) {
        click("menu:" + path);
        clickText(text);
    }

    const Bag& bag() const { return world.read<Bag>(ann); }

    oecs::World& world;
    oecs::Entity ann;
    oecs::Entity bob;
};

/// The window on entities that each have a Health and a Position.
struct Crowd : WindowDriver {
    explicit Crowd(int size) : world(open(inspector)) {
        for (int value = 0; value < size; ++value) {
            spawn(world, Health{value}, Position{});
        }
        publish(inspector);
        settle();
    }

    RowModel& modelOf(const QString& list) const { return *item(list).property("source").value<RowModel*>(); }

    void pressEach(const QString& keys) {
        for (const QString& key : keys.split(' ')) {
            press(key);
        }
    }

    oecs::World& world;
};

/// oecs::Entity 2 is a bear with a Position and 10 Health, which the system "sting" takes by command.
struct Wood : WindowDriver {
    Wood() {
        bear = spawn(world, oecs::Name{"Bear"}, Health{10}, Position{});
        session.systems().add("sting", [this](oecs::World& in) {
            std::this_thread::sleep_for(pause);
            in.commands().enqueue(Hurt{bear, venom});
            in.emit(Stung{venom, bear});
        });
        publish(inspector);
        click("entity:2:v1");
    }

    void run(const QString& line) {
        runLine(line);
        QTRY_VERIFY(!find("stopLine"));
        press("Escape");
    }

    void chooseInMenu(const QString& menu, const QString& choice) {
        clickText(menu);
        clickText(choice);
    }

    /// "PAST in tick 3".
    QString where() const { return text("state") + ' ' + text("tickWord") + ' ' + text("tick"); }

    oecs::World& world = open(inspector);
    oecs::Session& session = *inspector.session();
    oecs::Entity bear;
    int venom = 1;
    std::chrono::milliseconds pause{0};
};

/// The window on one of the built-in games.
struct GameWindow : WindowDriver {
    explicit GameWindow(const QString& game, quint64 seed = 2) {
        inspector.document()->openNow({.source = game, .seed = seed});
        inspector.preferences()->setDark(qgetenv("OECS_THEME") != "light");
        settle();
    }

    void run(const QStringList& lines) {
        for (const QString& line : lines) {
            runLine(line);
        }
        press("Escape");
    }

    /// "PAST 3".
    QString where() const { return text("state") + ' ' + text("tick"); }
    std::string bytes() const { return oecs::save_to_bytes(inspector.session()->world()); }

    QPoint along(double share) const {
        const QQuickItem& strip = item("timeline");
        return strip.mapToScene({share * (strip.width() - 1), strip.height() / 2}).toPoint();
    }

    /// Leaves the panels above more room.
    void dragLogsDown() {
        const QPoint handle(800, item("tab:Breakpoints").mapToScene({0, -1}).toPoint().y());
        QTest::mouseMove(&view(), handle);
        QTest::mousePress(&view(), Qt::LeftButton, {}, handle);
        QTest::mouseMove(&view(), handle + QPoint(0, 76));
        QTest::mouseRelease(&view(), Qt::LeftButton, {}, handle + QPoint(0, 76));
        settle();
    }

    void choose(const QString& box, const QString& choice) {
        click(box);
        clickText(choice);
    }

    /// For docs/screenshots, which names the folder.
    void picture(const QString& name) {
        if (const QString folder = qEnvironmentVariable("OECS_PICTURES"); !folder.isEmpty()) {
            QTest::mouseMove(&view(), {900, 48});
            QTest::qWait(900);
            QVERIFY(view().grabWindow().save(folder + '/' + name + ".png"));
        }
    }
};

struct Folder : QTemporaryDir {
    /// Returns the path of the new file, or "" if it could not be written.
    QString write(const QString& name, const QByteArray& bytes) const {
        QFile file(filePath(name));
        return file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() ? file.fileName() : QString();
    }
};

inline QByteArray contentsOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

inline void typeQuery(WindowDriver& ui, const QString& text) {
    ui.press("Ctrl+F");
    ui.type(text);
}

inline QPoint centreOf(const QQuickItem& item) {
    return item.mapToScene({item.width() / 2, item.height() / 2}).toPoint();
}

inline void drag(WindowDriver& ui, QPoint from, QPoint by) {
    QTest::mousePress(&ui.view(), Qt::LeftButton, {}, from);
    QTest::mouseMove(&ui.view(), from + by);
    QTest::mouseRelease(&ui.view(), Qt::LeftButton, {}, from + by);
    ui.settle();
}

} // namespace sample
