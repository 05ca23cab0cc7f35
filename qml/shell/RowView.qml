import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// One column of rows, any number of them. It tells its model which are in sight.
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

        function onCountChanged() {
            if (view.source.count === 0)
                view.startOver();
        }
    }
}
