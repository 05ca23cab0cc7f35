pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit

// A menu of things to open, each a {title, source}.
Menu {
    id: menu

    required property var sources
    required property FileFlow files
    // With this text, the menu opens even if there is nothing in it.
    property string whenEmpty

    enabled: sources.length > 0 || whenEmpty !== ""

    Repeater {
        model: menu.sources.length > 0 ? menu.sources : [{title: menu.whenEmpty}]
        delegate: MenuItem {
            required property var modelData

            text: modelData.title
            enabled: modelData.source !== undefined
            onTriggered: menu.files.open(modelData.source)
        }
    }
}
