import QtQuick

// A RowView whose mark the Up and Down keys move.
RowView {
    function step(by: int, modifiers: int) {
        mark(Math.min(source.count - 1, Math.max(0, markedTo + by)), modifiers & Qt.ShiftModifier);
        reveal(markedTo);
    }

    activeFocusOnTab: true
    Keys.onUpPressed: event => step(-1, event.modifiers)
    Keys.onDownPressed: event => step(1, event.modifiers)
}
