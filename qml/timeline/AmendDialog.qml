import QtQuick
import Oecs.Kit
import Oecs.Models

// Skips or changes one past command, and replays what followed it.
Dialog {
    id: dialog

    required property TimeTravel travel
    property real step: 0
    property string cause
    property var command

    function ask(commandStep: real) {
        command = travel.commandAt(commandStep);
        if (!command.line)
            return;
        step = commandStep;
        cause = command.cause;
        line.text = command.line;
        refusal.text = "";
        open();
        line.forceActiveFocus();
    }

    function replay(replacement: string) {
        refusal.text = travel.amend(step, replacement);
        if (refusal.text === "")
            close();
    }

    objectName: "amendDialog"
    title: qsTr("Replay with this command changed")
    implicitWidth: 500
    contentHeight: content.implicitHeight
    buttons: [
        Button {
            text: qsTr("Cancel")
            onClicked: dialog.close()
        },
        Button {
            objectName: "skipCommand"
            text: qsTr("Skip it")
            tip: qsTr("Replay without this command")
            onClicked: dialog.replay("")
        },
        Button {
            objectName: "changeCommand"
            text: qsTr("Replay")
            tip: qsTr("Replay with the command as it is typed")
            keys: "Enter"
            primary: true
            enabled: line.text.trim() !== ""
            onClicked: dialog.replay(line.text)
        }
    ]

    Column {
        id: content

        width: dialog.availableWidth
        spacing: 2 * Theme.gap

        Paragraph { text: dialog.cause }
        TextField {
            id: line

            objectName: "amendedLine"
            width: content.width
            font: Theme.valueFont
            tip: qsTr("The command, as a console line")
            invalid: refusal.text !== ""
            onTextEdited: refusal.text = ""
            onAccepted: dialog.replay(text)
        }
        Paragraph {
            id: refusal

            objectName: "amendError"
            color: Theme.removed
        }
        Paragraph { text: qsTr("The ticks, commands and edits that followed are run again. What happened the first time is kept as a branch.") }
    }
}
