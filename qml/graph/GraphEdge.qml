import QtQuick
import QtQuick.Shapes
import Oecs.Kit

// One relationship: a curve from source to target, with its kind halfway.
Item {
    id: link

    // One of GraphModel's `edges`.
    required property var modelData
    readonly property color tint: modelData.cycle ? Theme.modified : Theme.muted

    Shape {
        antialiasing: true

        ShapePath {
            strokeColor: link.tint
            strokeWidth: 1.2
            fillColor: "transparent"

            PathSvg { path: link.modelData.curve }
        }
        ShapePath {
            strokeColor: "transparent"
            fillColor: link.tint

            PathSvg { path: link.modelData.head }
        }
    }
    Rectangle {
        x: Math.round(link.modelData.middle.x - width / 2)
        y: Math.round(link.modelData.middle.y - height / 2)
        width: caption.width + 2 * Theme.gap
        height: 16
        radius: Theme.radius
        color: Theme.panel

        Row {
            id: caption

            x: Theme.gap
            spacing: 2

            Icon {
                height: 16
                visible: link.modelData.cycle
                name: "loop"
                size: 12
                color: link.tint
            }
            Label {
                width: Math.min(implicitWidth, 76)
                height: 16
                text: link.modelData.kind
                font: Theme.smallFont
                color: link.tint
                Accessible.name: link.modelData.cycle ? qsTr("%1, in a cycle").arg(text) : text
            }
        }
    }
}
