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
    count: inspector.transport.pendingCommands
    tools: LogTools { log: commands }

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

            LogView {
                objectName: "commandLog"
                anchors.fill: parent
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

                    onVisited: commands.visit(index)

                    Label {
                        width: 150
                        height: Theme.rowHeight
                        text: line.sender
                        color: Theme.muted
                    }
                    Label {
                        width: 72
                        height: Theme.rowHeight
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
                        objectName: "replayCommand:" + line.serial
                        actions: panel.actions.time
                        step: line.step
                    }
                    ValueLabel {
                        width: Math.min(implicitWidth, (logArea.width - x - 16) * (line.reason === "" ? 1 : 0.5)
                                                       - (named.visible ? named.width + line.spacing : 0))
                        height: Theme.rowHeight
                        text: line.command
                    }
                    EntityLink {
                        id: named

                        objectName: "named:" + line.entity
                        width: Math.min(implicitWidth, 120)
                        height: Theme.rowHeight
                        visible: line.entity !== ""
                        text: line.label
                        onFollowed: panel.inspector.selection.select(line.entity)
                    }
                    Label {
                        id: why

                        width: Math.max(0, logArea.width - x - 4 * Theme.gap)
                        height: Theme.rowHeight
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

            Layout.preferredWidth: 340
            Layout.fillWidth: false
            Layout.fillHeight: true
            inspector: panel.inspector
            actions: panel.actions
        }
    }
}
