import QtQuick
import Oecs.Kit
import Oecs.Models

Row {
    id: tools

    required property LogModel log
    // The width that they may take.
    required property real room

    spacing: Theme.gap

    Label {
        objectName: "dropped"
        height: Theme.controlHeight
        rightPadding: Theme.gap
        visible: tools.log.dropped > 0 && tools.room > implicitWidth + Theme.scaled(280)
        text: qsTr("%1 older lines dropped").arg(tools.log.dropped.toLocaleString(Qt.locale("en_GB"), "f", 0))
        color: Theme.muted
    }
    TextField {
        objectName: "logFilter"
        y: 1
        width: Math.max(60, Math.min(200, tools.room - 3 * Theme.controlHeight))
        icon: "search"
        placeholderText: qsTr("Filter")
        tip: qsTr("Show only the lines that have all these words")
        onTextChanged: tools.log.filter = text
        Keys.onEscapePressed: clear()
    }
    ToolButton {
        objectName: "copyLog"
        text: qsTr("Copy these lines")
        icon.name: "content_copy"
        enabled: tools.log.count > 0
        onClicked: tools.log.copy()
    }
    ToolButton {
        objectName: "clearLog"
        text: qsTr("Clear the log")
        icon.name: "block"
        enabled: tools.log.count > 0
        onClicked: tools.log.clear()
    }
}
