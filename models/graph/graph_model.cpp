#include "graph_model.hpp"

#include <models/entities/arrangement.hpp>
#include <models/shell/conversions.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/schema/link_list.hpp>
#include <oecs/schema/value_text.hpp>

#include <QLocale>

#include <map>

using oecs::Entity;

namespace {

constexpr size_t largestFan = 7;
constexpr size_t mostNodes = 80;
constexpr size_t mostEdges = 240;
constexpr int mostHops = 2;
constexpr QSizeF nodeSize{136, 26};
constexpr double columnPitch = 250;
constexpr double rowPitch = 56;
constexpr double lanePitch = 22;

struct Node {
    /// Null for a fan, which stands for `members` sources of its parent or, to the right of that, targets.
    Entity entity;
    size_t parent = 0;
    int hops = 0;
    int column = 0;
    oecs::TypeId kind{};
    size_t members = 0;
    double y = 0;

    QRectF box() const {
        return {QPointF(column * columnPitch - nodeSize.width() / 2, y - nodeSize.height() / 2), nodeSize};
    }
};

struct Edge {
    size_t from;
    size_t to;
    oecs::TypeId kind;
};

struct Neighbourhood {
    const oecs::World& world;
    std::vector<oecs::TypeId> kinds{};
    std::vector<Node> nodes{};
    std::vector<Edge> edges{};
    bool cutShort = false;

    size_t find(Entity entity) const {
        return static_cast<size_t>(std::ranges::find(nodes, entity, &Node::entity) - nodes.begin());
    }

    void add(Entity entity, size_t parent, int side, oecs::TypeId kind) {
        if (!entity || find(entity) == nodes.size()) {
            cutShort = cutShort || nodes.size() == mostNodes;
            if (nodes.size() < mostNodes) {
                nodes.push_back({entity, parent, nodes[parent].hops + 1, nodes[parent].column + side, kind});
            }
        }
    }

    bool isFanOfTargets(const Node& node) const { return !node.entity && node.column > nodes[node.parent].column; }

    size_t countTargets(Entity entity, oecs::TypeId kind) const {
        const oecs::ValueView links = world.try_read(entity, kind);
        return links ? oecs::detail::LinkList{links}.size() : 0;
    }

    void gather(Entity centre) {
        kinds = world.schema().ids();
        std::erase_if(kinds,
                      [&](oecs::TypeId type) { return world.schema().type(type).role() != oecs::Role::Relationship; });
        nodes.push_back({centre});
        for (size_t index = 0; index < nodes.size() && nodes[index].hops < mostHops; ++index) {
            if (nodes[index].entity) {
                surround(index);
            }
        }
        for (size_t index = 0, count = nodes.size(); index < count && nodes[index].hops < mostHops; ++index) {
            addFansOfTargets(index);
        }
        for (size_t index = 0; index < nodes.size(); ++index) {
            for (const oecs::TypeId kind : kinds) {
                connect(index, kind);
            }
        }
        for (size_t index = 0; Node & fan : nodes) {
            if (isFanOfTargets(fan)) {
                const auto shown = std::ranges::count_if(
                    edges, [&](const Edge& edge) { return edge.from == fan.parent && edge.kind == fan.kind; });
                fan.members = countTargets(nodes[fan.parent].entity, fan.kind) - static_cast<size_t>(shown);
                edges.push_back({fan.parent, index, fan.kind});
            } else if (!fan.entity) {
                const auto shown = std::ranges::count_if(
                    edges, [&](const Edge& edge) { return edge.to == fan.parent && edge.kind == fan.kind; });
                fan.members = world.count_sources(nodes[fan.parent].entity, fan.kind) - static_cast<size_t>(shown);
                edges.push_back({index, fan.parent, fan.kind});
            }
            ++index;
        }
    }

    /// Adds the edges of one kind from a node to the others in the picture.
    void connect(size_t from, oecs::TypeId kind) {
        if (!world.has(nodes[from].entity, kind)) {
            return;
        }
        for (size_t to = 0; to < nodes.size(); ++to) {
            if (world.try_read(nodes[from].entity, kind, nodes[to].entity) && !leftToFan({from, to, kind})) {
                cutShort = cutShort || edges.size() == mostEdges;
                if (edges.size() < mostEdges) {
                    edges.push_back({from, to, kind});
                }
            }
        }
    }

