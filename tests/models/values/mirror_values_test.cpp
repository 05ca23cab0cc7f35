#include "../fixtures.hpp"

#include <oecs/core/foreign.hpp>

#include <QTemporaryDir>

using namespace sample;

namespace mirrored {

// These have the shapes that a mirror gives to a pointer and to a union.
struct Lump {
    std::array<std::uint8_t, 2> opaque{1, 2};
};
OECS_STRUCT(Lump, opaque);

struct Sprite {
    char texture[19] = "0x7f00";
    char title[19] = "hero";
    Lump state;
    bool opaque = false;
};
OECS_COMPONENT(Sprite, texture, title, state, opaque);

} // namespace mirrored

class MirrorValuesTest : public QObject {
    Q_OBJECT

    static void makeMirror(Inspector& inspector, bool canResume) {
        oecs::World& world = inspector.session()->world();
        const oecs::TypeId marker =
            world.register_type(*oecs::TypeBuilder::component(std::string{oecs::detail::foreign_marker})
                                     .field("ecs", oecs::Value::of(std::string{"EnTT"}))
                                     .field("can_resume", oecs::Value::of(canResume))
                                     .build());
        world.add(oecs::Entity::singleton, marker);
        publish(inspector);
    }

private Q_SLOTS:
    void onlyAMirrorsPointersAndOpaqueBytesAreReadOnly() {
        for (const bool isMirror : {true, false}) {
            Inspector inspector;
            const oecs::Entity sprite = spawn(open(inspector), mirrored::Sprite{});
            isMirror ? makeMirror(inspector, false) : publish(inspector);
            inspector.selection()->setEntity(sprite);
            QCOMPARE(inspector.label(sprite), "Sprite hero");
            Tested<ComponentTreeModel> tree{&inspector};
            QStringList locked;
            for (int row = 0; row < tree.count(); ++row) {
                if ((tree.get(row, "abilities").toInt() & ValueTreeModel::ReadOnly) != 0) {
                    QCOMPARE(tree.get(row, "editor"), static_cast<int>(ValueTreeModel::NoEditor));
                    locked << tree.get(row, "path").toString() + ' ' + tree.get(row, "value").toString();
                }
            }
            QCOMPARE(locked.join("; "), isMirror ? "Sprite.texture 0x7f00; Sprite.state [1, 2]" : "");
            QCOMPARE(tree.rowOf("Sprite.state.opaque") < 0, isMirror);
        }
    }

    void theFileOfAMirrorAsksForNoGame() {
        const QTemporaryDir folder;
        for (const bool isMirror : {true, false}) {
            Inspector inspector;
            open(inspector);
            isMirror ? makeMirror(inspector, false) : publish(inspector);
            const QString file = folder.filePath("world.oecs");
            inspector.session()->save(file.toStdString());
            QVERIFY(inspector.document()->openNow({.source = file}));
            QCOMPARE(inspector.document()->lacksGame(), !isMirror);
        }
    }

    void aMirrorMayBeResumedOnlyIfItsGameHasOptedIn() {
        for (const bool canResume : {true, false}) {
            Inspector inspector;
            open(inspector);
            QVERIFY(inspector.travel()->mayResume());
            makeMirror(inspector, canResume);
            QCOMPARE(inspector.travel()->mayResume(), canResume);
        }
    }
};

OECS_TEST_CLASS(MirrorValuesTest);
#include "mirror_values_test.moc"
