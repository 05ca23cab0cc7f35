import QtQuick

Rectangle {
    id: badge

    property string text
    property color tint: Theme.muted

    implicitWidth: Math.ceil(label.implicitWidth) + implicitHeight - 4
    implicitHeight: Theme.scaled(16)
    radius: height / 2
    color: Theme.faded(tint, 0.12)

    Label {
        id: label

        anchors.centerIn: parent
        text: badge.text
        color: badge.tint
        font: Theme.badgeFont
    }
}
