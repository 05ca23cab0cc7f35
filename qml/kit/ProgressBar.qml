import QtQuick

Rectangle {
    id: bar

    // From 0 to 1.
    property real value: 0

    implicitHeight: Theme.gap
    radius: height / 2
    color: Theme.border
    Accessible.role: Accessible.ProgressBar

    Rectangle {
        width: bar.width * bar.value
        height: bar.height
        radius: bar.radius
        color: Theme.accent
    }
}
