import QtQuick
import Oecs.Models

// The rows of a ResultModel, selected by keyboard and kept on the selection.
RowView {
    id: view

    required property ResultModel results

    function pick(row: int, modifiers: int) {
        forceActiveFocus();
        results.selectRow(row, modifiers);
    }

    source: results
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
            view.reveal(row);
        }
    }
}
