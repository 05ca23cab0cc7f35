#pragma once

#include "result_model.hpp"

#include <oecs/core/subscription.hpp>

#include <set>

/// The singletons' row, then the matches: flat, as the tree of one relationship, or by set of components.
///
/// Roles: `entity` ("" for a heading), `label`, `detail`, `icon`, `depth`, `members` (how many rows open below),
/// `open`, `badge`, `matching` (false for a target that is shown only to hold matches) and `picked`.
class EntityListModel : public ResultModel {
    Q_OBJECT
    QML_ELEMENT
    /// The names of the ways to group the rows: not at all, by components, then by each kind of relationship.
    Q_PROPERTY(QStringList groupings READ groupings NOTIFY groupingsChanged)
    /// The place in `groupings` of the way that is chosen, which is remembered for each game.
    Q_PROPERTY(int grouping READ grouping WRITE setGrouping NOTIFY groupingChanged)

public:
    explicit EntityListModel(QObject* parent = nullptr);

    QStringList groupings() const { return groupings_; }
    int grouping() const;
    void setGrouping(int grouping);

    /// Opens or closes a row. Rows start closed, or open if there is a query, and each stays as it was put.
    Q_INVOKABLE void setOpen(int row, bool open);
    /// As the Left and Right keys do: closes the selected row or goes to its parent; opens it or goes into it.
    Q_INVOKABLE void stepOut();
    Q_INVOKABLE void stepIn();

Q_SIGNALS:
    void groupingsChanged();
    void groupingChanged();

private:
    /// The rows that the user has put the other way from how they start.
    struct Flipped {
        oecs::IdSet ids;
        std::set<std::vector<oecs::TypeId>> groups;
    };

    int bind() override;
    void catchUp() override;
    Row format(int row) const override;
    bool isArranged() const override { return byComponents_ || kind_; }
    SlicedWork arrange(oecs::IdSet ids, Arrangement& result) override;
    void uncover(oecs::Entity entity) override;

    void listGroupings();
    Row formatHeading(int row, const ComponentGroup& group) const;
    bool isOpen(std::uint32_t id) const { return flipped_[searching_].ids.contains(id) != searching_; }
    bool isOpen(const ComponentGroup& group) const {
        return flipped_[searching_].groups.contains(group.types) != searching_;
    }
    /// These two open or close a row, and return whether that changed anything.
    bool putOpen(std::uint32_t id, bool open);
    bool putOpen(const ComponentGroup& group, bool open);

    QStringList groupings_;
    std::vector<oecs::TypeId> kinds_;
    size_t knownTypes_ = 0;
    const oecs::Session* bound_ = nullptr;
    bool byComponents_ = false;
    oecs::TypeId kind_;
    /// The name of the relationship that the game was last grouped by, until the world has such a type.
    QString awaitedKind_;
    bool searching_ = false;
    /// The first holds while there is no query, and the second while there is one.
    std::array<Flipped, 2> flipped_;
    oecs::Subscription watch_;
};
