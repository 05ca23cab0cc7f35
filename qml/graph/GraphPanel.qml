pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

// The relationships around the selection. It fits itself to the panel until it is dragged or zoomed.
Panel {
    id: panel

    required property Inspector inspector
    required property Search search
    property bool fitted: true

    function fit() {
        const box = graph.bounds;
        const room = Math.min((width - 32) / Math.max(1, box.width), (height - 32) / Math.max(1, box.height));
        fitted = true;
        scene.scale = Math.max(0.4, Math.min(1, room));
        scene.x = Math.round(width / 2 - (box.x + box.width / 2) * scene.scale);
        scene.y = Math.round(height / 2 - (box.y + box.height / 2) * scene.scale);
    }

    function refit() {
        if (fitted)
            fit();
    }

    function pan(dx: real, dy: real) {
        fitted = false;
        scene.x += dx;
        scene.y += dy;
    }

    // The point (x, y) of the panel stays where it is.
    function zoom(factor: real, x: real, y: real) {
        const ratio = Math.max(0.2, Math.min(3, scene.scale * factor)) / scene.scale;
        scene.scale *= ratio;
        pan((scene.x - x) * (ratio - 1), (scene.y - y) * (ratio - 1));
    }

    title: qsTr("Graph")
    place: "centre"
    order: 30
    applies: !inspector.isMirror
    onWidthChanged: refit()
    onHeightChanged: refit()
    Keys.onPressed: event => {
        const moves = {[Qt.Key_Left]: [40, 0], [Qt.Key_Right]: [-40, 0], [Qt.Key_Up]: [0, 40], [Qt.Key_Down]: [0, -40]};
        event.accepted = event.key in moves;
        if (event.accepted)
            pan(moves[event.key][0], moves[event.key][1]);
    }
    tools: Row {
        ToolButton {
            objectName: "zoomOut"
            text: qsTr("Zoom out")
            icon.name: "zoom_out"
            onClicked: panel.zoom(0.8, panel.width / 2, panel.height / 2)
        }
        ToolButton {
            objectName: "zoomIn"
            text: qsTr("Zoom in")
            icon.name: "zoom_in"
            onClicked: panel.zoom(1.25, panel.width / 2, panel.height / 2)
        }
        ToolButton {
            objectName: "fitGraph"
            text: qsTr("Fit to the panel")
            icon.name: "crop_free"
            onClicked: panel.fit()
        }
    }

    GraphModel {
        id: graph

        inspector: panel.inspector
        active: panel.visible
        onChanged: panel.refit()
    }
    Connections {
        target: panel.inspector.selection

        function onMoved() {
            panel.fitted = true;
        }
    }
    MouseArea {
        property point last

        objectName: "graph"
        anchors.fill: parent
        cursorShape: pressed ? Qt.ClosedHandCursor : Qt.ArrowCursor
        onPressed: mouse => {
            panel.forceActiveFocus();
            last = Qt.point(mouse.x, mouse.y);
        }
        onPositionChanged: mouse => {
            panel.pan(mouse.x - last.x, mouse.y - last.y);
            last = Qt.point(mouse.x, mouse.y);
        }
        onWheel: wheel => panel.zoom(Math.pow(1.0015, wheel.angleDelta.y), wheel.x, wheel.y)

        Item {
            id: scene

            visible: graph.edges.length > 0
            transformOrigin: Item.TopLeft

            Repeater {
                model: graph.edges
                delegate: GraphEdge {}
            }
            // By count, so that a node outlives a change of its label and can be clicked while the game runs.
            SpareRepeater {
                wanted: graph.nodes.length
                delegate: MouseArea {
                    id: item

                    required property int index
                    readonly property var node: graph.nodes[index] ?? {entity: "", label: "", box: Qt.rect(0, 0, 0, 0)}
                    readonly property bool fan: node.entity === ""

                    function follow() {
                        if (node.query)
                            panel.search.query = node.query;
                        else
                            panel.inspector.selection.select(fan ? node.parent : node.entity);
                    }

                    objectName: "node:" + node.label
                    x: node.box.x
                    y: node.box.y
                    width: node.box.width
                    height: node.box.height
                    hoverEnabled: true
                    activeFocusOnTab: true
                    cursorShape: Qt.PointingHandCursor
                    Accessible.role: Accessible.Link
                    Accessible.name: node.label
                    onClicked: follow()
                    Keys.onReturnPressed: follow()
                    Keys.onEnterPressed: follow()

                    Rectangle {
                        anchors.fill: parent
                        radius: item.fan ? height / 2 : Theme.radius
                        color: item.index === 0 ? Theme.selection : item.containsMouse ? Theme.hover
                             : item.fan ? Theme.panel : Theme.raised
                        border.width: Math.ceil(1 / scene.scale)
                        border.color: item.index === 0 || item.activeFocus ? Theme.accent : Theme.outline
                    }
                    Label {
                        anchors.fill: parent
                        anchors.margins: Theme.gap
                        text: item.node.label
                        font: item.index === 0 ? Theme.strongFont : Theme.font
                        color: item.fan ? Theme.accent : Theme.text
                        horizontalAlignment: Text.AlignHCenter
                    }
                    Tip {
                        text: item.fan ? qsTr("Show them in the list") : item.node.label
                        keys: item.node.entity
                        wanted: item.containsMouse
                    }
                }
            }
        }
    }
    Label {
        x: 3 * Theme.gap
        y: panel.height - height - 2 * Theme.gap
        visible: graph.cutShort
        text: qsTr("Only the nearest are shown")
        color: Theme.modified
    }
    EmptyState {
        visible: graph.edges.length === 0
        icon: "device_hub"
        title: graph.nodes.length === 0 ? qsTr("Nothing selected") : qsTr("No relationships")
        hint: qsTr("Select an entity that has a relationship, or is the target of one, to see those around it.")
    }
}
