import QtQuick
import Oecs.Kit

// The backing of whatever lies over the island. It keeps clicks from the ground below.
Rectangle {
    radius: 6
    color: Theme.faded(Theme.panel, 0.92)
    border.color: Theme.border

    MouseArea { anchors.fill: parent }
}
