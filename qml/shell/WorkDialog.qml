import QtQuick
import Oecs.Kit

// Covers the window while something slow is under way. It stays after Cancel or Escape until its owner closes it.
Dialog {
    id: dialog

    property real progress: 0

    signal cancelled

    closePolicy: Dialog.NoAutoClose
    onOpened: cancel.forceActiveFocus()
    buttons: Button {
        id: cancel

        objectName: "cancelWork"
        text: qsTr("Cancel")
        keys: "Esc"
        onClicked: dialog.cancelled()
        Keys.onEscapePressed: dialog.cancelled()
    }

    ProgressBar {
        objectName: "workProgress"
        width: dialog.availableWidth
        value: dialog.progress
        Accessible.name: dialog.title
    }
}
