import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// The latest error, warning or confirmation.
Rectangle {
    id: bar

    required property Notices notices
    readonly property color tint: notices.level === Notices.Error ? Theme.removed
                                : notices.level === Notices.Warning ? Theme.modified : Theme.added

    objectName: "notice"
    implicitWidth: row.implicitWidth + 4 * Theme.gap
    implicitHeight: row.implicitHeight
    visible: notices.text !== ""
    radius: Theme.radius
    color: Theme.panel
    border.color: tint
    Accessible.role: Accessible.AlertMessage
    Accessible.name: notices.text

    RowLayout {
        id: row

        x: 3 * Theme.gap
        width: bar.width - 4 * Theme.gap
        spacing: 2 * Theme.gap

        Icon {
            name: bar.notices.level === Notices.Error ? "error"
                : bar.notices.level === Notices.Warning ? "warning" : "check_circle"
            color: bar.tint
        }
        Label {
            objectName: "noticeText"
            Layout.fillWidth: true
            text: bar.notices.text
            wrapMode: Text.Wrap
            maximumLineCount: 10
            topPadding: 2
            bottomPadding: 2
        }
        ToolButton {
            objectName: "dismissNotice"
            implicitHeight: Theme.controlHeight - 2
            text: qsTr("Dismiss")
            icon.name: "close"
            onClicked: bar.notices.dismiss()
        }
    }
}
