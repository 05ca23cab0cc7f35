pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// The futures that were left, to name, go back to, compare with or delete.
Dialog {
    id: dialog

    required property TimeTravel travel
    // The number of the branch that the next click on its button deletes, or -1.
    property real doomed: -1

    signal comparisonWanted(string branch)

    objectName: "branchDialog"
    title: qsTr("Branches")
    unscaledWidth: 680
    contentHeight: list.count === 0 ? empty.implicitHeight : Math.min(list.count, 8) * Theme.barHeight
    onAboutToShow: doomed = -1
    buttons: Button {
        objectName: "closeBranches"
        text: qsTr("Close")
        focus: true
        onClicked: dialog.close()
    }

    Paragraph {
        id: empty

        visible: list.count === 0
        text: qsTr("There are none yet. Go back in time and tick or edit, and the future that you leave is kept here.")
    }
    ListView {
        id: list

        anchors.fill: parent
        clip: true
        // The model is the count, so that a row keeps the focus when a name changes.
        model: dialog.visible ? dialog.travel.branches.length : 0
        boundsBehavior: Flickable.StopAtBounds
        T.ScrollBar.vertical: ScrollBar {}
        delegate: RowLayout {
            id: branch

            required property int index
            readonly property var entry: dialog.travel.branches[index] ?? {number: 0, name: "", span: ""}
            readonly property bool doomed: dialog.doomed === entry.number

            width: list.width
            height: Theme.barHeight
            spacing: 2 * Theme.gap

            Icon {
                name: "call_split"
                color: Theme.past
            }
            ValueField {
                objectName: "branchName:" + branch.entry.number
                Layout.preferredWidth: Theme.scaled(160)
                value: branch.entry.name
                placeholderText: qsTr("Branch %1").arg(branch.entry.number)
                tip: qsTr("The name of branch %1").arg(branch.entry.number)
                font: Theme.strongFont
                maximumLength: 200
                commitsOnLeaving: true
                onSubmitted: typed => dialog.travel.nameBranch(branch.entry.number, typed)
            }
            Label {
                Layout.fillWidth: true
                text: branch.doomed ? qsTr("Its ticks cannot be brought back.") : branch.entry.span
                color: branch.doomed ? Theme.removed : Theme.muted
            }
            Button {
                objectName: "compareBranch:" + branch.entry.number
                text: qsTr("Compare")
                tip: qsTr("Find where it first differs from this run")
                onClicked: {
                    dialog.comparisonWanted(branch.entry.number);
                    dialog.close();
                }
            }
            Button {
                objectName: "switchBranch:" + branch.entry.number
                text: qsTr("Switch")
                tip: qsTr("Go to its end, and keep this run as a branch")
                onClicked: {
                    dialog.travel.switchTo(branch.entry.number);
                    dialog.close();
                }
            }
            ToolButton {
                objectName: "removeBranch:" + branch.entry.number
                text: branch.doomed ? qsTr("Delete it") : qsTr("Delete the branch…")
                labelled: branch.doomed
                icon.name: "delete_outline"
                tint: branch.doomed ? Theme.removed : Theme.text
                onClicked: {
                    if (branch.doomed)
                        dialog.travel.removeBranch(branch.entry.number);
                    else
                        dialog.doomed = branch.entry.number;
                }
            }
        }
    }
}
