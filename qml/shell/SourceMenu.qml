pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit

// A menu of things to open, each a {title, source}.
Menu {
    id: menu

    required property var sources
    required property FileFlow files

    enabled: sources.length > 0

    Repeater {
        model: menu.sources
        delegate: MenuItem {
            required property var modelData

            text: modelData.title
            onTriggered: menu.files.open(modelData.source)
        }
    }
}
