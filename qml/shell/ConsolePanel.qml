import QtQuick
import Oecs.Kit
import Oecs.Models

// The console's scrollback: the lines that were run in this world, with their answers.
Panel {
    id: panel

    required property Console prompt

    title: qsTr("Console")
    place: "bottom"
    order: 90
    opensByDefault: false

    LongText {
        objectName: "scrollback"
        anchors.fill: parent
        visible: text !== ""
        followsEnd: true
        text: panel.visible ? panel.prompt.scrollback : ""
    }
    EmptyState {
        visible: panel.visible && panel.prompt.scrollback === ""
        title: qsTr("No lines yet")
        hint: qsTr("The lines that you run in the console (Ctrl+L) stay here with their answers.")
    }
}
