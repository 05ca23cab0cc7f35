import QtQuick
import Oecs.Kit
import Oecs.Models

Dialog {
    id: dialog

    objectName: "helpDialog"
    implicitWidth: lines.implicitWidth + leftPadding + rightPadding
    contentHeight: lines.implicitHeight
    title: qsTr("Console lines")
    buttons: Button {
        text: qsTr("Close")
        primary: true
        focus: true
        onClicked: dialog.close()
    }

    Console { id: prompt }
    ValueLabel {
        id: lines

        objectName: "helpText"
        text: prompt.help
        lineHeight: 1.25
    }
}
