import QtQuick

// The background of whatever floats above the panels.
Rectangle {
    color: Theme.dark ? Theme.raised : Theme.panel
    border.color: Theme.outline
    radius: Theme.radius + 2
}
