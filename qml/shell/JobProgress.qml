import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// How far some long work has got, and the way to stop it.
RowLayout {
    id: row

    required property Job job

    visible: job.busy
    spacing: 2 * Theme.gap

    ProgressBar {
        Layout.fillWidth: true
        Layout.minimumWidth: 80
        value: row.job.progress
        Accessible.name: qsTr("Progress")
    }
    ToolButton {
        objectName: "cancelJob"
        text: qsTr("Cancel")
        icon.name: "close"
        onClicked: row.job.cancel()
    }
}
