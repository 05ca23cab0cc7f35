import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// Lies over a SceneMap, and turns the mouse and the keys into moves of its camera and changes of the selection.
MouseArea {
    id: pointer

    required property Inspector inspector
    required property SceneMap map
    required property bool selectsByBox
    readonly property var hovered: map.hovered
    // The place in the world that is under the pointer, or "". Naming the bounds keeps it true as the camera moves.
    readonly property string pointedPlace: containsMouse && map.shownBounds ? map.placeText(Qt.point(mouseX, mouseY)) : ""
    readonly property point centre: Qt.point(width / 2, height / 2)
    // Where the drag began or, while it pans, where it has got to.
    property point from
    property bool dragging: false
    property bool boxing: false
    property string menuPlace

    objectName: "scenePointer"
    acceptedButtons: Qt.LeftButton | Qt.MiddleButton | Qt.RightButton
    hoverEnabled: true
    preventStealing: true
    clip: true
    activeFocusOnTab: true
    cursorShape: dragging && !boxing ? Qt.ClosedHandCursor : selectsByBox || dragging ? Qt.CrossCursor : Qt.ArrowCursor
    Accessible.role: Accessible.Canvas
    Accessible.name: qsTr("Map of the world")
    Accessible.description: qsTr("The arrow keys pan, plus and minus zoom, and 0 fits everything")
    onPressed: mouse => {
        forceActiveFocus();
        from = Qt.point(mouse.x, mouse.y);
        boxing = mouse.button === Qt.LeftButton && (selectsByBox || (mouse.modifiers & Qt.ShiftModifier) !== 0);
    }
    onPositionChanged: mouse => {
        dragging = pressed && (dragging || Math.abs(mouse.x - from.x) + Math.abs(mouse.y - from.y) > 4);
        map.pointAt(dragging ? Qt.point(-1, -1) : Qt.point(mouse.x, mouse.y));
        if (dragging && !boxing) {
            map.pan(Qt.point(mouse.x - from.x, mouse.y - from.y));
            from = Qt.point(mouse.x, mouse.y);
        }
    }
    onReleased: mouse => {
        const adds = (mouse.modifiers & Qt.ControlModifier) !== 0;
        if (dragging && boxing) {
            map.selectWithin(Qt.rect(from.x, from.y, mouse.x - from.x, mouse.y - from.y), adds);
        } else if (!dragging && mouse.button === Qt.LeftButton) {
            map.selectAt(from, adds);
        } else if (!dragging && mouse.button === Qt.RightButton) {
            menuPlace = map.placeText(from);
            placeMenu.popup(from);
        }
        dragging = false;
    }
    onCanceled: dragging = false
    onEntered: map.pointAt(Qt.point(mouseX, mouseY))
    onExited: map.pointAt(Qt.point(-1, -1))
    onWheel: wheel => map.zoom(Math.pow(1.25, wheel.angleDelta.y / 120), Qt.point(wheel.x, wheel.y))
    Keys.onPressed: event => {
        const stride = Math.round(Math.min(width, height) / 5);
        const pans = {
            [Qt.Key_Left]: Qt.point(stride, 0),
            [Qt.Key_Right]: Qt.point(-stride, 0),
            [Qt.Key_Up]: Qt.point(0, stride),
            [Qt.Key_Down]: Qt.point(0, -stride)
        };
        event.accepted = true;
        if (event.modifiers & (Qt.ControlModifier | Qt.AltModifier))
            event.accepted = false;
        else if (event.key in pans)
            map.pan(pans[event.key]);
        else if (event.key === Qt.Key_Plus || event.key === Qt.Key_Equal || event.key === Qt.Key_Minus)
            map.zoom(event.key === Qt.Key_Minus ? 1 / 1.5 : 1.5, centre);
        else if (event.key === Qt.Key_0)
            map.fit();
        else if (event.key === Qt.Key_F)
            map.following = !map.following;
        else
            event.accepted = false;
    }

    Rectangle {
        x: Math.min(pointer.from.x, pointer.mouseX)
        y: Math.min(pointer.from.y, pointer.mouseY)
        width: Math.abs(pointer.mouseX - pointer.from.x)
        height: Math.abs(pointer.mouseY - pointer.from.y)
        visible: pointer.dragging && pointer.boxing
        color: Theme.faded(Theme.accent, 0.15)
        border.color: Theme.accent
    }
    Rectangle {
        id: ring

        x: Math.floor(pointer.hovered.x ?? 0) - 6
        y: Math.floor(pointer.hovered.y ?? 0) - 6
        width: 13
        height: 13
        visible: pointer.hovered.label !== undefined
        radius: 7
        color: "transparent"
        border.color: Theme.text
    }
    Surface {
        objectName: "sceneHover"
        x: Math.max(0, ring.x + 20 + width <= pointer.width ? ring.x + 20 : ring.x - 7 - width)
        y: Math.max(0, Math.min(ring.y + 14, pointer.height - height))
        width: lines.width + 3 * Theme.gap
        height: lines.height + 2 * Theme.gap
        visible: ring.visible

        Column {
            id: lines

            anchors.centerIn: parent

            Label {
                width: Math.min(implicitWidth, 300)
                text: pointer.hovered.label ?? ""
                font: Theme.strongFont
            }
            Label {
                text: pointer.hovered.values ?? ""
                font: Theme.smallFont
                color: Theme.muted
            }
        }
    }
    Menu {
        id: placeMenu

        T.Action {
            text: qsTr("Fit everything")
            icon.name: "zoom_out_map"
            onTriggered: pointer.map.fit()
        }
        T.Action {
            text: pointer.map.following ? qsTr("Stop following") : qsTr("Follow the selection")
            icon.name: "my_location"
            onTriggered: pointer.map.following = !pointer.map.following
        }
        T.Action {
            text: qsTr("Copy this place")
            icon.name: "content_copy"
            onTriggered: pointer.inspector.clipboard.setText(pointer.menuPlace)
        }
    }
}
