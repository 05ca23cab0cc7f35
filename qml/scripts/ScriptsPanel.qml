pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector
    readonly property bool detailed: scripts.report !== ""

    function choose(row: int) {
        if (row < 0 || row >= scripts.count)
            return;
        scripts.chosen = scripts.get(row, "name");
        view.reveal(row);
    }

    function edit(row: int) {
        if (row >= 0)
            editor.open(scripts.get(row, "file"), scripts.get(row, "fileLine"));
    }

    title: qsTr("Scripts")
    place: "bottom"
    order: 50
    applies: !inspector.isMirror
    count: scripts.troubled
    tools: TextField {
        objectName: "scriptFolder"
        width: Math.max(160, Math.min(360, panel.width - 720))
        icon: "folder_open"
        text: scripts.folder
        readOnly: !scripts.canWatch
        placeholderText: qsTr("A folder to watch")
        tip: scripts.canWatch ? qsTr("The folder of scripts. Type another and press Enter to watch that instead")
                              : qsTr("The folder that the attached game watches")
        onAccepted: {
            if (scripts.canWatch && text !== scripts.folder)
                scripts.watch(text);
        }
    }

    ScriptsModel {
        id: scripts

        inspector: panel.inspector
        active: panel.visible
    }
    CodeEditor {
        id: editor

        notices: panel.inspector.notices
    }
    Headings {
        id: heads

        name: "scripts"
        inspector: panel.inspector
        width: view.width
        visible: scripts.count > 0
        columns: [
            {title: qsTr("Script"), role: "name", width: 200},
            {title: qsTr("State"), role: "status", width: 92},
            {title: qsTr("Reloaded"), role: "reloaded", width: 76},
            {title: qsTr("Took"), role: "took", width: 76, numeric: true},
            {title: qsTr("Report"), role: "summary", stretch: true}
        ]
    }
    RowView {
        id: view

        objectName: "scripts"
        width: panel.detailed ? Math.min(520, Math.round(panel.width * 0.55)) : panel.width
        y: heads.height
        height: panel.height - y
        source: scripts
        headings: heads
        menuActions: T.Action {
            text: qsTr("Open in your editor")
            icon.name: "edit"
            enabled: view.menuRow >= 0
            onTriggered: panel.edit(view.menuRow)
        }
        activeFocusOnTab: true
        Accessible.name: panel.title
        copiedRow: scripts.count > 0 ? scripts.rowOf(scripts.chosen) : -1
        Keys.onUpPressed: panel.choose(scripts.rowOf(scripts.chosen) - 1)
        Keys.onDownPressed: panel.choose(scripts.rowOf(scripts.chosen) + 1)
        Keys.onReturnPressed: panel.edit(scripts.rowOf(scripts.chosen))
        Keys.onEnterPressed: panel.edit(scripts.rowOf(scripts.chosen))
        Keys.onEscapePressed: scripts.chosen = ""
        delegate: ListRow {
            id: row

            required property int index
            required property string name
            required property string status
            required property string reloaded
            required property string took
            required property string summary
            required property real changedAt
            readonly property bool troubled: status === "failed" || status === "faulted"

            objectName: "script:" + name
            selected: scripts.chosen === name
            flashAt: changedAt
            Accessible.name: name + ", " + status
            onClicked: {
                scripts.chosen = selected ? "" : name;
                view.forceActiveFocus();
            }
            onDoubleClicked: panel.edit(index)

            Label {
                x: heads.cellX[0]
                width: heads.cellWidth[0]
                height: Theme.rowHeight
                text: row.name
            }
            Badge {
                objectName: "state:" + row.name
                x: heads.cellX[1]
                anchors.verticalCenter: parent.verticalCenter
                text: row.status
                tint: row.troubled ? Theme.removed : row.status === "running" ? Theme.added
                    : row.status === "built in" ? Theme.muted : Theme.modified
            }
            ValueLabel {
                x: heads.cellX[2]
                width: heads.cellWidth[2]
                height: Theme.rowHeight
                text: row.reloaded
                color: Theme.muted
            }
            ValueLabel {
                x: heads.cellX[3]
                width: heads.cellWidth[3]
                height: Theme.rowHeight
                text: row.took
                horizontalAlignment: Text.AlignRight
            }
            ToolButton {
                id: editButton

                objectName: "edit:" + row.name
                x: heads.cellX[4]
                height: Theme.rowHeight
                text: qsTr("Open %1 in your editor").arg(row.name)
                icon.name: "edit"
                tint: Theme.accent
                onClicked: panel.edit(row.index)
            }
            Label {
                objectName: "summary:" + row.name
                x: editButton.x + editButton.width + Theme.gap
                width: Math.max(0, view.width - x - 4 * Theme.gap)
                height: Theme.rowHeight
                visible: !panel.detailed
                text: row.summary
                maximumLineCount: 1
                color: row.troubled ? Theme.removed : Theme.muted
            }
        }
    }
    Separator {
        x: view.width
        height: panel.height
        vertical: true
    }
    LongText {
        objectName: "scriptReport"
        x: view.width + 1
        width: Math.max(0, panel.width - x)
        height: panel.height
        visible: panel.detailed
        text: scripts.report
    }
    EmptyState {
        visible: scripts.count === 0
        title: qsTr("No scripts")
        hint: scripts.folder !== "" ? qsTr("Save a .cpp file that includes <oecs/script.hpp> in %1.").arg(scripts.folder)
            : scripts.canWatch ? qsTr("Name a folder above, or start with --scripts DIR. Each .cpp file saved there is "
                                      + "compiled into the running world.")
            : qsTr("The attached game has scripts once it calls agent.watch_scripts.")
    }
}