    /// A link into a large fan is drawn by itself only if it is what brought one of its ends into the picture.
    bool leftToFan(const Edge& edge) const {
        const bool telling =
            edge.from == edge.to || nodes[edge.to].parent == edge.from || nodes[edge.from].parent == edge.to;
        return !telling && std::ranges::any_of(nodes, [&](const Node& fan) {
            return !fan.entity && !isFanOfTargets(fan) && fan.parent == edge.to && fan.kind == edge.kind;
        });
    }

    void surround(size_t index) {
        const Entity entity = nodes[index].entity;
        for (const oecs::TypeId kind : kinds) {
            const size_t targets = countTargets(entity, kind);
            for (size_t i = 0; i < std::min(targets, largestFan); ++i) {
                add(oecs::detail::LinkList{world.read(entity, kind)}.target(i), index, 1, kind);
            }
        }
        for (const oecs::TypeId kind : kinds) {
            if (world.count_sources(entity, kind) > largestFan) {
                add(Entity::null, index, -1, kind);
                continue;
            }
            for (const Entity source : world.sources(entity, kind)) {
                add(source, index, -1, kind);
            }
        }
    }

    /// Adds a fan for each kind of which the picture lacks some of the node's targets.
    void addFansOfTargets(size_t index) {
        const Entity entity = nodes[index].entity;
        for (const oecs::TypeId kind : kinds) {
            const auto isTarget = [&](const Node& node) {
                return static_cast<bool>(world.try_read(entity, kind, node.entity));
            };
            if (const size_t targets = countTargets(entity, kind);
                targets > largestFan && std::cmp_less(std::ranges::count_if(nodes, isTarget), targets)) {
                add(Entity::null, index, 1, kind);
            }
        }
    }

    /// Each column is centred on the nodes that led to it and follows their order, so that few lines cross.
    void place() {
        for (const int column : {1, -1, 2, -2, 0}) {
            std::vector<Node*> members;
            double sum = 0;
            for (Node& node : nodes) {
                if (node.column == column && node.hops > 0) {
                    members.push_back(&node);
                    sum += nodes[node.parent].y;
                }
            }
            std::ranges::stable_sort(members, {}, [&](const Node* node) { return nodes[node->parent].y; });
            const auto size = static_cast<double>(members.size());
            double y =
                column == 0 ? -std::floor(size / 2) * rowPitch : sum / std::max(size, 1.0) - (size - 1) * rowPitch / 2;
            for (Node* node : members) {
                y += column == 0 && y == 0 ? rowPitch : 0;
                node->y = std::exchange(y, y + rowPitch);
            }
        }
    }

    /// By links in the picture, of any kinds, or by a chain of its own kind that leaves the picture.
    bool inCycle(const Edge& edge) const {
        constexpr int longestChain = 256;
        std::vector<size_t> reached{edge.to};
        for (size_t index = 0; index < reached.size(); ++index) {
            for (const Edge& next : edges) {
                if (next.from == reached[index] && std::ranges::find(reached, next.to) == reached.end()) {
                    reached.push_back(next.to);
                }
            }
        }
        Entity ahead = nodes[edge.to].entity;
        for (int step = 0; step < longestChain && ahead && ahead != nodes[edge.from].entity; ++step) {
            ahead = targetOf(world, ahead, edge.kind);
        }
        return (ahead && ahead == nodes[edge.from].entity) || std::ranges::find(reached, edge.from) != reached.end();
    }
};

using Curve = std::array<QPointF, 4>;

/// Links between the same two nodes each take a `lane` of their own.
Curve route(const Node& from, const Node& to, int lane, int lanes) {
    const QRectF a = from.box();
    const QRectF b = to.box();
    if (&from == &to) {
        const QPointF top(a.center().x(), a.top());
        const QPointF side(a.right() - 30, a.top());
        const double reach = 16 + lane * lanePitch * 4 / 3;
        return {side, side - QPointF(0, reach), top - QPointF(38, reach), top - QPointF(38, 0)};
    }
    if (from.column == to.column) {
        const QPointF start(a.left(), from.y);
        const QPointF end(b.left(), to.y);
        const QPointF out(-50 - lane * 70, 0);
        return {start, start + out, end + out, end};
    }
    const double spread = lane - (lanes - 1) / 2.0;
    const bool forward = from.column < to.column;
    const QPointF start(forward ? a.right() : a.left(), from.y + spread * 16 / lanes);
    const QPointF end(forward ? b.left() : b.right(), to.y + spread * 16 / lanes);
    // One that passes a column bends round the node that may be in its way.
    const double bend = (spread * lanePitch + (std::abs(from.column - to.column) > 1 ? rowPitch / 2 : 0)) * 4 / 3;
    const double reach = forward ? 45 : -45;
    return {start, start + QPointF(reach, bend), end + QPointF(-reach, bend), end};
}

/// The place nearest the curve's middle that is clear of `taken`, which gains it; failing that, the middle.
QRectF placeLabel(const Curve& curve, std::vector<QRectF>& taken) {
    const auto at = [&](double t) {
        const double u = 1 - t;
        const QPointF point = u * u * u * curve[0] + 3 * u * t * (u * curve[1] + t * curve[2]) + t * t * t * curve[3];
        return QRectF(point - QPointF(27, 7), QSizeF(54, 14));
    };
    for (const double t : {0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8}) {
        if (std::ranges::none_of(taken, [box = at(t)](const QRectF& other) { return other.intersects(box); })) {
            return taken.emplace_back(at(t));
        }
    }
    return at(0.5);
}

QString svg(QPointF point) {
    return QString("%1 %2 ").arg(point.x()).arg(point.y());
}

QString arrowhead(const Curve& curve) {
    const QPointF along = (curve[3] - curve[2]) / std::hypot(curve[3].x() - curve[2].x(), curve[3].y() - curve[2].y());
    const QPointF across(-along.y(), along.x());
    return "M " + svg(curve[3]) + "L " + svg(curve[3] - 8 * along + 4 * across) + "L " +
           svg(curve[3] - 8 * along - 4 * across) + "Z";
}

} // namespace

