pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// What the game has logged with a Pen, up to the moment shown.
Panel {
    id: panel

    required property Inspector inspector
    property alias hiddenCategories: messages.hiddenCategories
    readonly property bool filtered: messages.filter !== "" || messages.onlySelected || hiddenCategories.length > 0

    function switchCategory(category: string) {
        const hidden = Array.from(hiddenCategories);
        hiddenCategories = hidden.includes(category) ? hidden.filter(name => name !== category) : hidden.concat(category);
    }

    title: qsTr("Log")
    place: "bottom"
    order: 35
    remembered: ["hiddenCategories"]
    tools: Row {
        spacing: Theme.gap

        TextField {
            objectName: "messageFilter"
            y: 1
            width: Math.max(60, Math.min(Theme.scaled(200), panel.width - 3 * Theme.controlHeight))
            icon: "search"
            placeholderText: qsTr("Filter")
            tip: qsTr("Show only the messages that have all these words")
            onTextChanged: messages.filter = text
            Keys.onEscapePressed: event => {
                event.accepted = length > 0;
                clear();
            }
        }
        ToolButton {
            objectName: "messagesOfSelection"
            text: qsTr("Only the selection's messages")
            icon.name: "my_location"
            checked: messages.onlySelected
            onClicked: messages.onlySelected = !messages.onlySelected
        }
        ChecklistButton {
            objectName: "messageCategories"
            text: qsTr("Categories")
            icon.name: "filter_list"
            checked: panel.hiddenCategories.length > 0
            choices: Array.from(messages.categories).map(name => ({
                key: name,
                text: name || qsTr("No category"),
                on: !panel.hiddenCategories.includes(name)
            }))
            onSwitched: key => panel.switchCategory(key)
        }
    }

    MessageLogModel {
        id: messages

        inspector: panel.inspector
        active: panel.visible
    }
    Headings {
        id: heads

        name: "messages"
        inspector: panel.inspector
        width: panel.width
        columns: [
            {title: qsTr("Tick"), role: "tick", width: 72, least: 52, numeric: true},
            {title: qsTr("Writer"), role: "writer", width: 130},
            {title: qsTr("Category"), role: "category", width: 110},
            {title: qsTr("Entity"), role: "label", width: 170},
            {title: qsTr("Message"), role: "message", stretch: true, width: 400}
        ]
    }
    Label {
        id: note

        objectName: "messageNote"
        y: heads.height
        width: panel.width
        height: visible ? Theme.rowHeight : 0
        leftPadding: 2 * Theme.gap
        visible: text !== "" && messages.count > 0
        text: messages.note
        font: Theme.smallFont
        color: Theme.muted
    }
    LogView {
        id: view

        objectName: "messageLog"
        anchors.fill: parent
        anchors.topMargin: heads.height + note.height
        headings: heads
        log: messages
        Accessible.name: panel.title
        menuActions: [
            T.Action {
                text: qsTr("Go to this moment")
                icon.name: "history"
                onTriggered: messages.visit(view.menuRow)
            },
            T.Action {
                text: qsTr("Hide this category")
                icon.name: "visibility_off"
                onTriggered: panel.switchCategory(messages.get(view.menuRow, "category") ?? "")
            }
        ]
        delegate: LogLine {
            id: line

            required property string writer
            required property string category
            required property string entity
            required property string label
            required property string message
            required property bool warns

            under: heads
            onVisited: messages.visit(index)

            ColumnLabel {
                under: heads
                column: 1
                text: line.writer
                color: Theme.muted
            }
            ColumnLabel {
                under: heads
                column: 2
                text: line.category
                color: Theme.muted
            }
            EntityLink {
                objectName: "about:" + line.entity
                x: heads.cellX[3]
                width: heads.cellWidth[3]
                height: Theme.rowHeight
                visible: line.entity !== ""
                text: line.label
                onFollowed: panel.inspector.selection.select(line.entity)
            }
            ColumnLabel {
                id: words

                under: heads
                column: 4
                leftPadding: line.warns ? sign.width + Theme.gap : 0
                text: line.message
                color: line.warns ? Theme.modified : Theme.text

                Icon {
                    id: sign

                    height: words.height
                    visible: line.warns
                    name: "warning"
                    size: 13
                    color: Theme.modified
                }
                HoverHandler { id: hover }
                Tip {
                    text: line.message
                    wanted: hover.hovered && words.truncated
                }
            }
        }
    }
    EmptyState {
        objectName: "emptyLog"
        visible: messages.count === 0
        title: messages.busy ? qsTr("Searching the history…") : panel.filtered ? qsTr("No message passes the filter") : qsTr("No messages yet")
        hint: messages.note !== "" || messages.busy || panel.filtered ? messages.note
            : qsTr("What the game logs, as with oecs::Pen{}.log(\"Hello\"), is listed here up to the moment shown.")
    }
}
