import QtQuick
import Oecs.Kit

Dialog {
    id: dialog

    contentHeight: about.implicitHeight
    title: qsTr("oecs %1").arg(Qt.application.version)
    buttons: Button {
        text: qsTr("Close")
        primary: true
        focus: true
        onClicked: dialog.close()
    }

    Paragraph {
        id: about

        objectName: "about"
        width: dialog.availableWidth
        text: qsTr("The inspector and time-travel debugger of oecs, an observable entity component system.")
    }
}
