pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// Values of any type as rows that open. A ListView, as TableView remakes its delegates, and with them the field
// being typed in, whenever a row comes or goes.
ListView {
    id: view

    required property ValueTreeModel tree
    // Fields look like a form's, and need no Enter.
    property bool isForm: false

    signal followed(string entity)

    function anyRefused(): bool {
        return Array.from(contentItem.children).some(row => row.refused === true);
    }

    model: tree
    clip: true
    currentIndex: -1
    bottomMargin: Theme.gap
    boundsBehavior: Flickable.StopAtBounds
    T.ScrollBar.vertical: ScrollBar {}
    Accessible.role: Accessible.Tree
    delegate: ValueRow {
        width: view.width
        tree: view.tree
        isForm: view.isForm
        onFollowed: entity => view.followed(entity)
    }
}
