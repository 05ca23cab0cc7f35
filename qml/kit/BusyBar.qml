import QtQuick

// Shows that work of unknown length is going on.
Rectangle {
    id: bar

    property real phase

    implicitHeight: Theme.gap
    color: Theme.border
    clip: true
    Accessible.role: Accessible.ProgressBar

    NumberAnimation on phase {
        from: 0
        to: 1
        duration: 1200
        loops: Animation.Infinite
        running: bar.visible
    }

    Rectangle {
        x: bar.phase * (bar.width + width) - width
        width: bar.width / 3
        height: bar.height
        color: Theme.accent
    }
}
