pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// One column of rows, any number of them. It tells its model which are in sight. Given `headings` or `copiedRoles`, it
// lets the user mark rows and copy them.
TableView {
    id: view

    required property RowModel source
    property int rowHeight: Theme.rowHeight
    readonly property int rowsInSight: Math.ceil(height / rowHeight) + 1
    readonly property alias scrollBar: bar
    // A view that is scrolled before it has laid out its first rows walks through every row on its way.
    property bool laidOut: false
    // The row to reveal once it has, or -1.
    property int awaitedRow: -1
    property Headings headings: null
    // The roles that are copied, as the cells of a row.
    property var copiedRoles: headings ? headings.columns.filter(column => column.role).map(column => column.role) : []
    // A view that shows a chosen row of its own binds this to it. Ctrl+C copies that row unless several are marked.
    property int copiedRow: -1
    // Further items for the context menu, and the row on which that was opened, or -1.
    property list<T.Action> menuActions
    property int menuRow: -1
    // The marked rows lie between these two, in either order. Both are -1 if there are none.
    property int markedFrom: -1
    property int markedTo: -1
    // Whether Ctrl+A marks every row. A view of entities selects them instead.
    property bool marksAll: !(source instanceof ResultModel)
    readonly property int firstMarked: Math.min(markedFrom, markedTo)
    readonly property int lastMarked: Math.max(markedFrom, markedTo)
    readonly property bool copies: copiedRoles.length > 0

    function rowAt(y: real): int {
        const row = Math.floor((y + contentY - originY) / rowHeight);
        return row >= 0 && row < source.count ? row : -1;
    }

    function mark(row: int, extending: bool) {
        markedFrom = extending && markedFrom >= 0 && row >= 0 ? markedFrom : row;
        markedTo = row;
    }

    function copyRows(first: int, last: int) {
        const titled = headings && first === 0 && last > 0 && last === source.count - 1;
        const titles = titled ? headings.columns.filter(column => column.role).map(column => column.title) : [];
        source.inspector.clipboard.setRowsOf(source, first, last, copiedRoles, titles);
    }

    function copyToClipboard(): bool {
        const first = firstMarked === lastMarked && copiedRow >= 0 ? copiedRow : firstMarked;
        if (copies && first >= 0)
            copyRows(first, first === firstMarked ? lastMarked : first);
        return copies;
    }

    function showMenu(row: int, point: point) {
        if (!copies && menuActions.length === 0)
            return;
        if (row < firstMarked || row > lastMarked)
            mark(row, false);
        menuRow = row;
        forceActiveFocus();
        menu.popup(point.x, point.y);
    }

    function reveal(row: int) {
        awaitedRow = laidOut ? -1 : row;
        if (!laidOut || row < 0 || row >= source.count || height <= 0)
            return;
        const top = originY + row * rowHeight;
        if (top < contentY)
            contentY = top;
        else if (top + rowHeight > contentY + height)
            contentY = top + rowHeight - height;
    }

    function startOver() {
        awaitedRow = -1;
        mark(-1, false);
        laidOut = false;
        contentY = originY;
    }

    function clampScroll() {
        contentY = Math.max(originY, Math.min(contentY, originY + contentHeight - height));
    }

    model: source
    clip: true
    boundsBehavior: Flickable.StopAtBounds
    flickableDirection: Flickable.VerticalFlick
    keyNavigationEnabled: false
    pointerNavigationEnabled: false
    contentWidth: width
    contentHeight: source.count * rowHeight
    columnWidthProvider: () => Math.max(1, width)
    rowHeightProvider: () => rowHeight
    onWidthChanged: relayout.restart()
    onContentHeightChanged: clampScroll()
    onLaidOutChanged: reveal(awaitedRow)
    onTopRowChanged: source.setRowsInSight(topRow, bottomRow)
    onBottomRowChanged: source.setRowsInSight(topRow, bottomRow)
    T.ScrollBar.vertical: ScrollBar { id: bar }
    Accessible.role: Accessible.List
    onCopiedRowChanged: mark(-1, false)
    Keys.onMenuPressed: {
        const row = copiedRow >= 0 ? copiedRow : markedTo;
        showMenu(row, Qt.point(4 * Theme.gap, Math.max(0, originY + (row + 1) * rowHeight - contentY)));
    }

    Rectangle {
        objectName: "markedRows"
        parent: view
        y: Math.max(0, view.originY + view.firstMarked * view.rowHeight - view.contentY)
        z: -1
        width: view.width
        height: Math.min(view.height, view.originY + (view.lastMarked + 1) * view.rowHeight - view.contentY) - y
        visible: view.copies && view.firstMarked >= 0 && height > 0 && (view.activeFocus || menu.visible)
        color: Theme.selection
    }
    // This lies below the rows, so that a row can have a menu of its own.
    MouseArea {
        parent: view
        anchors.fill: parent
        z: -1
        acceptedButtons: Qt.RightButton
        onPressed: mouse => view.showMenu(view.rowAt(mouse.y), Qt.point(mouse.x, mouse.y))
    }
    // This lies above the rows, and passes each press on to them.
    MouseArea {
        parent: view
        width: view.width - bar.width
        height: view.height
        z: 1
        visible: view.copies
        cursorShape: undefined
        onPressed: mouse => {
            view.mark(view.rowAt(mouse.y), mouse.modifiers & Qt.ShiftModifier);
            view.forceActiveFocus();
            mouse.accepted = false;
        }
    }
    Shortcut {
        sequence: "Ctrl+A"
        enabled: view.copies && view.marksAll && view.Window.activeFocusItem === view
        onActivated: {
            view.mark(0, false);
            view.mark(view.source.count - 1, true);
        }
    }
    Menu {
        id: menu

        parent: view
        implicitWidth: Theme.scaled(240)

        MenuItem {
            text: qsTr("Copy")
            icon.name: "content_copy"
            enabled: view.menuRow >= 0
            visible: view.copies
            height: visible ? implicitHeight : 0
            onTriggered: view.copyRows(view.firstMarked, view.lastMarked)
        }
        MenuItem {
            text: qsTr("Copy all")
            enabled: view.source.count > 0
            visible: view.copies
            height: visible ? implicitHeight : 0
            onTriggered: view.copyRows(0, view.source.count - 1)
        }
        Repeater {
            model: view.menuActions.length
            delegate: MenuItem {
                required property int index

                action: view?.menuActions[index] ?? null
            }
        }
    }
    Timer {
        id: relayout

        interval: 0
        onTriggered: view.forceLayout()
    }
    Connections {
        target: view.Window.window
        enabled: !view.laidOut

        function onAfterAnimating() {
            view.laidOut = view.source.count > 0 && view.bottomRow >= 0;
        }
    }
    Connections {
        target: view.source

        function onModelAboutToBeReset() {
            view.startOver();
        }

        function onRowsRemoved() {
            view.mark(-1, false);
        }

        function onCountChanged() {
            if (view.source.count === 0)
                view.startOver();
        }
    }
}
