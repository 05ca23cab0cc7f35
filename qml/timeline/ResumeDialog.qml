import QtQuick
import Oecs.Kit
import Oecs.Models

// Asks before an attached game is taken back to the moment that is shown.
Dialog {
    id: dialog

    required property TimeTravel travel

    objectName: "resumeDialog"
    title: qsTr("Resume the game from here?")
    contentHeight: explanation.implicitHeight
    buttons: [
        Button {
            text: qsTr("Cancel")
            onClicked: dialog.close()
        },
        Button {
            objectName: "confirmResume"
            text: qsTr("Load the game")
            primary: true
            focus: true
            onClicked: {
                dialog.close();
                dialog.travel.resumeHere();
            }
        }
    ]

    Paragraph {
        id: explanation

        width: dialog.availableWidth
        text: qsTr("The game's world is loaded with %1, as from a snapshot, and waits for Play. Its transient members go back to their defaults, and what it keeps outside the world stays as it is. The ticks that followed are kept as a branch.").arg(dialog.travel.position)
    }
}
