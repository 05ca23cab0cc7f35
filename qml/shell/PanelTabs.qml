pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit

// Panels that share a place, with a tab for each.
Rectangle {
    id: tabs

    default property alias panels: stack.data
    property int currentIndex: 0
    readonly property Panel current: stack.children[currentIndex] as Panel

    function titles(): var {
        return Array.from(stack.children).map(panel => panel.title);
    }

    color: Theme.panel

    Row {
        x: Theme.gap

        Repeater {
            model: stack.count
            delegate: Tab {
                required property int index
                readonly property Panel panel: stack.children[index] as Panel

                objectName: "tab:" + text
                text: panel.title
                count: panel.count
                countTint: Theme.modified
                current: tabs.currentIndex === index
                onClicked: tabs.currentIndex = index
                Component.onCompleted: panel.raised.connect(clicked)
            }
        }
    }
    Row {
        x: tabs.width - width - Theme.gap
        y: Math.round((Theme.barHeight - height) / 2)
        children: tabs.current && tabs.current.tools ? [tabs.current.tools] : []
    }
    Separator {
        y: Theme.barHeight
        width: tabs.width
    }
    StackLayout {
        id: stack

        y: Theme.barHeight + 1
        width: tabs.width
        height: tabs.height - y
        currentIndex: tabs.currentIndex
        clip: true
    }
}
