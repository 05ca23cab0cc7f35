pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector
    required property TimeActions actions
    property bool narrowing: false

    title: qsTr("Changes")
    place: "bottom"
    order: 10
    tools: Row {
        spacing: Theme.gap

        Label {
            objectName: "changesListed"
            width: Math.min(implicitWidth, panel.width / 4, Math.max(1, panel.width - Theme.scaled(320)))
            height: Theme.controlHeight
            rightPadding: Theme.gap
            text: changes.problem !== "" ? changes.problem : changes.searching ? qsTr("%1, reading on…").arg(changes.listed) : changes.listed
            visible: changes.count > 0 && changes.listed + changes.problem !== ""
            color: changes.problem !== "" ? Theme.removed : Theme.muted
        }
        ToolButton {
            objectName: "narrowChanges"
            text: qsTr("Filter by kind, type, writer, entity or query")
            icon.name: "filter_list"
            checked: panel.narrowing
            onClicked: panel.narrowing = !panel.narrowing
        }
        LogTools { log: changes; room: panel.width - Theme.controlHeight }
    }

    ChangeLogModel {
        id: changes

        inspector: panel.inspector
        active: panel.visible
    }
    T.Action {
        id: whyAction

        function roleOfRow(role: string): var {
            return changes.get(view.menuRow, role);
        }

        text: qsTr("Why?")
        icon.name: "help_outline"
        enabled: view.menuRow >= 0 && Boolean(roleOfRow("entity"))
        onTriggered: panel.actions.whyWanted(roleOfRow("entity"), roleOfRow("subject") === "entity" ? "" : roleOfRow("subject"),
                                             roleOfRow("step"))
    }
    ChangeFilters {
        id: filters

        width: panel.width
        visible: panel.narrowing
        applied: panel.narrowing
        inspector: panel.inspector
        log: changes
    }
    Headings {
        id: heads

        name: "changes"
        inspector: panel.inspector
        y: panel.narrowing ? filters.height : 0
        width: panel.width
        columns: [
            {title: qsTr("Tick"), role: "tick", width: 72, least: 52, numeric: true},
            {title: qsTr("Writer"), role: "writer", width: 160},
            {title: "±", role: "sign", width: 26},
            {title: qsTr("Change"), role: "subject", width: 230},
            {title: qsTr("Entity"), role: "label", width: 200},
            {title: qsTr("Values"), role: "detail", stretch: true, width: 280},
            {title: qsTr("Mark"), role: "flag", width: 96}
        ]
    }
    LogView {
        id: view

        objectName: "changeLog"
        anchors.fill: parent
        anchors.topMargin: heads.y + heads.height
        headings: heads
        log: changes
        menuActions: [visitAction, whyAction]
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
            readonly property color tint: sign === "+" ? Theme.added : sign === "~" ? Theme.modified : Theme.removed
            readonly property bool folds: fold === "open" || fold === "closed"

            under: heads
            onVisited: changes.visit(index)

            ColumnLabel {
                under: heads
                column: 1
                text: line.writer
                color: Theme.muted
            }
            ColumnLabel {
                under: heads
                column: 2
                text: line.sign
                font: Theme.valueFont
                color: line.tint
            }
            ColumnLabel {
                under: heads
                column: 3
                text: line.subject
                leftPadding: line.fold === "part" ? Theme.indent : 0
                font: Theme.valueFont
                color: line.tint
            }
            EntityLink {
                id: named

                objectName: (line.folds ? "fold:" + line.subject : "changed:" + line.entity)
                x: heads.cellX[4]
                width: heads.cellWidth[4]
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
                    text: line.entity.includes(":") && !line.folds && !line.label.startsWith(line.entity)
                          ? line.entity.split(":")[0] : ""
                    color: Theme.muted
                    font.pixelSize: Theme.smallFont.pixelSize
                }
            }
            EntityLink {
                x: heads.cellX[5]
                width: heads.cellWidth[5]
                height: Theme.rowHeight
                text: line.detail
                font.family: Theme.valueFamily
                enabled: line.target !== ""
                color: enabled ? Theme.accent : Theme.text
                onFollowed: panel.inspector.selection.select(line.target)
            }
            Badge {
                x: heads.cellX[6]
                y: (Theme.rowHeight - height) / 2
                visible: line.flag !== ""
                text: line.flag
            }
        }
    }
    EmptyState {
        readonly property bool filtered: changes.filter !== "" || filters.any

        objectName: "changesState"
        anchors.verticalCenterOffset: view.y / 2
        visible: changes.count === 0
        title: changes.problem !== "" ? qsTr("The changes here cannot be shown")
             : changes.searching ? qsTr("Looking for changes…")
             : filtered ? qsTr("No change matches the filter") : qsTr("No changes yet")
        hint: changes.problem !== "" ? changes.problem
            : changes.searching ? ""
            : changes.listed !== "" ? qsTr("There is none in %1.").arg(changes.listed)
            : filtered ? "" : qsTr("Play, step or edit, and each change is listed here with its writer.")
    }
}
