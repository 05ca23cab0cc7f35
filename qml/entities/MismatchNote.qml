import QtQuick
import Oecs.Kit

// Says why the selected entity is missing from the list, and leads to the verdict on every term.
Rectangle {
    id: note

    required property string label
    required property string reason

    signal followed

    objectName: "mismatch"
    implicitHeight: lines.height + 3 * Theme.gap
    color: Theme.raised

    Icon {
        x: 3 * Theme.gap
        y: lines.y
        height: heading.height
        name: "cancel"
        size: 14
        color: Theme.removed
    }
    Column {
        id: lines

        x: 31
        y: 6
        width: note.width - x - 2 * Theme.gap
        spacing: 2

        EntityLink {
            id: heading

            objectName: "explainMismatch"
            width: lines.width
            activeFocusOnTab: true
            text: qsTr("%1 does not match").arg(note.label)
            elide: Text.ElideMiddle
            onFollowed: note.followed()
        }
        Paragraph {
            objectName: "mismatchReason"
            text: note.reason
            maximumLineCount: 2
        }
    }
}
