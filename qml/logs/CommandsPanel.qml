pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector
    required property Actions actions

    function names(): var {
        return Array.from(form.model.commands);
    }

    function compose(command: string) {
        form.model.command = command;
        form.takeFocus();
    }

    title: qsTr("Commands")
    place: "bottom"
    order: 20
    applies: !inspector.isMirror
    count: inspector.transport.pendingCommands
    tools: LogTools { log: commands; room: panel.width }

    CommandLogModel {
        id: commands

        inspector: panel.inspector
        active: panel.visible
    }
    RowLayout {
        anchors.fill: parent
        spacing: 0

        Item {
            id: logArea

            Layout.fillWidth: true
            Layout.fillHeight: true
            clip: true

            Headings {
                id: heads

                name: "commands"
                inspector: panel.inspector
                width: logArea.width
                columns: [
                    {title: qsTr("Tick"), role: "tick", width: 72, least: 52, numeric: true},
                    {title: qsTr("Sender"), role: "sender", width: 130},
                    {title: qsTr("Status"), role: "status", width: 150, least: 150},
                    {title: qsTr("Command"), role: "command", stretch: true, width: 380},
                    {title: qsTr("Entity"), role: "label", width: 120},
                    {title: qsTr("Reason"), role: "reason", width: 200}
                ]
            }
            LogView {
                objectName: "commandLog"
                anchors.fill: parent
                anchors.topMargin: heads.height
                headings: heads
                log: commands
                Accessible.name: panel.title
                delegate: LogLine {
                    id: line

                    required property string sender
                    required property string status
                    required property string command
                    required property string reason
                    required property real serial
                    required property bool isCommand
                    required property real step
                    required property string entity
                    required property string label
                    readonly property color tint: status === "removed" ? Theme.muted
                                                : status === "failed" ? Theme.removed
                                                : status === "pending" ? Theme.modified : Theme.added

                    under: heads
                    onVisited: commands.visit(index)

                    ColumnLabel {
                        under: heads
                        column: 1
                        text: line.sender
                        color: Theme.muted
                    }
                    ColumnLabel {
                        under: heads
                        column: 2
                        leftPadding: 18
                        text: line.status
                        color: line.tint

                        Icon {
                            height: Theme.rowHeight
                            name: ({failed: "close", pending: "schedule", removed: "block"})[line.status] ?? "check"
                            size: 14
                            color: line.tint
                        }
                    }
                    ToolButton {
                        readonly property bool pending: line.status === "pending"

                        objectName: (pending ? "removeCommand:" : "recallCommand:") + line.serial
                        x: replay.x - width - Theme.gap
                        implicitHeight: Theme.rowHeight
                        enabled: line.isCommand
                        opacity: enabled ? 1 : 0
                        text: pending ? qsTr("Remove from the queue") : qsTr("Edit and send again")
                        icon.name: pending ? "delete_outline" : "replay"
                        tint: hovered ? Theme.text : Theme.muted
                        onClicked: {
                            if (pending)
                                commands.remove(line.serial);
                            else if (form.model.recall(line.serial))
                                form.takeFocus();
                        }
                    }
                    ReplayButton {
                        id: replay

                        objectName: "replayCommand:" + line.serial
                        x: heads.cellX[2] + heads.cellWidth[2] - width
                        actions: panel.actions.time
                        step: line.step
                    }
                    ColumnLabel {
                        under: heads
                        column: 3
                        text: line.command
                        font: Theme.valueFont
                    }
                    EntityLink {
                        objectName: "named:" + line.entity
                        x: heads.cellX[4]
                        width: heads.cellWidth[4]
                        height: Theme.rowHeight
                        visible: line.entity !== ""
                        text: line.label
                        onFollowed: panel.inspector.selection.select(line.entity)
                    }
                    ColumnLabel {
                        id: why

                        under: heads
                        column: 5
                        text: line.reason
                        color: Theme.removed

                        HoverHandler { id: hover }
                        Tip {
                            text: line.reason
                            wanted: hover.hovered && why.truncated
                        }
                    }
                }
            }
            EmptyState {
                visible: commands.count === 0
                title: commands.filter !== "" ? qsTr("No command matches the filter") : qsTr("No commands yet")
                hint: commands.filter !== "" ? "" : qsTr("Send one from the form, the console or the game.")
            }
        }
        Separator {
            Layout.fillHeight: true
            vertical: true
        }
        CommandForm {
            id: form

            Layout.preferredWidth: Math.min(Theme.scaled(340), panel.width / 2)
            Layout.fillWidth: false
            Layout.fillHeight: true
            inspector: panel.inspector
            actions: panel.actions
        }
    }
}
