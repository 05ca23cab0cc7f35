import QtQuick
import Oecs.Kit

// A caption and a figure, on the felt.
Rectangle {
    id: plaque

    property string caption
    property string figure
    property bool faded: false

    width: 96
    height: 46
    radius: 6
    color: "#38000000"

    Label {
        x: 4
        y: 4
        width: parent.width - 8
        horizontalAlignment: Text.AlignHCenter
        text: plaque.caption
        color: "#cfe8d9"
        font: Theme.smallFont
    }
    Label {
        x: 4
        y: 19
        width: parent.width - 8
        horizontalAlignment: Text.AlignHCenter
        text: plaque.figure
        color: "white"
        opacity: plaque.faded ? 0.55 : 1
        font.pixelSize: 18
        font.weight: Font.DemiBold
    }
}
