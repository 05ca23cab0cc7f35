import QtQuick
import QtQuick.Templates as T
import Oecs.Models

// The rows of a ResultModel, selected by keyboard and kept on the selection.
RowView {
    id: view

    required property ResultModel results
    required property Actions actions
    // What a view's menu should offer for the selected entities.
    readonly property T.Action copyChosen: T.Action {
        text: qsTr("Copy")
        icon.name: "content_copy"
        enabled: view.menuRow >= 0
        onTriggered: view.results.copyRows(false)
    }
    readonly property T.Action copyAll: T.Action {
        text: qsTr("Copy all")
        enabled: view.results.count > 0
        onTriggered: view.results.copyRows(true)
    }

    function pick(row: int, modifiers: int) {
        forceActiveFocus();
        results.selectRow(row, modifiers);
    }

    source: results
    menuActions: [copyChosen, copyAll, actions.copyEntities, actions.addComponent, actions.duplicate, actions.destroySelected]
    activeFocusOnTab: true
    onHeightChanged: reveal(results.selectedRow())
    Keys.onPressed: event => {
        const moves = {
            [Qt.Key_Up]: -1,
            [Qt.Key_Down]: 1,
            [Qt.Key_PageUp]: 2 - rowsInSight,
            [Qt.Key_PageDown]: rowsInSight - 2,
            [Qt.Key_Home]: -results.count,
            [Qt.Key_End]: results.count
        };
        event.accepted = true;
        if (event.key in moves)
            results.selectRow(results.selectedRow() + moves[event.key], event.modifiers & Qt.ShiftModifier);
        else if (event.key === Qt.Key_A && event.modifiers === Qt.ControlModifier)
            results.selectAll();
        else if (event.key === Qt.Key_Escape && results.inspector.selection.count > 1)
            results.inspector.selection.select(results.inspector.selection.entity);
        else
            event.accepted = false;
    }

    Connections {
        target: view.results

        function onRowWanted(row: int) {
            view.copiedRow = row;
            view.reveal(row);
        }
    }
    // This lies above the rows, and passes the press on to the menu below them.
    MouseArea {
        parent: view
        anchors.fill: parent
        z: 1
        acceptedButtons: Qt.RightButton
        cursorShape: undefined
        onPressed: mouse => {
            view.results.selectForMenu(view.rowAt(mouse.y));
            mouse.accepted = false;
        }
    }
}
