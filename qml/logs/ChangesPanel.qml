pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector
    property bool narrowing: false

    title: qsTr("Changes")
    tools: Row {
        spacing: Theme.gap

        ToolButton {
            objectName: "narrowChanges"
            text: qsTr("Filter by kind, type, writer, entity or query")
            icon.name: "filter_list"
            checked: panel.narrowing
            onClicked: panel.narrowing = !panel.narrowing
        }
        LogTools { log: changes }
    }

    ChangeLogModel {
        id: changes

        inspector: panel.inspector
        active: panel.visible
    }
    ChangeFilters {
        id: filters

        width: panel.width
        visible: panel.narrowing
        applied: panel.narrowing
        inspector: panel.inspector
        log: changes
    }
    LogView {
        id: view

        objectName: "changeLog"
        anchors.fill: parent
        anchors.topMargin: panel.narrowing ? filters.height : 0
        log: changes
        Accessible.name: panel.title
        delegate: LogLine {
            id: line

            required property string writer
            required property string sign
            required property string subject
            required property string entity
            required property string label
            required property string detail
            required property string flag
            required property string target
            required property string fold
            readonly property bool folds: fold === "open" || fold === "closed"

            onVisited: changes.visit(index)

            Label {
                width: 150
                height: Theme.rowHeight
                text: line.writer
                color: Theme.muted
            }
            ValueLabel {
                width: 220
                height: Theme.rowHeight
                leftPadding: line.fold === "part" ? Theme.indent : 0
                text: line.sign + " " + line.subject
                color: line.sign === "+" ? Theme.added : line.sign === "~" ? Theme.modified : Theme.removed
            }
            EntityLink {
                id: named

                objectName: (line.folds ? "fold:" + line.subject : "changed:" + line.entity)
                width: 190
                height: Theme.rowHeight
                rightPadding: number.width
                activeFocusOnTab: line.folds || activeFocus
                text: (line.folds ? (line.fold === "open" ? "▼ " : "▶ ") : "") + line.label
                onFollowed: {
                    if (!line.folds) {
                        panel.inspector.selection.select(line.entity);
                        return;
                    }
                    view.following = false;
                    changes.toggle(line.index);
                }

                // Many entities may share a name.
                ValueLabel {
                    id: number

                    x: named.contentWidth
                    height: Theme.rowHeight
                    leftPadding: 6
                    text: line.entity.includes(":") && !line.folds ? line.entity.split(":")[0] : ""
                    color: Theme.muted
                    font.pixelSize: Theme.smallFont.pixelSize
                }
            }
            EntityLink {
                width: Math.max(0, panel.width - x - 100)
                height: Theme.rowHeight
                text: line.detail
                font.family: Theme.valueFamily
                enabled: line.target !== ""
                color: enabled ? Theme.accent : Theme.text
                onFollowed: panel.inspector.selection.select(line.target)
            }
            Badge {
                y: 3
                visible: line.flag !== ""
                text: line.flag
            }
        }
    }
    EmptyState {
        readonly property bool filtered: changes.filter !== "" || filters.any

        anchors.verticalCenterOffset: view.y / 2
        visible: changes.count === 0
        title: filtered ? qsTr("No change matches the filter") : qsTr("No changes yet")
        hint: filtered ? "" : qsTr("Play, step or edit, and each change is listed here with its writer.")
    }
}
