pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// What is wrong with the tables of an import. Choosing a line shows its cell.
ColumnLayout {
    id: panel

    required property ImportForm form
    required property real mostHeight
    readonly property var faults: form.faults

    // One of the form's `faults`.
    signal chosen(var fault)

    function choose(index: int) {
        if (index >= 0 && index < faults.length) {
            list.currentIndex = index;
            chosen(faults[index]);
        }
    }

    visible: faults.length > 0
    spacing: Theme.gap

    RowLayout {
        Icon {
            name: "error"
            color: Theme.removed
        }
        Label {
            objectName: "faultCount"
            text: panel.form.faultCount === 1 ? qsTr("1 error")
                : panel.form.faultCount > panel.faults.length ? qsTr("The first %1 of %2 errors").arg(panel.faults.length).arg(panel.form.faultCount)
                : qsTr("%1 errors").arg(panel.form.faultCount)
            font: Theme.strongFont
            color: Theme.removed
            Accessible.role: Accessible.AlertMessage
        }
    }
    ListView {
        id: list

        objectName: "importFaults"
        Layout.fillWidth: true
        Layout.preferredHeight: Math.min(Math.max(2, count) * Theme.rowHeight, Math.floor(panel.mostHeight / Theme.rowHeight) * Theme.rowHeight)
        clip: true
        model: panel.faults.length
        onCountChanged: currentIndex = -1
        currentIndex: -1
        activeFocusOnTab: true
        keyNavigationEnabled: false
        highlightMoveDuration: 0
        boundsBehavior: Flickable.StopAtBounds
        Accessible.role: Accessible.List
        Accessible.name: qsTr("Errors")
        Keys.onUpPressed: panel.choose(currentIndex - 1)
        Keys.onDownPressed: panel.choose(currentIndex + 1)
        T.ScrollBar.vertical: ScrollBar {}
        delegate: MouseArea {
            id: line

            required property int index
            readonly property var fault: panel.faults[index] ?? {place: "", cause: ""}

            objectName: "fault:" + index
            width: list.width
            height: Math.max(Theme.rowHeight, cause.implicitHeight + 6)
            hoverEnabled: true
            Accessible.role: Accessible.ListItem
            Accessible.name: fault.place + " " + fault.cause
            onClicked: panel.choose(index)

            Rectangle {
                anchors.fill: parent
                radius: Theme.radius
                color: list.currentIndex === line.index ? Theme.selection : line.containsMouse ? Theme.hover : "transparent"
            }
            Label {
                id: place

                x: Theme.gap
                width: Math.min(implicitWidth, line.width * 0.45)
                height: Theme.rowHeight
                text: line.fault.place
                color: Theme.muted
                elide: Text.ElideLeft
            }
            Label {
                id: cause

                x: place.x + place.width + 2 * Theme.gap
                width: line.width - x - 3 * Theme.gap
                height: line.height
                text: line.fault.cause
                wrapMode: Text.Wrap
                maximumLineCount: 3
            }
        }
    }
}
