pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Oecs.Kit

// A button that opens a list of things to switch on and off.
ToolButton {
    id: button

    // Each is {key, text, on}, and may have a colour and a heading.
    property var choices: []

    signal switched(string key)

    enabled: choices.length > 0
    onClicked: popup.visible = !popup.visible

    T.Popup {
        id: popup

        x: button.width - width
        y: button.height + 2
        width: Theme.scaled(220)
        height: Math.min(list.contentHeight, 16 * Theme.rowHeight) + 2 * padding
        padding: 2 * Theme.gap
        margins: Theme.gap
        focus: true
        closePolicy: T.Popup.CloseOnEscape | T.Popup.CloseOnPressOutsideParent
        background: Surface {}

        ListView {
            id: list

            anchors.fill: parent
            clip: true
            focus: true
            // A count keeps the rows, and so the focus, when one of them is switched.
            model: popup.visible ? button.choices.length : 0
            boundsBehavior: Flickable.StopAtBounds
            T.ScrollBar.vertical: ScrollBar {}
            delegate: FocusScope {
                id: row

                required property int index
                readonly property var choice: button.choices[index] ?? ({})

                width: list.width
                height: box.y + box.height

                Label {
                    id: heading

                    height: Theme.rowHeight
                    visible: text !== "" && (row.index === 0 || button.choices[row.index - 1]?.heading !== text)
                    text: row.choice.heading ?? ""
                    font: Theme.smallFont
                    color: Theme.muted
                }
                CheckBox {
                    id: box

                    objectName: "choice:" + row.choice.key
                    y: heading.visible ? heading.height : 0
                    width: row.width - 6 * Theme.gap
                    focus: true
                    text: row.choice.text ?? ""
                    on: row.choice.on ?? false
                    textColour: activeFocus ? Theme.accent : Theme.text
                    onSwitched: {
                        list.currentIndex = row.index;
                        button.switched(row.choice.key);
                    }
                }
                Rectangle {
                    x: box.width + Theme.gap
                    y: box.y + (box.height - height) / 2
                    width: 10
                    height: 3
                    color: row.choice.colour ?? "transparent"
                }
            }
        }
    }
}
