#pragma once

#include <models/shell/row_model.hpp>

#include <oecs/schema/field_path.hpp>
#include <oecs/schema/schema.hpp>

#include <QHash>

/// Values of any type as a flat tree: a row for each field of each open row. A row that stays keeps its delegate.
/// The rows are worked out again only when the values change shape.
///
/// Roles: `path` (as the console writes it), `name`, `typeName`, `value` (exact text, or a summary), `editor`,
/// `choices` (an enum's names, a variant's alternatives or a vector's parts), `parts` (a vector's values), `mixed` (a
/// bit for the value, or for each part, that differs among those shown), `abilities`, `link` and `linkLabel` (an entity
/// to go to), `depth`, `heading`, `expandable` and `expanded`.
class ValueTreeModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("A base class")

public:
    enum Editor { NoEditor, TextEditor, BoolEditor, ChoiceEditor, NumberEditor, VectorEditor, EntityEditor };
    Q_ENUM(Editor)
    /// What can be done to a row besides giving it a value, and whether even that cannot.
    enum Ability {
        CanAppend = 1,
        CanInsert = 2,
        CanFill = 4,
        CanEmpty = 8,
        CanRemove = 16,
        CanCopy = 32,
        ReadOnly = 64
    };
    Q_ENUM(Ability)

    /// Opens or closes a row; on the last row of a long list, shows more of it.
    Q_INVOKABLE void toggle(int row);
    /// The row that has this path, or -1.
    Q_INVOKABLE int rowOf(const QString& path) const;

    /// Gives a field, or that `part` of a vector, the value that `text` spells. Returns why it cannot, or "".
    /// Giving a field the text that it already shows changes nothing.
    Q_INVOKABLE QString commit(int row, const QString& text, int part = -1);
    /// Gives a map a new key. Returns why it cannot, or "".
    Q_INVOKABLE QString insert(int row, const QString& key);

    // The rest serve editors with no room for an error, so a refusal becomes a notice.

    Q_INVOKABLE void choose(int row, const QString& text);
    /// Moves a number by `steps`: ones for an integer, and about a hundredth of its size for a float.
    Q_INVOKABLE void nudge(int row, int part, int steps);
    /// The nudges between these two calls keep the size of their step, and are undone as one.
    Q_INVOKABLE void beginDrag();
    Q_INVOKABLE void endDrag();
    /// Adds an element to a list, or fills an empty optional or managed pointer.
    Q_INVOKABLE void append(int row);
    /// Empties a list, map, optional or managed pointer.
    Q_INVOKABLE void empty(int row);
    /// Takes an element out of its list or map, or a component from its entity.
    Q_INVOKABLE void remove(int row);
    /// These two pass a row's value through the clipboard, as JSON.
    Q_INVOKABLE void copy(int row);
    Q_INVOKABLE void paste(int row);

protected:
    using Change = std::function<void(oecs::ValueRef)>;

    struct Root {
        oecs::TypeId id;
        QString name;
        /// A remark that is shown beside the heading.
        QString note{};
        /// Without a heading, the root's fields stand at the top level.
        bool hasHeading = true;
    };

    explicit ValueTreeModel(QObject* parent);

    /// Returns the values to show now, or nullopt to leave the rows as they were last seen.
    virtual std::optional<std::vector<Root>> roots() const = 0;
    /// The values that a root stands for now, or the first `most` of them. The first gives the tree its shape.
    virtual std::vector<oecs::ValueView> values(oecs::TypeId root, size_t most) const = 0;
    /// Changes the part at `path` of each value that the root stands for. Throws if that is refused.
    virtual void change(oecs::Session& session, oecs::TypeId root, const std::string& path, const Change& how) = 0;
    /// These three are needed only for roots with headings.
    virtual void removeRoot(oecs::Session& /*session*/, oecs::TypeId /*root*/) {}
    virtual std::string rootJson(oecs::TypeId /*root*/) const { return {}; }
    virtual void pasteRoot(oecs::Session& /*session*/, const std::string& /*json*/) {}

    int bind() override;

private:
    /// Whether the open world's game lets no edit change this value.
    bool isReadOnly(oecs::ValueView value) const;

    struct Node {
        oecs::TypeId root{};
        /// The path within the root, and that of the list or map which holds it, if one does.
        QString within{};
        std::optional<QString> container{};
        size_t place = 0;
        QString path{};
        QString name{};
        int depth = 0;
        bool heading = false;
        /// The last row of a list that is shown in part. `within` leads to the list, and `place` counts those shown.
        bool isMore = false;
        /// The bit of a row that is one flag. `within` leads to the whole enum. It is 0 in every other row.
        quint64 flag = 0;
        bool open = false;
        /// The path `within`, which is parsed when it is first needed.
        mutable std::optional<oecs::FieldPath> way{};
        /// The row as it was last formatted, which stays on show once the value has gone.
        mutable std::optional<Row> lastSeen{};
    };
    /// An open row whose children depend on its value.
    struct Shape {
        Node node;
        size_t hash = 0;
    };
    struct Look;

    void catchUp() override;
    Row format(int row) const override;

    bool keepsShape(const std::vector<Root>& shown) const;
    size_t shapeOf(const Node& node, oecs::ValueView value) const;
    size_t elementsShown(const Node& node, oecs::ValueView container) const;
    void addValue(std::vector<Node>& nodes, Node node, oecs::ValueView value);
    void addChildren(std::vector<Node>& nodes, const Node& parent, oecs::ValueView value);
    void adopt(std::vector<Node> fresh);

    /// The node's value in each of the root's; an empty view where it has none.
    std::vector<oecs::ValueView> partsAt(const Node& node, size_t most) const;
    static void describeFlag(Look& look, quint64 flag, const std::vector<oecs::ValueView>& all);
    void describe(Look& look, const Node& node, const std::vector<oecs::ValueView>& all) const;

    const Node* nodeAt(int row) const;
    /// Runs `action` on the row's node. Returns why it was refused, or "".
    QString apply(int row, const std::function<void(oecs::Session&, const Node&)>& action);
    QString changeRow(int row, int part, const Change& how);
    void announce(const QString& error);
    void open(int row);

    std::vector<Node> nodes_;
    std::vector<Root> roots_;
    std::vector<oecs::TypeRef> rootTypes_;
    std::vector<Shape> shapes_;
    bool stale_ = true;
    bool dragging_ = false;
    /// The power of ten of a step in this drag.
    std::optional<int> dragScale_;
    /// The rows that the user has opened or lengthened are kept by path, so that they outlast the selection.
    QHash<QString, bool> opened_;
    QHash<QString, size_t> extraElements_;
};
