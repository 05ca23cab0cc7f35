#include "../fixtures.hpp"

#include <models/graph/graph_model.hpp>
#include <models/shell/selection.hpp>

using namespace sample;
using oecs::Entity;
using oecs::Name;

struct Fears {
    Entity source{};
    Entity target{};
};
OECS_RELATIONSHIP(Fears);

struct Knows {
    Entity source{};
    Entity target{};
};
OECS_RELATIONSHIP(Knows, OECS_OPTIONS(.many = true));

namespace {

QString linksOf(const GraphModel& graph) {
    const auto label = [&](const QVariant& node) { return graph.nodes()[node.toInt()].toMap()["label"].toString(); };
    QStringList links;
    for (const QVariant& item : graph.edges()) {
        const QVariantMap edge = item.toMap();
        links << label(edge["from"]) + ' ' + edge["kind"].toString() + ' ' + label(edge["to"]) +
                     (edge["cycle"].toBool() ? " cycle" : "");
    }
    links.sort();
    return links.join("; ");
}

} // namespace

class GraphModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theGraphDrawsEachOfManyLinksAndCountsTheTargetsBeyondSeven() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Entity ann = spawn(world, Name{"Ann"});
        for (const char* name : {"A", "B", "C", "D", "E", "F", "G", "H", "I"}) {
            world.add(ann, Knows{.target = spawn(world, Name{name})});
        }
        world.add(world.targets<Knows>(ann)[1], Knows{.target = ann});
        GraphModel graph;
        graph.setInspector(&inspector);
        inspector.selection()->setEntity(ann);
        publish(inspector);
        QCOMPARE(linksOf(graph),
                 "Ann Knows 2 more; Ann Knows A; Ann Knows B cycle; Ann Knows C; Ann Knows D; Ann Knows E; "
                 "Ann Knows F; Ann Knows G; B Knows Ann cycle");
    }

    void theGraphMarksCyclesAndCountsLargeFans() {
        Inspector inspector;
        oecs::World& world = open(inspector);
        const Entity ann = spawn(world, Name{"Ann"});
        const Entity bob = spawn(world, Name{"Bob"}, Follows{.target = ann});
        world.add(ann, Fears{.target = bob});
        world.add(ann, Follows{.target = ann});
        world.clone(spawn(world, Fears{.target = bob}), 1999);
        GraphModel graph;
        graph.setInspector(&inspector);
        inspector.selection()->setEntity(ann);
        publish(inspector);
        QCOMPARE(linksOf(graph),
                 "2,000 more Fears Bob; Ann Fears Bob cycle; Ann Follows Ann cycle; Bob Follows Ann cycle");
        QCOMPARE(graph.nodes().last().toMap()["query"], "Fears -> 3:v1");

        world.remove<Fears>(ann);
        world.set(ann, Follows{.target = bob});
        publish(inspector);
        QCOMPARE(linksOf(graph), "2,000 entities Fears Bob; Ann Follows Bob cycle; Bob Follows Ann cycle");
        QList<QRectF> taken;
        for (const QVariant& node : graph.nodes()) {
            const QRectF box = node.toMap()["box"].toRectF();
            QVERIFY(std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(box); }));
            taken << box;
        }
    }
};

OECS_TEST_CLASS(GraphModelTest);
#include "graph_model_test.moc"
