pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit

// A menu of things to open, each a {title, source}.
Menu {
    id: choices

    required property var sources
    required property FileFlow files
    // With this text, the menu opens even if there is nothing in it.
    property string whenEmpty

    enabled: sources.length > 0 || whenEmpty !== ""

    Repeater {
        model: choices.sources.length > 0 ? choices.sources : [{title: choices.whenEmpty}]
        delegate: MenuItem {
            required property var modelData

            text: modelData.title
            enabled: modelData.source !== undefined
            onTriggered: choices.files.open(modelData.source)
        }
    }
}
