pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

// The map and all that is on it. A drag moves it, and the wheel zooms.
Rectangle {
    id: island

    required property GameContext game
    property string tool: ""
    readonly property int size: ground.tiles.width
    // The camera: how many times the whole map would fit, and the middle of the view as shares of the map's side.
    property real zoom: 1.1
    property point middle: Qt.point(0.5, 0.5)
    readonly property real tile: Math.max(1, Math.min(width, height)) * zoom / Math.max(1, size)
    readonly property rect bounds: Qt.rect(middle.x * size - width / tile / 2, middle.y * size - height / tile / 2,
                                           width / tile, height / tile)
    // These two are in the order of Kind, as far as the layers need them.
    readonly property var symbols: tile < 6 ? ["park", "landscape", "spa", "lens", "lens", "lens", "lens"]
                                            : ["park", "landscape", "spa", "pets", "person", "shield", "person"]
    readonly property var inks: Theme.dark
        ? ["#38704c", "#757b88", "#86935a", "#96754f", "#ffe9a8", "#72b8ff", "#ff5d55", "#d9a3ff", "#ffffff", "#c9cfd9"]
        : ["#589c66", "#9498a3", "#a3b15a", "#b5854e", "#42327a", "#1257d6", "#e01e1e", "#7d2fd1", "#1c2029", "#ffffff"]

    signal aimed(real column, real row)
    signal cancelled()

    function lookAt(x: real, y: real) {
        middle = Qt.point(Math.max(0, Math.min(1, x)), Math.max(0, Math.min(1, y)));
    }

    objectName: "island"
    clip: true
    color: ground.colours[0]

    component Layer: Scatter {
        anchors.fill: parent
        xField: "Transform.position.x"
        yField: "Transform.position.y"
        colourField: "Look.kind"
        ringColour: Theme.text
    }

    TileMap {
        id: ground

        anchors.fill: parent
        game: island.game
        field: "Terrain.tiles"
        colourField: "ground"
        bounds: island.bounds
        // Sea, shallows, sand, grass, meadow, forest, hill and trail.
        colours: Theme.dark ? ["#101f33", "#183450", "#595540", "#2b4633", "#394f35", "#1e3628", "#41454d", "#5e4f38"]
                            : ["#8fc1e3", "#b4dcef", "#f1e6bd", "#b9dc9c", "#d3e6a3", "#98c98c", "#cfcdc4", "#dcc391"]
    }
    Layer {
        id: resources

        objectName: "resources"
        game: island.game
        query: "Resource"
        bounds: island.bounds
        colours: island.inks
        symbols: island.symbols
        pointSize: Math.round(island.tile * 2)
    }
    Layer {
        id: units

        objectName: "units"
        game: island.game
        query: "Motion"
        bounds: island.bounds
        colours: island.inks
        symbols: island.symbols
        pointSize: Math.max(4, Math.round(island.tile * 1.3))
    }
    Layer {
        game: island.game
        query: "Lifetime"
        bounds: island.bounds
        colours: island.inks
        pointSize: Math.max(2, Math.round(island.tile / 4))
    }
    MouseArea {
        id: pointer

        property point last
        property bool dragged: false

        anchors.fill: parent
        acceptedButtons: Qt.LeftButton | Qt.RightButton
        cursorShape: island.tool !== "" ? Qt.CrossCursor : pressed && dragged ? Qt.ClosedHandCursor : Qt.ArrowCursor
        onPressed: mouse => {
            last = Qt.point(mouse.x, mouse.y);
            dragged = false;
        }
        onPositionChanged: mouse => {
            dragged = dragged || Math.hypot(mouse.x - last.x, mouse.y - last.y) > 4;
            if (dragged) {
                const side = island.tile * Math.max(1, island.size);
                island.lookAt(island.middle.x - (mouse.x - last.x) / side, island.middle.y - (mouse.y - last.y) / side);
                last = Qt.point(mouse.x, mouse.y);
            }
        }
        onClicked: mouse => {
            if (dragged)
                return;
            if (mouse.button === Qt.RightButton)
                island.cancelled();
            else if (island.tool !== "")
                island.aimed(island.bounds.x + mouse.x / island.tile, island.bounds.y + mouse.y / island.tile);
            else
                island.game.select(units.entityAt(mouse.x, mouse.y) || resources.entityAt(mouse.x, mouse.y));
        }
        // The ground under the pointer stays where it is.
        onWheel: wheel => {
            const before = island.tile * Math.max(1, island.size);
            island.zoom = Math.max(1, Math.min(8, island.zoom * Math.pow(1.002, wheel.angleDelta.y)));
            const shift = 1 / before - 1 / (island.tile * Math.max(1, island.size));
            island.lookAt(island.middle.x + (wheel.x - width / 2) * shift,
                          island.middle.y + (wheel.y - height / 2) * shift);
        }
    }
    Repeater {
        model: LiveQuery { game: island.game; query: "Look, Transform, !Resource, !Motion, !Lifetime" }
        delegate: Landmark {
            game: island.game
            bounds: island.bounds
            tile: island.tile
            enabled: island.tool === ""
        }
    }
}
