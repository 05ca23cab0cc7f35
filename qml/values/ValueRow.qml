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
    required property var parts
    required property int mixed
    required property int abilities
    required property string link
    required property string linkLabel
    required property int depth
    required property bool heading
    required property bool expandable
    required property bool expanded
    required property real changedAt
    readonly property bool typed: editor === ValueTreeModel.TextEditor || editor === ValueTreeModel.NumberEditor
                                  || editor === ValueTreeModel.EntityEditor
    readonly property bool grows: (abilities & (ValueTreeModel.CanAppend | ValueTreeModel.CanInsert
                                                | ValueTreeModel.CanFill)) !== 0
    readonly property bool readOnly: (abilities & ValueTreeModel.ReadOnly) !== 0
    // Whether its field holds text that was refused.
    property bool refused: false

    signal followed(string entity)
    signal menuWanted
    signal pickWanted
    signal growWanted

    objectName: "row:" + path
    height: heading ? Theme.controlHeight + Theme.gap : Theme.rowHeight + 2
    Keys.onMenuPressed: menuWanted()

    component RowButton: ToolButton {
        implicitHeight: Theme.rowHeight
        tint: hovered ? Theme.text : Theme.muted
    }

    HoverHandler { id: pointer }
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
            acceptedButtons: Qt.LeftButton | Qt.RightButton
            activeFocusOnTab: row.expandable || activeFocus
            onClicked: mouse => mouse.button === Qt.RightButton ? row.menuWanted() : row.tree.toggle(row.index)
            Keys.onReturnPressed: row.tree.toggle(row.index)
            Keys.onEnterPressed: row.tree.toggle(row.index)
            Accessible.role: Accessible.TreeItem
            Accessible.name: row.name
        }
        Icon {
            id: arrow

            objectName: "sign:" + row.path
            x: 2 + row.depth * 12
            height: band.height
            name: row.expandable ? (row.expanded ? "expand_more" : "chevron_right") : row.heading ? "label_outline"
                : row.readOnly ? "lock_outline" : ""
            size: Theme.iconSize
        }
        Label {
            id: nameLabel

            x: arrow.x + arrow.width + 2
            width: (row.heading && row.link === "" && row.value === "" && !row.mixed ? buttons.x : slot.x)
                   - x - Theme.gap
            height: band.height
            text: row.name
            font: row.heading ? Theme.strongFont : Theme.font
            color: row.heading ? Theme.text : Theme.muted

            HoverHandler { id: hover }
            Tip {
                text: row.readOnly ? qsTr("%1 is a pointer or opaque in the game, and cannot be edited").arg(row.name)
                                   : row.name + ": " + row.typeName
                wanted: hover.hovered && row.typeName !== ""
            }
        }
        Item {
            id: slot

            x: Math.round(Math.max(band.width * 0.38, Math.min(nameLabel.x + 60, band.width - 120)))
            y: 1
            width: buttons.x - x
            height: band.height - 2

            ValueLabel {
                x: 6
                width: slot.width - x
                height: slot.height
                visible: row.editor === ValueTreeModel.NoEditor && row.link === ""
                text: row.mixed && row.value === "" ? qsTr("mixed") : row.value
                color: Theme.muted
            }
            SpareRepeater {
                wanted: row.typed ? 1 : row.parts.length
                delegate: NumberField {
                    required property int index
                    readonly property string axis: row.typed ? "" : row.choices[index] ?? ""
                    readonly property string fullPath: row.typed ? row.path : row.path + "." + axis

                    objectName: "field:" + fullPath
                    x: index * width
                    width: row.link !== "" ? 64 : Math.floor(slot.width / Math.max(1, row.parts.length))
                    height: slot.height
                    quiet: !row.isForm
                    commitsOnLeaving: row.isForm
                    numeric: row.editor === ValueTreeModel.NumberEditor || !row.typed
                    mark: row.typed ? "transparent" : Theme.series[[3, 2, 0, 4][index]]
                    value: row.typed ? row.value : row.parts[index] ?? ""
                    placeholderText: (row.mixed >> index) & 1 ? qsTr("mixed") : ""
                    tip: numeric ? qsTr("%1: type, or drag sideways").arg(fullPath) : ""
                    keys: qsTr("Up, Down")
                    Accessible.name: fullPath
                    onInvalidChanged: row.refused = invalid
                    onSubmitted: typed => error = row.tree.commit(row.index, typed, row.typed ? -1 : index)
                    onNudged: steps => row.tree.nudge(row.index, row.typed ? -1 : index, steps)
                    onDraggingChanged: dragging ? row.tree.beginDrag() : row.tree.endDrag()
                    Component.onDestruction: {
                        if (dragging)
                            row.tree.endDrag();
                    }
                }
            }
            SpareRepeater {
                wanted: row.editor === ValueTreeModel.BoolEditor ? 1 : 0
                delegate: CheckBox {
                    required property int index

                    objectName: "field:" + row.path
                    x: 6
                    text: row.mixed ? qsTr("mixed") : row.value
                    textColour: row.mixed ? Theme.muted : Theme.text
                    font: Theme.valueFont
                    on: row.value === "true"
                    Accessible.name: row.path
                    onSwitched: wanted => row.tree.choose(row.index, String(wanted))
                }
            }
            SpareRepeater {
                wanted: row.editor === ValueTreeModel.ChoiceEditor ? 1 : 0
                delegate: ComboBox {
                    required property int index

                    objectName: "field:" + row.path
                    width: slot.width
                    height: slot.height
                    quiet: !row.isForm
                    font: Theme.valueFont
                    model: row.choices
                    currentIndex: row.choices.indexOf(row.value)
                    displayText: row.mixed ? qsTr("mixed") : row.value
                    Accessible.name: row.path
                    onActivated: choice => row.tree.choose(row.index, row.choices[choice])
                }
            }
            EntityLink {
                objectName: "link:" + row.path
                x: row.typed ? 68 : 6
                width: slot.width - x
                height: slot.height
                visible: row.link !== ""
                activeFocusOnTab: true
                text: "→ " + row.linkLabel
                onFollowed: row.followed(row.link)
            }
        }
        Row {
            id: buttons

            x: band.width - width - 6
            y: Math.round((band.height - height) / 2)

            SpareRepeater {
                wanted: row.editor === ValueTreeModel.EntityEditor || row.grows ? 1 : 0
                width: wanted * height
                height: Theme.rowHeight
                delegate: RowButton {
                    required property int index

                    objectName: (row.grows ? "grow:" : "pick:") + row.path
                    text: (row.grows ? qsTr("Add to %1") : qsTr("Pick an entity for %1")).arg(row.path)
                    icon.name: row.grows ? "add" : "search"
                    onClicked: row.grows ? row.growWanted() : row.pickWanted()
                }
            }
            RowButton {
                objectName: "menu:" + row.path
                visible: row.abilities !== 0
                opacity: row.heading || pointer.hovered || activeFocus ? 1 : 0
                text: qsTr("More for %1").arg(row.path)
                keys: qsTr("Menu")
                icon.name: "more_horiz"
                onClicked: row.menuWanted()
            }
        }
    }
}
