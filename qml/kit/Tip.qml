pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T

// The tooltip of its parent. The popup exists only while it is wanted, so rows can afford one each.
Repeater {
    id: tip

    property string text
    property string keys
    property bool wanted: false

    anchors.fill: parent
    model: wanted && text !== "" ? 1 : 0
    delegate: Item {
        id: holder

        // The popup's own delay would run on after its owner has left the window.
        Timer {
            interval: 600
            running: true
            onTriggered: popup.visible = holder.Window.window !== null
        }
        T.ToolTip {
            id: popup

            x: Math.round((tip.width - width) / 2)
            y: tip.height + Theme.gap
            implicitWidth: implicitContentWidth + leftPadding + rightPadding
            implicitHeight: implicitContentHeight + topPadding + bottomPadding
            margins: Theme.gap
            padding: 6
            closePolicy: T.Popup.NoAutoClose
            background: Surface {}
            contentItem: Row {
                spacing: 2 * Theme.gap

                Label {
                    width: Math.min(implicitWidth, 480)
                    text: tip.text
                    wrapMode: Text.Wrap
                    maximumLineCount: 12
                }
                Label {
                    visible: text !== ""
                    text: tip.keys
                    color: Theme.muted
                }
            }
        }
    }
}
