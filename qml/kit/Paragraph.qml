import QtQuick

// Wrapped text that takes no room while it is empty.
Label {
    width: parent.width
    visible: text !== ""
    color: Theme.muted
    wrapMode: Text.Wrap
    maximumLineCount: 8
}
