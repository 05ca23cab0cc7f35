pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

// Panels that share a place, with a tab for each.
Item {
    id: group

    required property Dock dock
    required property DockDrag tabDrag
    // One group of Dock.plan(), or null while this item is spare.
    required property var spec
    required property bool maximised
    required property bool poppedOut
    readonly property bool inSight: spec !== null && !spec.covered
    readonly property var panels: spec ? spec.panels : []
    readonly property Panel current: spec ? spec.current : null
    readonly property Item currentTools: current ? current.tools : null
    // The tools get a row of their own where they would leave the tabs too little room.
    readonly property bool stacked: tools.width > 0 && more.x - tools.width < Math.min(tabs.width, Theme.scaled(160))

    // What a drop at this point would do, as {box, apply(panel)}. The box is in the parent's coordinates.
    function targetAt(point: point): var {
        const member = current;
        if (point.y < Theme.barHeight) {
            const along = mapToItem(tabs, point).x;
            const next = panels.findIndex((panel, index) => tabItems.itemAt(index).x + tabItems.itemAt(index).width / 2 > along);
            const before = panels[next] ?? null;
            const gap = Math.min(mapFromItem(tabs, before ? tabItems.itemAt(next).x : tabs.width, 0).x, strip.width);
            return {box: Qt.rect(x + gap - 2, y, 4, Theme.barHeight), apply: panel => dock.moveInto(panel, member, before)};
        }
        const whole = Qt.rect(x, y, width, height);
        const gaps = [point.x / width, 1 - point.x / width, point.y / height, 1 - point.y / height];
        const least = Math.min(...gaps);
        const edge = [Qt.LeftEdge, Qt.RightEdge, Qt.TopEdge, Qt.BottomEdge][gaps.indexOf(least)];
        return least > 0.3 ? {box: whole, apply: panel => dock.moveInto(panel, member, null)}
                           : {box: tabDrag.strip(whole, edge, 0.5), apply: panel => dock.moveBeside(panel, member, edge)};
    }

    function adopt() {
        for (const panel of panels)
            panel.parent = body;
    }

    function revealCurrent() {
        const tab = tabItems.itemAt(panels.indexOf(current));
        const wanted = tab ? Math.min(tab.x, Math.max(strip.contentX, tab.x + tab.width - strip.width)) : 0;
        strip.contentX = Math.max(0, Math.min(wanted, tabs.width - strip.width));
    }

    x: spec ? spec.box.x : 0
    y: spec ? spec.box.y : 0
    width: spec ? spec.box.width : 0
    height: spec ? spec.box.height : 0
    onPanelsChanged: adopt()
    onCurrentChanged: revealCurrent()
    onCurrentToolsChanged: {
        if (currentTools)
            currentTools.parent = tools;
        for (const other of Array.from(tools.children).filter(child => child !== currentTools))
            other.parent = null;
    }
    Component.onCompleted: adopt()

    Item {
        id: bar

        width: group.width
        height: Theme.barHeight * (group.stacked ? 2 : 1) + 1
        visible: group.inSight

        Flickable {
            id: strip

            x: Theme.gap
            width: (group.stacked ? more.x : tools.x - (tools.width > 0 ? Theme.gap : 0)) - x
            height: Theme.barHeight
            contentWidth: tabs.width
            interactive: false
            clip: true
            onWidthChanged: group.revealCurrent()
            onContentWidthChanged: group.revealCurrent()

            Row {
                id: tabs

                Repeater {
                    id: tabItems

                    model: group.panels.length
                    delegate: DockTab {
                        required property int index

                        panel: group.panels[index] ?? null
                        tabDrag: group.tabDrag
                        current: panel === group.current
                        onMenuWanted: menu.offer(panel, this)
                    }
                }
            }
        }
        Row {
            id: tools

            x: (group.stacked ? group.width - Theme.gap : more.x) - width
            y: bar.height - 1 - Math.round((Theme.barHeight + height) / 2)
            width: group.currentTools ? implicitWidth : 0
        }
        ToolButton {
            id: more

            objectName: "panelMenu:" + (group.current ? group.current.panelId : "")
            x: group.width - width - 2
            y: Math.round((Theme.barHeight - height) / 2)
            implicitWidth: Theme.rowHeight
            text: qsTr("Arrange this panel, or choose another")
            icon.name: group.maximised ? "fullscreen_exit" : tabs.width > strip.width ? "expand_more" : "more_vert"
            tint: group.maximised ? Theme.accent : hovered ? Theme.text : Theme.muted
            onClicked: menu.offer(group.current, more)
        }
        Separator {
            y: bar.height - 1
            width: group.width
        }
    }
    Item {
        id: body

        y: bar.height
        width: group.width
        height: group.height - y
        clip: true
    }
    PanelMenu {
        id: menu

        dock: group.dock
        tabDrag: group.tabDrag
        maximised: group.maximised
        poppedOut: group.poppedOut
        siblings: tabs.width > strip.width ? group.panels : []
    }
}
