pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit

// The keys of every action, and those of fields.
Dialog {
    id: dialog

    required property Actions actions
    property var keys: []

    implicitWidth: grid.implicitWidth + leftPadding + rightPadding
    contentHeight: grid.implicitHeight
    title: qsTr("Keys")
    onAboutToShow: {
        const keyed = actions.all().filter(action => action.shortcut);
        keys = keyed.map(action => [action.text, String(action.shortcut)]).concat([
            [qsTr("Next control"), "Tab"],
            [qsTr("Press it, or commit a field"), "Enter"],
            [qsTr("Revert a field"), "Escape"],
            [qsTr("Step a number"), "Up, Down"],
            [qsTr("More for a field"), "Menu"]
        ]);
    }
    buttons: Button {
        text: qsTr("Close")
        primary: true
        focus: true
        onClicked: dialog.close()
    }

    Grid {
        id: grid

        objectName: "keyList"
        flow: Grid.TopToBottom
        rows: Math.max(1, Math.ceil(dialog.keys.length / 3))
        columnSpacing: 6 * Theme.gap

        Repeater {
            model: dialog.keys
            delegate: Row {
                id: line

                required property var modelData

                Label {
                    width: Theme.scaled(168)
                    height: Theme.rowHeight
                    text: line.modelData[0]
                }
                ValueLabel {
                    width: Theme.scaled(124)
                    height: Theme.rowHeight
                    text: line.modelData[1]
                    color: Theme.muted
                    horizontalAlignment: Text.AlignRight
                }
            }
        }
    }
}
