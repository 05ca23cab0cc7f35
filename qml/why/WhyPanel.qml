pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// Why a value is so: the write that made it and, below each write, the inputs that decided it.
Panel {
    id: panel

    required property Inspector inspector
    required property TimeActions actions
    required property FileFlow files

    // See WhyModel.ask.
    function ask(entity: string, path: string, step: real) {
        raised();
        answer.ask(entity, path, step);
        view.forceActiveFocus();
    }

    function openInEditor(row: int) {
        if (row >= 0 && answer.get(row, "file") !== "")
            editor.open(answer.get(row, "file"), answer.get(row, "fileLine"));
    }

    title: qsTr("Why")
    place: "beside"
    order: 10
    opensByDefault: false
    applies: !inspector.isMirror
    offers: [
        FieldAction {
            text: qsTr("Why is this so?")
            icon.name: "help_outline"
            shortcut: "Ctrl+Shift+Y"
            enabled: panel.applies
            onChosen: (entity, path) => panel.ask(entity, path, -1)
        }
    ]

    Connections {
        target: panel.actions

        function onWhyWanted(entity: string, path: string, step: real) {
            panel.ask(entity, path, step);
        }
    }
    WhyModel {
        id: answer

        inspector: panel.inspector
        active: panel.visible
        onChosenChanged: Qt.callLater(view.revealChosen) // qmllint disable
    }
    CodeEditor {
        id: editor

        notices: panel.inspector.notices
    }
    RowLayout {
        id: header

        x: 3 * Theme.gap
        width: panel.width - 4 * Theme.gap
        height: Theme.barHeight
        visible: answer.question !== ""

        Label {
            objectName: "whyQuestion"
            Layout.fillWidth: true
            text: answer.isTrail ? qsTr("The NaN in %1").arg(answer.question) : answer.question
            font: Theme.strongFont
        }
        Label {
            objectName: "whyBusy"
            visible: answer.job.busy
            text: qsTr("Tracing…")
            color: Theme.muted
        }
        ToolButton {
            objectName: "cancelWhy"
            visible: answer.job.busy
            text: qsTr("Stop tracing")
            icon.name: "close"
            onClicked: answer.cancel()
        }
    }
    RowView {
        id: view

        function revealChosen() {
            reveal(answer.chosen);
        }

        objectName: "whyRows"
        y: header.height
        width: panel.width
        height: details.y - y
        source: answer
        copiedRoles: ["whole"]
        copiedRow: answer.chosen
        menuActions: [
            T.Action {
                text: qsTr("Go to this moment")
                icon.name: "history"
                onTriggered: answer.visit(view.menuRow)
            },
            T.Action {
                text: qsTr("Open the line in your editor")
                icon.name: "code"
                onTriggered: panel.openInEditor(view.menuRow)
            }
        ]
        rowHeight: Theme.scaled(38)
        activeFocusOnTab: true
        Accessible.name: panel.title
        Accessible.role: Accessible.Tree
        Keys.onUpPressed: answer.visit(answer.chosen - 1)
        Keys.onDownPressed: answer.visit(answer.chosen + 1)
        Keys.onRightPressed: answer.get(answer.chosen, "isOpen") ? answer.visit(answer.chosen + 1) : answer.setOpen(answer.chosen, true)
        Keys.onLeftPressed: answer.get(answer.chosen, "isOpen") ? answer.setOpen(answer.chosen, false) : answer.visit(answer.parentRow(answer.chosen))
        Keys.onReturnPressed: panel.openInEditor(answer.chosen)
        Keys.onEnterPressed: panel.openInEditor(answer.chosen)
        delegate: WhyRow {
            id: line

            isChosen: answer.chosen === row
            hasFocus: view.activeFocus
            onClicked: {
                view.forceActiveFocus();
                answer.visit(row);
                answer.setOpen(row, true);
            }
            onToggled: answer.setOpen(row, !isOpen)
            onEntityFollowed: answer.visit(row)
            onPlaceFollowed: panel.openInEditor(row)
        }
    }
    WhyDetails {
        id: details

        y: panel.height - height
        width: panel.width
        height: visible ? Math.min(implicitHeight, Math.round(panel.height * 0.55)) : 0
        visible: answer.chosen >= 0
        answer: answer
        editor: editor
        linesAround: panel.height > Theme.scaled(520) ? 3 : panel.height > Theme.scaled(360) ? 1 : 0
        onModuleWanted: panel.files.choose(qsTr("Choose the game's module"), false, path => answer.useModule(path))
    }
    EmptyState {
        objectName: "whyEmpty"
        visible: answer.count === 0 && !answer.job.busy
        icon: "help_outline"
        title: answer.problem !== "" ? qsTr("There is no answer") : qsTr("Why is this value so?")
        hint: answer.problem !== "" ? answer.problem
            : qsTr("Ask from the menu of a field, from a row of History or from a problem. The answer is the line of code that wrote the value, and the inputs that decided it.")
    }
}
