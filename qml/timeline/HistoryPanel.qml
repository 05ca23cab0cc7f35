pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// The writes to the selected entity around the moment shown, newest first. A click goes to the moment after it.
Panel {
    id: panel

    required property Inspector inspector
    required property TimeActions actions
    readonly property TimeTravel travel: inspector.travel
    readonly property int shownRow: writes.shownRow

    function visit(row: int) {
        if (row < 0 || row >= writes.count)
            return;
        view.cursor = row;
        view.reveal(row);
        travel.goTo(writes.get(row, "step") + 1);
    }

    function askWhy(row: int) {
        actions.whyWanted(inspector.selection.entity, writes.get(row, "path"), writes.get(row, "step"));
    }

    function amendCause(row: int) {
        if (row >= 0 && row < writes.count && writes.get(row, "command") >= 0)
            actions.amend(writes.get(row, "command"));
    }

    title: qsTr("History")
    place: "details"
    order: 30
    room: 0.6
    applies: inspector.selection.entity !== ""
    onShownRowChanged: revealing.restart()

    Connections {
        target: panel.actions

        function onHistoryWanted(path: string) {
            writes.path = path;
            panel.raised();
            view.forceActiveFocus();
        }
    }
    // The view learns of its new rows only after the model has said which is shown.
    Timer {
        id: revealing

        interval: 0
        onTriggered: {
            view.reveal(panel.shownRow + 1);
            view.reveal(panel.shownRow);
        }
    }
    WriteHistoryModel {
        id: writes

        inspector: panel.inspector
        active: panel.visible
        onPathChanged: view.cursor = -1
    }
    RowLayout {
        id: header

        x: 2 * Theme.gap
        width: panel.width - 4 * Theme.gap
        height: Theme.barHeight
        spacing: 2 * Theme.gap

        ComboBox {
            objectName: "historyPath"
            Layout.fillWidth: true
            tip: qsTr("Which writes to list")
            model: [qsTr("All components"), ...writes.paths]
            displayText: writes.path === "" ? qsTr("All components") : writes.path
            onActivated: index => writes.path = index === 0 ? "" : writes.paths[index - 1]
        }
        Label {
            objectName: "historyCount"
            rightPadding: Theme.gap
            text: writes.count === 1 ? qsTr("1 write") : qsTr("%1 writes").arg(writes.count)
            color: Theme.muted
        }
        ProgressBar {
            Layout.preferredWidth: 60
            visible: writes.searching
            value: writes.progress
            Accessible.name: qsTr("Searching the history")
        }
        ToolButton {
            objectName: "cancelWrites"
            visible: writes.searching
            text: qsTr("Stop searching")
            icon.name: "close"
            onClicked: writes.cancel()
        }
        ToolButton {
            objectName: "newerWrites"
            visible: writes.hasNewer
            labelled: true
            text: qsTr("Newer")
            tip: qsTr("List newer writes too")
            onClicked: writes.listNewer()
        }
        ToolButton {
            objectName: "olderWrites"
            visible: writes.hasOlder
            labelled: true
            text: qsTr("Older")
            tip: qsTr("List older writes too")
            onClicked: writes.listOlder()
        }
    }
    Paragraph {
        id: problem

        objectName: "historyProblem"
        x: 3 * Theme.gap
        y: header.height
        width: panel.width - 2 * x
        text: writes.problem
        color: Theme.removed
        maximumLineCount: 4
    }
    Headings {
        id: heads

        name: "history"
        inspector: panel.inspector
        y: header.height + (problem.visible ? problem.height + Theme.gap : 0)
        width: panel.width
        columns: [
            {title: qsTr("Write"), role: "subject", stretch: true, width: 140},
            {title: qsTr("Values"), role: "values", width: 170, least: 90, numeric: true}
        ]
    }
    RowView {
        id: view

        property int cursor: -1

        objectName: "writes"
        anchors.fill: parent
        anchors.topMargin: heads.y + heads.height
        source: writes
        headings: heads
        copiedRoles: ["subject", "values", "cause"]
        copiedRow: cursor
        menuActions: [
            T.Action {
                text: qsTr("Go to this moment")
                icon.name: "history"
                onTriggered: panel.visit(view.menuRow)
            },
            T.Action {
                text: qsTr("Why?")
                icon.name: "help_outline"
                onTriggered: panel.askWhy(view.menuRow)
            }
        ]
        rowHeight: Theme.scaled(38)
        activeFocusOnTab: true
        Accessible.name: panel.title
        Keys.onUpPressed: panel.visit(cursor - 1)
        Keys.onDownPressed: panel.visit(cursor + 1)
        Keys.onReturnPressed: panel.amendCause(cursor)
        Keys.onEnterPressed: panel.amendCause(cursor)
        delegate: MouseArea {
            id: item

            required property int row
            required property string sign
            required property string subject
            required property string values
            required property string cause
            required property string story
            required property bool unmarked
            required property bool future
            required property bool current
            required property real command

            objectName: "write:" + row
            hoverEnabled: true
            cursorShape: Qt.PointingHandCursor
            Accessible.role: Accessible.ListItem
            Accessible.name: subject + " " + values + ". " + story
            onClicked: {
                view.forceActiveFocus();
                panel.visit(row);
            }

            Rectangle {
                x: Theme.gap
                width: item.width - 2 * x
                height: item.height
                radius: Theme.radius
                color: item.current ? Theme.selection : item.containsMouse ? Theme.hover : "transparent"
                border.width: view.activeFocus && view.cursor === item.row ? 1 : 0
                border.color: Theme.faded(Theme.accent, 0.5)
            }
            ValueLabel {
                id: what

                x: heads.cellX[0]
                y: 3
                width: heads.cellWidth[0]
                text: item.sign + " " + item.subject
                elide: Text.ElideMiddle
                color: item.future ? Theme.muted : item.sign === "+" ? Theme.added
                     : item.sign === "~" ? Theme.modified : Theme.removed
            }
            ValueLabel {
                x: heads.cellX[1]
                y: what.y
                width: heads.cellWidth[1]
                text: item.values
                color: item.future ? Theme.muted : Theme.text
                horizontalAlignment: Text.AlignRight
            }
            Label {
                x: what.x + 14
                y: Theme.scaled(21)
                width: why.x - x
                text: item.cause + (item.unmarked ? qsTr(" · not marked") : "")
                color: Theme.muted
                font: Theme.smallFont
            }
            ToolButton {
                id: why

                objectName: "why:" + item.row
                x: amend.x - width - Theme.gap
                y: amend.y
                implicitHeight: amend.height
                focusPolicy: Qt.NoFocus
                text: qsTr("Why?")
                icon.name: "help_outline"
                tint: hovered ? Theme.text : Theme.muted
                onClicked: panel.askWhy(item.row)
            }
            ReplayButton {
                id: amend

                objectName: "amend:" + item.row
                x: item.width - width - 3 * Theme.gap
                y: Theme.scaled(19)
                implicitHeight: Theme.scaled(18)
                focusPolicy: Qt.NoFocus
                keys: "Enter"
                actions: panel.actions
                step: item.command
            }
            Tip {
                text: item.subject + ": " + item.values + "\n" + item.story
                wanted: item.containsMouse && !amend.hovered && !why.hovered
            }
        }
    }
    Paragraph {
        anchors.centerIn: view
        width: panel.width - 8 * Theme.gap
        visible: writes.count === 0 && writes.problem === ""
        horizontalAlignment: Text.AlignHCenter
        text: writes.searching ? qsTr("Looking for writes…")
            : writes.hasOlder || writes.hasNewer ? qsTr("There is no write near the moment shown.")
            : qsTr("No write is recorded yet. Play, step or edit, and each is listed here with its cause.")
    }
}