void GraphModel::setActive(bool active) {
    if (std::exchange(active_, active) != active) {
        catchUp();
        Q_EMIT activeChanged();
    }
}

void GraphModel::catchUp() {
    if (!active_ || !inspector()) {
        return;
    }
    QVariantList nodes;
    QVariantList edges;
    QRectF bounds;
    bool cutShort = false;
    const Entity centre = inspector()->selection()->entity();
    if (session() && session()->world().is_alive(centre)) {
        Neighbourhood around{session()->world()};
        around.gather(centre);
        around.place();
        cutShort = around.cutShort;
        std::vector<QRectF> boxes;
        const oecs::Schema& schema = around.world.schema();
        for (const Node& node : around.nodes) {
            QString label = inspector()->label(node.entity);
            QString query;
            if (around.isFanOfTargets(node)) {
                label = tr("%1 more").arg(QLocale(QLocale::English).toString(qulonglong{node.members}));
            } else if (!node.entity) {
                const Entity target = around.nodes[node.parent].entity;
                const bool all = node.members == around.world.count_sources(target, node.kind);
                label = (all ? tr("%1 entities") : tr("%1 more"))
                            .arg(QLocale(QLocale::English).toString(qulonglong{node.members}));
                query = toQt(oecs::quote_name(schema.display_name(node.kind))) + " -> " + toQt(target);
            }
            nodes << QVariantMap{{"entity", toQt(node.entity)},
                                 {"label", label},
                                 {"query", query},
                                 {"parent", toQt(around.nodes[node.parent].entity)},
                                 {"box", node.box()}};
            bounds |= boxes.emplace_back(node.box());
        }
        std::map<std::pair<size_t, size_t>, int> lanes;
        std::map<std::pair<size_t, size_t>, int> taken;
        for (const Edge& edge : around.edges) {
            ++lanes[std::minmax(edge.from, edge.to)];
        }
        for (const Edge& edge : around.edges) {
            const std::pair<size_t, size_t> ends = std::minmax(edge.from, edge.to);
            const Curve curve = route(around.nodes[edge.from], around.nodes[edge.to], taken[ends]++, lanes[ends]);
            const QPointF middle = placeLabel(curve, boxes).center();
            edges << QVariantMap{{"from", static_cast<int>(edge.from)},
                                 {"to", static_cast<int>(edge.to)},
                                 {"kind", toQt(schema.display_name(edge.kind))},
                                 {"cycle", around.inCycle(edge)},
                                 {"curve", "M " + svg(curve[0]) + "C " + svg(curve[1]) + svg(curve[2]) + svg(curve[3])},
                                 {"head", arrowhead(curve)},
                                 {"middle", middle}};
            bounds |= QRectF(middle - QPointF(40, 8), QSizeF(80, 16));
        }
    }
    if (nodes != nodes_ || edges != edges_ || cutShort != cutShort_) {
        nodes_ = nodes;
        edges_ = edges;
        bounds_ = bounds;
        cutShort_ = cutShort;
        Q_EMIT changed();
    }
}
