#pragma once

#include "dock_plan.hpp"
#include "panel_set.hpp"
#include <models/shell/panel_model.hpp>

/// The panels and where they are. The layout belongs to the open game: it is read when that game opens, and stored
/// soon after each change.
class Dock : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    /// The first panel of each kind.
    Q_PROPERTY(QVariantList panels READ panels NOTIFY started)
    /// A number that rises whenever the result of plan() or isOpen() may have changed.
    Q_PROPERTY(int revision READ revision NOTIFY changed)
    /// The item that has the keyboard, in whichever of the program's windows that is.
    Q_PROPERTY(QQuickItem* focusItem READ focusItem NOTIFY focusItemChanged)
    /// The panel that was last brought to the front, or null.
    Q_PROPERTY(QQuickItem* lastRaised READ lastRaised NOTIFY changed)
    Q_PROPERTY(QStringList layoutNames READ layoutNames NOTIFY layoutNamesChanged)

public:
    Dock();
    ~Dock() override;

    QVariantList panels() const { return itemsOf(panels_.kinds()); }
    int revision() const { return revision_; }
    QQuickItem* focusItem() const { return focusItem_; }
    QQuickItem* lastRaised() const { return panels_.item(lastRaised_); }
    QStringList layoutNames() const;

    /// Makes the panels. They wait in `home` while they are closed, and get those of `given` that they ask for.
    Q_INVOKABLE void start(QQuickItem* home, const QVariantMap& given);

    /// The panel of that kind or title, in any case, or null. One that is in sight is preferred, then one that is open.
    Q_INVOKABLE QQuickItem* find(const QString& name);
    /// Raises the panel that find() gives, and returns it.
    Q_INVOKABLE QQuickItem* show(const QString& name);
    /// Opens the panel if it is closed, and brings it and its window to the front.
    Q_INVOKABLE void raise(QQuickItem* panel);
    Q_INVOKABLE bool isOpen(QQuickItem* panel) { return layout_.groupOf(PanelSet::idOf(panel)) != nullptr; }
    Q_INVOKABLE void close(QQuickItem* panel);
    /// Opens a further panel of the same kind and state, on that side of this one.
    Q_INVOKABLE void duplicate(QQuickItem* panel, Qt::Edge side);
    Q_INVOKABLE void toggleMaximised(QQuickItem* panel);

    // DockLayout describes these four.
    Q_INVOKABLE void moveInto(QQuickItem* panel, QQuickItem* member, QQuickItem* before);
    Q_INVOKABLE void moveBeside(QQuickItem* panel, QQuickItem* member, Qt::Edge side);
    Q_INVOKABLE void moveToEdge(QQuickItem* panel, int window, Qt::Edge side, int size);
    Q_INVOKABLE void popOut(QQuickItem* panel, QRect frame);
    /// Puts the panel back in the place that it declares.
    Q_INVOKABLE void sendHome(QQuickItem* panel);

    /// The ids of the windows, other than the main one, that have a panel to show.
    Q_INVOKABLE QVariantList otherWindows();
    /// Where that window was, moved on to a screen if it would now be on none.
    Q_INVOKABLE QRect frameOf(int window);
    Q_INVOKABLE void setFrame(int window, QRect frame);
    /// Sends all of that window's panels home.
    Q_INVOKABLE void closeWindow(int window);

    /// Gives {groups: [{box, panels, current, covered}], dividers: [{box, vertical}], maximised}.
    Q_INVOKABLE QVariantMap plan(int window, QSize size);
    Q_INVOKABLE void moveDivider(int window, QSize size, int divider, int position);
    /// Takes note that a panel now applies, does not, or asks for other room.
    Q_INVOKABLE void rearrange();

    Q_INVOKABLE void resetLayout();
    /// Named layouts are shared by all games.
    Q_INVOKABLE void saveLayout(const QString& name);
    Q_INVOKABLE void useLayout(const QString& name);
    Q_INVOKABLE void forgetLayout(const QString& name);

Q_SIGNALS:
    void started();
    void changed();
    void focusItemChanged();
    void layoutNamesChanged();

private:
    void bind() override;
    void unbind() override { store(); }

    QVariantList itemsOf(const QStringList& ids) const;
    DockPlan planOf(DockWindow& window, QSize size) const;
    DockLayout defaultLayout() const;
    void openInPlace(const QString& id);
    void adopt(DockLayout layout);
    void commit();
    void store();

    PanelSet panels_;
    DockLayout layout_{{}};
    QQuickItem* home_ = nullptr;
    QPointer<QQuickItem> focusItem_;
    QString lastRaised_;
    int revision_ = 0;
    bool adopting_ = false;
    /// The game whose layout this is, and that layout as it was last read or stored.
    std::optional<std::string> game_;
    QJsonObject stored_;
    /// The game's stored layout could not be read, and so must not be replaced.
    bool sparesStored_ = false;
    QTimer storing_;
};
