pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// The first rows of the table that is shown, under the choices for each column. Only the columns in sight exist.
Rectangle {
    id: grid

    required property ImportForm form
    readonly property var columns: form.columns
    readonly property var linkTargets: form.linkTargets
    readonly property var table: form.table
    readonly property var rowNumbers: table.rowNumbers
    readonly property var captions: [qsTr("Name"), qsTr("Read as"), qsTr("Fills"), qsTr("Key"), qsTr("Links to")]
    readonly property int headHeight: captions.length * Theme.controlHeight + 2 * Theme.gap
    readonly property int mostRowsInSight: 28
    readonly property int rowsInSight: Math.max(1, Math.floor((height - headHeight - 10) / Theme.rowHeight))
    readonly property int firstRow: Math.max(0, Math.min(Math.round(down.position * rowNumbers.length), rowNumbers.length - rowsInSight))
    readonly property int shownTable: form.current

    function scrollTo(row: int) {
        down.position = Math.max(0, Math.min(row, rowNumbers.length - rowsInSight)) / Math.max(1, rowNumbers.length);
    }

    // Either may be -1.
    function reveal(column: int, row: int) {
        if (column >= 0 && column < across.count)
            across.positionViewAtIndex(column, ListView.Contain);
        if (row >= 0 && (row < firstRow || row >= firstRow + rowsInSight))
            scrollTo(row - Math.floor(rowsInSight / 2));
    }

    objectName: "importGrid"
    radius: Theme.radius
    color: Theme.panel
    border.color: activeFocus ? Theme.accent : Theme.border
    activeFocusOnTab: true
    Accessible.role: Accessible.Table
    Accessible.name: qsTr("Preview")
    Keys.onUpPressed: scrollTo(firstRow - 1)
    Keys.onDownPressed: scrollTo(firstRow + 1)
    onShownTableChanged: {
        scrollTo(0);
        across.positionViewAtBeginning();
    }

    Item {
        anchors.fill: parent
        anchors.margins: 1
        visible: grid.columns.length > 0
        clip: true

        Rectangle {
            width: parent.width
            height: grid.headHeight
            color: Theme.dark ? Theme.faded(Theme.raised, 0.5) : Theme.raised
        }
        Column {
            id: gutter

            y: Theme.gap
            width: 64

            Repeater {
                model: grid.captions
                delegate: Label {
                    required property string modelData

                    width: gutter.width - 2 * Theme.gap
                    height: Theme.controlHeight
                    text: modelData
                    font: Theme.smallFont
                    color: Theme.muted
                    horizontalAlignment: Text.AlignRight
                }
            }
        }
        Repeater {
            model: grid.mostRowsInSight
            delegate: Rectangle {
                id: stripe

                required property int index

                y: grid.headHeight + index * Theme.rowHeight
                width: grid.width
                height: Theme.rowHeight
                visible: grid.firstRow + index < grid.rowNumbers.length
                color: Theme.faded(Theme.raised, (grid.firstRow + index) % 2 * 0.6)

                ValueLabel {
                    width: gutter.width - 2 * Theme.gap
                    height: stripe.height
                    text: grid.rowNumbers[grid.firstRow + stripe.index] ?? ""
                    color: Theme.muted
                    horizontalAlignment: Text.AlignRight
                }
            }
        }
        Separator {
            y: grid.headHeight - 1
            width: parent.width
        }
        Separator {
            x: gutter.width - 1
            width: 1
            height: parent.height
        }
        ListView {
            id: across

            anchors.fill: parent
            anchors.leftMargin: gutter.width
            orientation: ListView.Horizontal
            clip: true
            model: grid.columns.length
            currentIndex: -1
            keyNavigationEnabled: false
            boundsBehavior: Flickable.StopAtBounds
            T.ScrollBar.horizontal: ScrollBar {}
            delegate: ImportColumn {
                height: across.height
                preview: grid
                onFocused: across.positionViewAtIndex(index, ListView.Contain)
            }
        }
        MouseArea {
            anchors.fill: parent
            acceptedButtons: Qt.NoButton
            onWheel: wheel => {
                const shifted = wheel.modifiers & Qt.ShiftModifier;
                const sideways = shifted ? wheel.angleDelta.y : wheel.angleDelta.x;
                const furthest = Math.max(0, across.contentWidth - across.width);
                across.contentX = across.originX + Math.max(0, Math.min(across.contentX - across.originX - sideways, furthest));
                if (!shifted)
                    down.position = Math.max(0, Math.min(1 - down.size, down.position - wheel.angleDelta.y / 40 / Math.max(1, grid.rowNumbers.length)));
            }
        }
        ScrollBar {
            id: down

            x: parent.width - width
            y: grid.headHeight
            height: parent.height - y
            orientation: Qt.Vertical
            size: grid.rowsInSight / Math.max(1, grid.rowNumbers.length)
        }
    }
    EmptyState {
        visible: grid.columns.length === 0 && grid.form.stage !== ImportForm.Reading
        icon: "table_chart"
        title: qsTr("No columns")
        hint: grid.form.tables.length === 0 ? qsTr("Add a file, or read the files again.")
            : grid.form.tables[grid.form.current].faulty ? qsTr("This table could not be read.") : qsTr("This table is empty.")
    }
}
