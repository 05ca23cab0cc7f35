pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

// The groups of panels in one window, and the dividers between them.
Rectangle {
    id: area

    required property Dock dock
    required property DockDrag tabDrag
    required property int windowId
    readonly property size extent: Qt.size(width, height)
    readonly property var plan: dock.revision >= 0 ? dock.plan(windowId, extent) : null

    // What a drop at this point would do, as {area, box, apply(panel)}, or null.
    function targetAt(point: point): var {
        const rim = 2 * Theme.gap;
        const edge = point.x < rim ? Qt.LeftEdge : point.x > width - rim ? Qt.RightEdge
                   : point.y > height - rim ? Qt.BottomEdge : 0;
        if (edge !== 0) {
            const size = Math.round((edge === Qt.BottomEdge ? height : width) / 4);
            return {
                area: area,
                box: tabDrag.strip(Qt.rect(0, 0, width, height), edge, 0.25),
                apply: panel => dock.moveToEdge(panel, windowId, edge, size)
            };
        }
        const holds = group => group.inSight && group.contains(mapToItem(group, point));
        const group = Array.from(groups.children).find(holds) as DockGroup;
        return group ? Object.assign({area: area}, group.targetAt(mapToItem(group, point))) : null;
    }

    color: Theme.panel
    clip: true
    Component.onCompleted: tabDrag.areas.unshift(area)

    SpareRepeater {
        id: groups

        anchors.fill: parent
        wanted: area.plan.groups.length
        delegate: DockGroup {
            required property int index

            dock: area.dock
            tabDrag: area.tabDrag
            spec: area.plan.groups[index] ?? null
            maximised: area.plan.maximised
            poppedOut: area.windowId !== 0
        }
    }
    SpareRepeater {
        wanted: area.plan.dividers.length
        delegate: Rectangle {
            id: divider

            required property int index
            readonly property var spec: area.plan.dividers[index] ?? {box: Qt.rect(0, 0, 0, 0), vertical: false}

            objectName: "divider"
            x: spec.box.x
            y: spec.box.y
            width: spec.box.width
            height: spec.box.height
            color: grip.pressed || grip.containsMouse ? Theme.accent : Theme.border

            MouseArea {
                id: grip

                x: divider.spec.vertical ? 0 : -3
                y: divider.spec.vertical ? -3 : 0
                width: divider.width - 2 * x
                height: divider.height - 2 * y
                hoverEnabled: true
                cursorShape: divider.spec.vertical ? Qt.SplitVCursor : Qt.SplitHCursor
                onPositionChanged: mouse => {
                    const point = mapToItem(area, mouse.x, mouse.y);
                    if (pressed)
                        area.dock.moveDivider(area.windowId, area.extent, divider.index, divider.spec.vertical ? point.y : point.x);
                }
            }
        }
    }
    EmptyState {
        visible: area.plan.groups.length === 0
        icon: "dashboard"
        title: qsTr("No panel is open")
        hint: qsTr("Open one from View › Panels, or choose View › Layout › Reset layout.")
    }
    Rectangle {
        readonly property var target: area.tabDrag.target
        readonly property rect box: target ? target.box : Qt.rect(0, 0, 0, 0)

        objectName: "dropZone"
        x: box.x
        y: box.y
        width: box.width
        height: box.height
        visible: target !== null && target.area === area
        color: Theme.faded(Theme.accent, 0.2)
        border.color: Theme.accent
        border.width: 2
    }
}
