import QtQuick
import Oecs.Kit
import Oecs.Models

Dialog {
    id: dialog

    required property Dock dock
    readonly property string name: field.text.trim()

    function submit() {
        if (name !== "") {
            close();
            dock.saveLayout(name);
        }
    }

    contentHeight: field.implicitHeight
    title: qsTr("Name this layout")
    onAboutToShow: {
        field.selectAll();
        field.forceActiveFocus();
    }
    buttons: [
        Button {
            text: qsTr("Cancel")
            onClicked: dialog.close()
        },
        Button {
            text: Array.from(dialog.dock.layoutNames).includes(dialog.name) ? qsTr("Replace") : qsTr("Save")
            primary: true
            enabled: dialog.name !== ""
            onClicked: dialog.submit()
        }
    ]

    TextField {
        id: field

        objectName: "layoutName"
        width: dialog.availableWidth
        maximumLength: 60
        placeholderText: qsTr("A name, under which every game can use it")
        onAccepted: dialog.submit()
    }
}
