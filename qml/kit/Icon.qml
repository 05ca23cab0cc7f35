import QtQuick

// One of the Material icons, whose font draws each name as a ligature.
Item {
    id: icon

    property string name
    property int size: Theme.iconSize
    property color color: Theme.muted

    implicitWidth: size
    implicitHeight: size

    Text {
        anchors.centerIn: parent
        text: icon.name
        color: icon.color
        font.family: Theme.iconFamily
        font.pixelSize: icon.size
        textFormat: Text.PlainText
    }
}
