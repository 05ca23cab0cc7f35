pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

// One row of a ValueTree: a component's heading, or a name with the editor that suits its value.
Item {
    id: row

    required property ValueTreeModel tree
    required property bool isForm
    required property int index
    required property string path
    required property string name
    required property string typeName
    required property string value
    required property int editor
    required property var choices
    required property string link
    required property string linkLabel
    required property int depth
    required property bool heading
    required property bool expandable
    required property bool expanded
    required property real changedAt
    // Whether its field holds text that was refused.
    property bool refused: false

    signal followed(string entity)

    objectName: "row:" + path
    height: heading ? Theme.controlHeight + Theme.gap : Theme.rowHeight + 2

    Rectangle {
        id: band

        x: Theme.gap
        y: row.heading ? Theme.gap : 0
        width: row.width - 2 * x
        height: row.height - y - (row.heading ? 2 : 0)
        radius: Theme.radius
        color: row.heading ? Theme.raised : "transparent"
        border.width: opener.activeFocus ? 1 : 0
        border.color: Theme.accent

        Flash { changedAt: row.changedAt }
        MouseArea {
            id: opener

            objectName: "toggle:" + row.path
            anchors.fill: parent
            activeFocusOnTab: row.expandable
            onClicked: row.tree.toggle(row.index)
            Keys.onReturnPressed: row.tree.toggle(row.index)
            Accessible.role: Accessible.TreeItem
            Accessible.name: row.name
        }
        Icon {
            id: arrow

            x: 2 + row.depth * 12
            height: band.height
            name: row.expandable ? (row.expanded ? "expand_more" : "chevron_right") : row.heading ? "label_outline" : ""
            size: Theme.iconSize
        }
        Label {
            id: nameLabel

            x: arrow.x + arrow.width + 2
            width: (row.heading && row.link === "" && row.value === "" ? band.width : slot.x) - x - Theme.gap
            height: band.height
            text: row.name
            font: row.heading ? Theme.strongFont : Theme.font
            color: row.heading ? Theme.text : Theme.muted

            HoverHandler { id: hover }
            Tip {
                text: row.name + ": " + row.typeName
                wanted: hover.hovered && row.typeName !== ""
            }
        }
        Item {
            id: slot

            x: Math.round(Math.max(band.width * 0.42, Math.min(nameLabel.x + 60, band.width - 90)))
            y: 1
            width: band.width - x - 2 * Theme.gap
            height: band.height - 2

            ValueLabel {
                x: 6
                width: slot.width - x
                height: slot.height
                visible: row.editor === ValueTreeModel.NoEditor && row.link === ""
                text: row.value
                color: Theme.muted
            }
            Repeater {
                model: row.editor === ValueTreeModel.TextEditor ? 1 : 0
                delegate: ValueField {
                    objectName: "field:" + row.path
                    width: row.link !== "" ? 84 : slot.width
                    height: slot.height
                    quiet: !row.isForm
                    commitsOnLeaving: row.isForm
                    value: row.value
                    Accessible.name: row.path
                    onInvalidChanged: row.refused = invalid
                    onSubmitted: typed => error = row.tree.commit(row.index, typed)
                }
            }
            Repeater {
                model: row.editor === ValueTreeModel.BoolEditor ? 1 : 0
                delegate: CheckBox {
                    objectName: "field:" + row.path
                    x: 6
                    text: row.value
                    font: Theme.valueFont
                    on: row.value === "true"
                    Accessible.name: row.path
                    onSwitched: wanted => row.tree.choose(row.index, String(wanted))
                }
            }
            Repeater {
                model: row.editor === ValueTreeModel.ChoiceEditor ? 1 : 0
                delegate: ComboBox {
                    objectName: "field:" + row.path
                    width: slot.width
                    height: slot.height
                    quiet: !row.isForm
                    font: Theme.valueFont
                    model: row.choices
                    currentIndex: row.choices.indexOf(row.value)
                    displayText: row.value
                    Accessible.name: row.path
                    onActivated: index => row.tree.choose(row.index, row.choices[index])
                }
            }
            EntityLink {
                objectName: "link:" + row.path
                x: row.editor === ValueTreeModel.TextEditor ? 90 : 6
                width: slot.width - x
                height: slot.height
                visible: row.link !== ""
                activeFocusOnTab: true
                text: "→ " + row.linkLabel
                onFollowed: row.followed(row.link)
            }
        }
    }
}
