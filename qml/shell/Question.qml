import QtQuick
import Oecs.Kit

// Asks before something is lost. Enter chooses to save it.
Dialog {
    id: dialog

    property alias text: label.text
    property alias discardText: discard.text
    property alias saveText: save.text
    // Ends the object names of the buttons.
    required property string subject

    signal discardChosen()
    signal saveChosen()

    contentHeight: label.implicitHeight
    buttons: [
        Button {
            id: discard

            objectName: "discard" + dialog.subject
            text: qsTr("Discard")
            onClicked: {
                dialog.close();
                dialog.discardChosen();
            }
        },
        Button {
            objectName: "keep" + dialog.subject
            text: qsTr("Cancel")
            onClicked: dialog.close()
        },
        Button {
            id: save

            objectName: "save" + dialog.subject
            text: qsTr("Save")
            primary: true
            focus: true
            onClicked: {
                dialog.close();
                dialog.saveChosen();
            }
        }
    ]

    Label {
        id: label

        objectName: "question"
        // The dialog's height follows this text, and placing the dialog may change its actual width.
        width: dialog.implicitWidth - dialog.leftPadding - dialog.rightPadding
        elide: Text.ElideNone
        color: Theme.muted
        wrapMode: Text.Wrap
    }
}
