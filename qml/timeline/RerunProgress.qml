import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// Says which light ticks are being run again, and how far that has got.
RowLayout {
    id: row

    required property Inspector inspector
    readonly property LightParts parts: inspector.lightParts

    objectName: "rerun"
    visible: parts.job.busy
    spacing: 2 * Theme.gap

    Label {
        objectName: "rerunText"
        text: qsTr("Running %1 again").arg(row.parts.ticks)
        color: Theme.muted
    }
    ProgressBar {
        Layout.preferredWidth: Theme.scaled(100)
        value: row.parts.job.progress
        Accessible.name: qsTr("Progress")
    }
    ToolButton {
        objectName: "cancelRerun"
        implicitHeight: Theme.controlHeight - 2
        visible: row.inspector.travel.waiting
        text: qsTr("Stay at the moment shown")
        icon.name: "close"
        onClicked: row.inspector.travel.stopWaiting()
    }
}
