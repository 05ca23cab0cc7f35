pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// Every write to the selected entity, newest first. A click goes to the moment after it.
Panel {
    id: panel

    required property Inspector inspector
    required property TimeActions actions
    readonly property TimeTravel travel: inspector.travel

    function visit(row: int) {
        if (row < 0 || row >= writes.count)
            return;
        view.cursor = row;
        view.reveal(row);
        travel.goTo(writes.get(row, "step") + 1);
    }

    function amendCause(row: int) {
        if (row >= 0 && row < writes.count && writes.get(row, "command") >= 0)
            actions.amend(writes.get(row, "command"));
    }

    title: qsTr("History")

    Connections {
        target: panel.actions

        function onHistoryWanted(path: string) {
            writes.path = path;
            panel.raised();
            view.forceActiveFocus();
        }
    }
    WriteHistoryModel {
        id: writes

        inspector: panel.inspector
        active: panel.visible
        onModelReset: view.cursor = -1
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
        ToolButton {
            objectName: "olderWrites"
            visible: writes.hasOlder
            labelled: true
            text: qsTr("Older")
            tip: qsTr("List older writes too")
            onClicked: writes.listOlder()
        }
    }
    RowView {
        id: view

        property int cursor: -1

        objectName: "writes"
        anchors.fill: parent
        anchors.topMargin: header.height
        source: writes
        rowHeight: 38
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

                x: 3 * Theme.gap
                y: 3
                width: Math.min(implicitWidth, item.width * 0.55)
                text: item.sign + " " + item.subject
                color: item.future ? Theme.muted : item.sign === "+" ? Theme.added
                     : item.sign === "~" ? Theme.modified : Theme.removed
            }
            ValueLabel {
                x: what.x + what.width + 2 * Theme.gap
                y: what.y
                width: item.width - x - 4 * Theme.gap
                text: item.values
                color: item.future ? Theme.muted : Theme.text
                horizontalAlignment: Text.AlignRight
            }
            Label {
                x: what.x + 14
                y: 21
                width: amend.x - x
                text: item.cause + (item.unmarked ? qsTr(" · not marked") : "")
                color: Theme.muted
                font: Theme.smallFont
            }
            ReplayButton {
                id: amend

                objectName: "amend:" + item.row
                x: item.width - width - 3 * Theme.gap
                y: 19
                implicitHeight: 18
                focusPolicy: Qt.NoFocus
                keys: "Enter"
                actions: panel.actions
                step: item.command
            }
            Tip {
                text: item.subject + ": " + item.values + "\n" + item.story
                wanted: item.containsMouse && !amend.hovered
            }
        }
    }
    Paragraph {
        anchors.centerIn: view
        width: panel.width - 8 * Theme.gap
        visible: writes.count === 0
        horizontalAlignment: Text.AlignHCenter
        text: qsTr("No write is recorded yet. Play, step or edit, and each is listed here with its cause.")
    }
}
