import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// What one plot shows, its value, and the button that removes it.
RowLayout {
    id: heading

    required property PlotsModel plots
    required property int row
    required property string title
    required property string label
    required property string entity
    required property string value
    // The value under the pointer, which is shown in place of that of the moment; or "".
    property string reading

    spacing: 2 * Theme.gap

    Rectangle {
        implicitWidth: 10
        implicitHeight: 3
        color: Theme.series[Math.max(0, heading.row) % Theme.series.length]
    }
    ValueLabel {
        Layout.maximumWidth: heading.width / 2
        text: heading.title
    }
    EntityLink {
        Layout.fillWidth: true
        text: heading.label
        enabled: heading.entity !== ""
        onFollowed: heading.plots.inspector.selection.select(heading.entity)
    }
    ValueLabel {
        objectName: "plotValue:" + heading.title
        text: heading.reading || heading.value || qsTr("none")
    }
    ToolButton {
        objectName: "unpin:" + heading.title
        implicitHeight: Theme.rowHeight
        text: qsTr("Remove this plot")
        icon.name: "close"
        onClicked: heading.plots.unpin(heading.row)
    }
}
