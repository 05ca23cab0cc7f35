import QtQuick.Templates as T

// An action that a panel adds to the command palette, the list of keys and a menu.
T.Action {
    // "File", "Edit", "Run", "Time", "View", or "" for none.
    property string menu
}
