#pragma once

#include <QJsonObject>
#include <QRect>
#include <QStringList>

#include <functional>
#include <optional>
#include <vector>

/// A part of a window: either a group of panels that share a row of tabs, or a split into further parts.
struct DockNode {
    /// The parts of a split, in order. A group has none.
    std::vector<DockNode> parts{};
    bool vertical = false;

    /// The ids of a group's panels, and the one that is in front.
    QStringList tabs{};
    QString current{};
    /// The name by which panels ask to be opened here. A group that has one is kept even while it is empty.
    QString place{};

    /// The length in pixels along the split that holds this part, or 0 for as much as its panel asks for.
    int size = 0;
    /// Parts that stretch share what the others leave, in proportion to their sizes.
    bool stretches = false;

    bool isGroup() const { return parts.empty(); }
};

struct DockWindow {
    int id = 0;
    DockNode root{};
    /// Where a window other than the main one is on the desktop.
    QRect frame{};
    /// The id of a panel whose group fills the window, or "".
    QString maximised{};
};

/// Which panel is where. It knows panels only by their ids, and keeps those that this program does not have.
class DockLayout {
public:
    static constexpr int mainWindow = 0;
    /// The names of the places, in the order in which the menus list their panels.
    static const QStringList& places();

    /// The lengths in pixels of the default layout's outer parts.
    struct Sizes {
        int left = 260;
        int right = 340;
        int bottom = 190;
    };
    /// Makes the default layout, with every place empty.
    explicit DockLayout(Sizes sizes);

    /// Gives nothing unless `json` is a whole layout, as toJson() makes them.
    static std::optional<DockLayout> fromJson(const QJsonObject& json);
    QJsonObject toJson() const;

    /// The main window comes first.
    std::vector<DockWindow>& windows() { return windows_; }
    /// These three give null if there is none.
    DockWindow* window(int id);
    DockWindow* windowOf(const QString& panel);
    DockNode* groupOf(const QString& panel);
    QStringList panels();

    /// Adds a closed panel to the group of that place, before the first tab for which `comesLater` holds.
    void open(const QString& panel, const QString& place, const std::function<bool(const QString&)>& comesLater);
    void close(const QString& panel);
    /// Brings an open panel to the front, and restores whatever is maximised over it.
    void raise(const QString& panel);

    // The functions that move a panel open it if it is closed, and bring it to the front.

    /// Makes the panel a tab in the group of `member`, before the tab `before` or else last.
    void moveInto(const QString& panel, const QString& member, const QString& before);
    /// Gives the panel half of the room of `member`'s group, on that side.
    void moveBeside(const QString& panel, const QString& member, Qt::Edge side);
    /// Gives the panel a strip of that width along a whole side of a window.
    void moveToEdge(const QString& panel, int window, Qt::Edge side, int size);
    /// Gives the panel a window of its own.
    void popOut(const QString& panel, QRect frame);

    /// What each panel that the layout has met keeps of its own state, by id. One that is in no group is closed.
    QJsonObject states;

private:
    void take(const QString& panel);
    void tidy();

    std::vector<DockWindow> windows_;
};
