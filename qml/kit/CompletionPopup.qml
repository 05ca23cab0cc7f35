pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T

// Ways to go on typing. It shows while there are any, and leaves the focus with the field.
T.Popup {
    id: popup

    // Each is a {text, detail}.
    property var completions: []
    // The one picked with the arrow keys, or -1.
    property int picked: -1

    signal chosen(int index)

    function pickPrevious() {
        picked = picked <= 0 ? list.count - 1 : picked - 1;
    }

    function pickNext() {
        picked = (picked + 1) % list.count;
    }

    width: 420
    height: Math.min(list.count, 10) * Theme.rowHeight + 2 * padding
    padding: Theme.gap
    visible: completions.length > 0
    closePolicy: T.Popup.NoAutoClose
    background: Surface {}
    onCompletionsChanged: picked = -1

    ListView {
        id: list

        objectName: "completions"
        anchors.fill: parent
        clip: true
        model: popup.completions
        currentIndex: popup.picked
        highlightMoveDuration: 0
        T.ScrollBar.vertical: ScrollBar {}
        delegate: Rectangle {
            id: choice

            required property int index
            required property var modelData

            width: list.width
            height: Theme.rowHeight
            radius: Theme.radius
            color: index === popup.picked ? Theme.selection : "transparent"

            ValueLabel {
                x: 6
                width: detail.x - 2 * x
                height: choice.height
                text: choice.modelData.text
            }
            Label {
                id: detail

                x: choice.width - width - 3 * Theme.gap
                width: Math.min(implicitWidth, choice.width * 0.6)
                height: choice.height
                text: choice.modelData.detail
                color: Theme.muted
            }
            MouseArea {
                anchors.fill: parent
                onClicked: popup.chosen(choice.index)
            }
        }
    }
}
