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
    // If the rows are those of an entity, they have a past to plot, list and break on.
    property string entity
    readonly property bool ofSelection: entity !== ""
    property LastWriters writers: tree.inspector.writers
    // The FieldActions that each row's menu offers.
    property var fieldActions: []
    // The row whose history was asked for, until the next scroll. The History panel may take room from this view.
    property string keptInSight

    signal followed(string entity)
    signal plotWanted(string path)
    signal historyWanted(string path)
    signal breakpointWanted(string path)

    function anyRefused(): bool {
        return Array.from(contentItem.children).some(row => row.refused === true);
    }

    function askHistory(path: string) {
        keptInSight = path;
        historyWanted(path);
    }

    function revealKept() {
        const path = keptInSight;
        const row = path === "" ? -1 : tree.rowOf(path);
        if (row >= 0) {
            positionViewAtIndex(row, ListView.Contain);
            keptInSight = path;
        }
    }

    // The popups would act on a row of another entity or world.
    function letGoOfRows() {
        keptInSight = "";
        menu.close();
        picker.close();
        keyPrompt.close();
    }

    function reportSight() {
        const first = indexAt(1, contentY);
        const last = indexAt(1, contentY + height - 1);
        // The margin covers the rows that the view keeps ready.
        const margin = Math.ceil(cacheBuffer / Theme.rowHeight) + 2;
        if (first >= 0)
            tree.setRowsInSight(Math.max(0, first - margin), (last >= 0 ? last : count) + margin);
    }

    function show(popup: T.Popup, row: ValueRow) {
        menu.path = row.path;
        menu.abilities = row.abilities;
        menu.heading = row.heading;
        const numbers = row.editor === ValueTreeModel.VectorEditor ? row.choices.map(part => row.path + "." + part)
                      : row.editor === ValueTreeModel.NumberEditor ? [row.path] : [];
        menu.numbers = ofSelection ? numbers : [];
        popup.x = width - popup.width - 2 * Theme.gap;
        popup.y = row.y + row.height - contentY;
        popup.open();
    }

    function grow(row: ValueRow) {
        if (row && row.abilities & ValueTreeModel.CanInsert)
            show(keyPrompt, row);
        else if (row)
            tree.append(row.index);
    }

    model: tree
    cacheBuffer: 4 * Theme.rowHeight
    onContentYChanged: {
        keptInSight = "";
        sighting.restart();
    }
    onHeightChanged: {
        revealKept();
        sighting.restart();
    }
    onContentHeightChanged: sighting.restart()
    clip: true
    currentIndex: -1
    bottomMargin: Theme.gap
    boundsBehavior: Flickable.StopAtBounds
    T.ScrollBar.vertical: ScrollBar {}
    Accessible.role: Accessible.Tree
    delegate: ValueRow {
        id: valueRow

        // What F9 and Ctrl+H act on while the focus is in this row.
        readonly property string fieldPath: view.isForm ? "" : path
        readonly property string fieldEntity: view.entity

        function copyToClipboard(): bool {
            view.tree.copy(index);
            return true;
        }

        width: view.width
        tree: view.tree
        isForm: view.isForm
        onFollowed: entity => view.followed(entity)
        onMenuWanted: view.show(menu, valueRow)
        onPickWanted: view.show(picker, valueRow)
        onGrowWanted: view.grow(valueRow)

        LastWriterNote {
            // Clear of the row's buttons, and of a choice's arrow.
            readonly property int inset: (valueRow.editor === ValueTreeModel.ChoiceEditor || valueRow.grows
                                          || valueRow.editor === ValueTreeModel.EntityEditor ? 14 : 9) * Theme.gap
            readonly property int box: valueRow.editor === ValueTreeModel.BoolEditor ? 5 * Theme.gap : 0

            x: valueRow.width - width - inset
            y: valueRow.heading ? 2 : 0
            height: valueRow.height
            visible: !view.isForm && valueRow.link === "" && !(valueRow.expandable && valueRow.expanded)
            writers: view.writers
            path: valueRow.path
            // Of a vector, only the last part is beside the note.
            value: valueRow.parts[valueRow.parts.length - 1] ?? valueRow.value
            room: (0.61 * valueRow.width - inset - box - Theme.gap) / Math.max(1, valueRow.parts.length)
            onFollowed: view.askHistory(path)
        }
        // A field would keep a right click to itself.
        MouseArea {
            anchors.fill: parent
            acceptedButtons: Qt.RightButton
            cursorShape: undefined
            onClicked: valueRow.menuWanted()
        }
    }

    Timer {
        id: sighting

        interval: 0
        onTriggered: view.reportSight()
    }
    Connections {
        target: view.Window.window

        // Tab can reach a row that is out of sight.
        function onActiveFocusItemChanged() {
            let item = view.Window.activeFocusItem;
            while (item && item.parent !== view.contentItem)
                item = item.parent;
            if (item instanceof ValueRow)
                view.positionViewAtIndex((item as ValueRow).index, ListView.Contain);
        }
    }
    Connections {
        target: view.tree

        function onModelReset() {
            view.letGoOfRows();
        }
    }
    Connections {
        target: view.tree.inspector

        function onSessionEnding() {
            view.letGoOfRows();
        }
    }
    ValueMenu {
        id: menu

        parent: view
        tree: view.tree
        hasPast: view.ofSelection
        entity: view.entity
        fieldActions: view.fieldActions
        onHistoryWanted: view.askHistory(path)
        onBreakpointWanted: view.breakpointWanted(path)
        onPlotWanted: path => view.plotWanted(path)
        onGrowWanted: view.grow(view.itemAtIndex(view.tree.rowOf(path)) as ValueRow)
    }
    Chooser {
        id: picker

        parent: view
        inspector: view.tree.inspector
        prompt: qsTr("An entity's label or id")
        findsEntities: true
        offers: [{title: qsTr("No entity"), icon: "block"}]
        onOfferChosen: view.tree.choose(view.tree.rowOf(menu.path), "null")
        onEntityChosen: entity => view.tree.choose(view.tree.rowOf(menu.path), entity)
    }
    T.Popup {
        id: keyPrompt

        parent: view
        width: 220
        height: key.height + 2 * padding
        padding: 6
        margins: Theme.gap
        focus: true
        background: Surface {}
        onOpened: key.forceActiveFocus()

        ValueField {
            id: key

            objectName: "newKey"
            width: keyPrompt.availableWidth
            value: ""
            placeholderText: qsTr("The new key, then Enter")
            onSubmitted: typed => {
                error = view.tree.insert(view.tree.rowOf(menu.path), typed);
            }
            onFinished: keyPrompt.close()
            Keys.onEscapePressed: keyPrompt.close()
        }
    }
}
