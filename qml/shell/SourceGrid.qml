pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Oecs.Kit

// A titled grid of things to open, each a {title, detail, source}.
Column {
    id: section

    required property string kind
    required property string title
    required property string icon
    required property string whenEmpty
    required property var sources
    property int detailLines: 1
    // Whether each card has a button that asks for discardWanted().
    property bool discardable: false

    signal chosen(string source)
    signal discardWanted(string source)

    spacing: 2 * Theme.gap

    Label {
        text: section.title
        font: Theme.strongFont
    }
    Label {
        visible: section.sources.length === 0
        text: section.whenEmpty
        color: Theme.muted
    }
    Grid {
        columns: 3
        spacing: 3 * Theme.gap

        Repeater {
            model: section.sources
            delegate: T.Button {
                id: card

                required property var modelData

                objectName: section.kind + ":" + modelData.source.split("/").pop()
                width: (section.width - 6 * Theme.gap) / 3
                height: Theme.scaled(40 + 14 * section.detailLines)
                text: modelData.title
                hoverEnabled: true
                Keys.onReturnPressed: clicked()
                Keys.onEnterPressed: clicked()
                onClicked: section.chosen(modelData.source)
                background: Rectangle {
                    radius: Theme.radius + 2
                    color: card.hovered ? Theme.raised : Theme.panel
                    border.color: card.hovered || card.visualFocus ? Theme.accent : Theme.border
                }

                Icon {
                    x: 14
                    height: card.height
                    name: section.icon
                    size: 22
                    color: Theme.accent
                }
                ToolButton {
                    objectName: "discard:" + card.text
                    x: card.width - width - Theme.gap
                    y: Math.round((card.height - height) / 2)
                    visible: section.discardable
                    text: qsTr("Discard…")
                    icon.name: "delete_outline"
                    onClicked: section.discardWanted(card.modelData.source)
                }
                Column {
                    x: 48
                    y: Math.round((card.height - height) / 2)
                    spacing: 2

                    Label {
                        width: card.width - (section.discardable ? 84 : 60)
                        text: card.text
                        font: Theme.strongFont
                    }
                    Label {
                        width: card.width - 60
                        text: card.modelData.detail
                        font: Theme.smallFont
                        color: Theme.muted
                        wrapMode: Text.Wrap
                        maximumLineCount: section.detailLines
                    }
                }
            }
        }
    }
}
