import QtQuick

// A field that lies over one cell of a list while the user types its new text.
ValueField {
    id: editor

    // The list, which has the focus before and after.
    required property RowView list
    // Takes the typed text, and returns why it is refused, or "".
    property var commit: null

    // The row on which a menu's item asked for the editor. It comes once the menu has given back the focus.
    signal wanted(int row)

    function askFromMenu() {
        opening.restart();
    }

    function open(row: int, left: real, wide: real, shown: string, action: var) {
        list.reveal(row);
        const corner = list.mapToItem(parent, left, list.originY + row * list.rowHeight - list.contentY);
        x = corner.x;
        y = corner.y;
        width = wide;
        value = shown;
        commit = action;
        revert();
        visible = true;
        forceActiveFocus();
    }

    function close() {
        if (visible && (activeFocus || parent.activeFocus))
            list.forceActiveFocus();
        visible = false;
    }

    objectName: "cellEditor"
    height: list.rowHeight
    z: 2
    visible: false
    value: ""
    tip: qsTr("The new value")
    onSubmitted: typed => error = commit(typed)
    onActiveFocusChanged: {
        if (!activeFocus && focusReason !== Qt.ActiveWindowFocusReason)
            closing.restart();
    }

    Timer {
        id: opening

        interval: 0
        onTriggered: editor.wanted(editor.list.menuRow)
    }
    Timer {
        id: closing

        interval: 0
        onTriggered: {
            if (!editor.activeFocus)
                editor.close();
        }
    }
    Connections {
        target: editor.list

        function onMovementStarted() {
            editor.close();
        }
    }
    Connections {
        target: editor.list.source

        function onModelReset() {
            editor.close();
        }
    }
    Connections {
        target: editor.list.source.inspector

        function onSessionEnding() {
            editor.close();
        }
    }
}
