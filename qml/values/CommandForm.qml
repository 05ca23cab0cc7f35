import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// Fills in any command from its schema and enqueues it.
ColumnLayout {
    id: form

    required property Inspector inspector
    required property Actions actions
    readonly property CommandFormModel model: draft

    // On the first field, or on Enqueue if there is none.
    function takeFocus() {
        fields.forceLayout();
        (draft.count > 0 ? drain.nextItemInFocusChain() : enqueue).forceActiveFocus(Qt.TabFocusReason);
    }

    spacing: 0

    CommandFormModel {
        id: draft

        inspector: form.inspector
        active: form.visible
    }
    RowLayout {
        Layout.margins: 2 * Theme.gap
        spacing: 6

        ComboBox {
            objectName: "commandChoice"
            Layout.fillWidth: true
            implicitHeight: Theme.controlHeight
            enabled: draft.commands.length > 0
            tip: qsTr("The command to send")
            font: Theme.valueFont
            model: draft.commands
            currentIndex: Array.from(draft.commands).indexOf(draft.command)
            displayText: draft.command
            onActivated: index => draft.command = draft.commands[index]
        }
        Button {
            id: enqueue

            objectName: "enqueue"
            text: qsTr("Enqueue")
            tip: qsTr("Add it to the queue, which runs at the next tick or drain")
            primary: true
            focusPolicy: Qt.StrongFocus
            enabled: draft.command !== ""
            onClicked: {
                if (!fields.anyRefused())
                    draft.enqueue();
            }
        }
        ToolButton {
            id: drain

            objectName: "drain"
            action: form.actions.drain
        }
    }
    Item {
        Layout.fillWidth: true
        Layout.fillHeight: true

        ValueTree {
            id: fields

            objectName: "commandFields"
            anchors.fill: parent
            tree: draft
            isForm: true
            onFollowed: entity => form.inspector.selection.select(entity)
        }
        Label {
            anchors.centerIn: parent
            visible: draft.count === 0
            text: draft.command !== "" ? qsTr("%1 has no fields.").arg(draft.command)
                                       : qsTr("This world has no commands.")
            color: Theme.muted
        }
    }
}
