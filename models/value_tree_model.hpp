#pragma once

#include "row_model.hpp"

#include <oecs/schema/schema.hpp>
#include <oecs/schema/value.hpp>

#include <QHash>

/// Values of any type as a flat tree: a row for each field of each open row. A row that stays keeps its delegate.
///
/// Roles: `path` (as the console writes it), `name`, `typeName`, `value` (exact text, or a summary), `editor`,
/// `choices`, `link` and `linkLabel` (an entity to go to), `depth`, `heading`, `expandable` and `expanded`.
class ValueTreeModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("A base class")

public:
    enum Editor { NoEditor, TextEditor, BoolEditor, ChoiceEditor };
    Q_ENUM(Editor)

    /// Opens or closes a row; on the last row of a long list, shows more of it.
    Q_INVOKABLE void toggle(int row);
    /// Gives a field the value that `text` spells. Returns why it cannot, or "". The text it has changes nothing.
    Q_INVOKABLE QString commit(int row, const QString& text);
    /// The same for editors with no room for an error, which becomes a notice.
    Q_INVOKABLE void choose(int row, const QString& text);
    /// -1 if no row has this path.
    Q_INVOKABLE int rowOf(const QString& path) const;

protected:
    struct Root {
        oecs::TypeId id;
        QString name;
        oecs::ValueView value;
        /// Without one, its fields stand at the top level.
        bool hasHeading = true;
    };

    explicit ValueTreeModel(QObject* parent);

    /// What to show now; nullopt leaves the rows as they were last seen.
    virtual std::optional<std::vector<Root>> roots() const = 0;
    /// Sets the part of a root at `path` from its bare `text`. Throws if it is refused.
    virtual void write(oecs::Session& session, oecs::TypeId root, const std::string& path, const std::string& text) = 0;

    int bind() override;

private:
    struct Node {
        oecs::TypeId root{};
        /// The path within the root.
        QString within{};
        QString path{};
        QString name{};
        int depth = 0;
        bool heading = false;
        /// The last row of a list that is shown in part; `name` says how much is left.
        bool isMore = false;
        QString typeName{};
        QString value{};
        bool isQuoted = false;
        Editor editor = NoEditor;
        QStringList choices{};
        QString link{};
        QString linkLabel{};
        bool expandable = false;
        bool expanded = false;
    };

    void catchUp() override;
    Row format(int row) const override;

    void addValue(std::vector<Node>& nodes, Node node, oecs::ValueView value) const;
    void addChildren(std::vector<Node>& nodes, const Node& parent, oecs::ValueView value) const;
    void describe(Node& node, oecs::ValueView value) const;
    void linkTo(Node& node, oecs::Entity entity) const;
    void adopt(std::vector<Node> fresh);

    std::vector<Node> nodes_;
    /// By path, so that they outlast the selection.
    QHash<QString, bool> opened_;
    QHash<QString, size_t> extraElements_;
};
