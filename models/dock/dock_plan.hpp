#pragma once

#include "dock_layout.hpp"

/// Where the groups of one window go at one size, and the dividers between them. A group with no panel to show takes
/// no room. The plan points into the window's nodes, so it lasts only until the layout changes.
class DockPlan {
public:
    /// Gives the share of its split that a panel asks for, or nothing if the panel is not to be shown.
    using Demand = std::function<std::optional<double>(const QString& panel)>;

    struct Group {
        QRect box;
        QStringList tabs;
        QString current;
        /// Whether another group is maximised over this one.
        bool covered = false;
    };

    struct Divider {
        QRect box;
        /// Whether the parts are above and below it.
        bool vertical = false;
    };

    DockPlan(DockWindow& window, QSize size, Demand demand);

    const std::vector<Group>& groups() const { return groups_; }
    const std::vector<Divider>& dividers() const { return dividers_; }
    bool isMaximised() const { return maximised_; }

    /// Changes the layout so that this divider lies as near to `position` as the parts beside it allow.
    void moveDivider(size_t divider, int position);

private:
    /// One part of a split that is shown, measured along that split.
    struct Share {
        DockNode* node;
        int least;
        double length;
    };

    QStringList shownTabs(const DockNode& group) const;
    QString frontTab(const DockNode& group) const;
    int leastLength(const DockNode& node, bool vertical) const;
    std::vector<Share> share(DockNode& split, int length) const;
    void place(DockNode& node, QRect box);

    Demand demand_;
    std::vector<Group> groups_;
    std::vector<Divider> dividers_;
    /// For each divider, the shares of its split and the index of the one before it.
    std::vector<std::pair<std::vector<Share>, size_t>> divided_;
    bool maximised_ = false;
};
