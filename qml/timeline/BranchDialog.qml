pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// The futures that were left, to go back to or compare with.
Dialog {
    id: dialog

    required property TimeTravel travel

    signal comparisonWanted(string branch)

    objectName: "branchDialog"
    title: qsTr("Branches")
    implicitWidth: 560
    contentHeight: list.count === 0 ? empty.implicitHeight : Math.min(list.count, 8) * Theme.barHeight
    buttons: Button {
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
        model: dialog.visible ? dialog.travel.branches : []
        boundsBehavior: Flickable.StopAtBounds
        T.ScrollBar.vertical: ScrollBar {}
        delegate: RowLayout {
            id: branch

            required property var modelData

            width: list.width
            height: Theme.barHeight
            spacing: 2 * Theme.gap

            Icon {
                name: "call_split"
                color: Theme.past
            }
            Label {
                text: qsTr("Branch %1").arg(branch.modelData.number)
                font: Theme.strongFont
            }
            Label {
                Layout.fillWidth: true
                text: branch.modelData.span
                color: Theme.muted
            }
            Button {
                objectName: "compareBranch:" + branch.modelData.number
                text: qsTr("Compare")
                tip: qsTr("Find where it first differs from this run")
                onClicked: {
                    dialog.comparisonWanted(branch.modelData.number);
                    dialog.close();
                }
            }
            Button {
                objectName: "switchBranch:" + branch.modelData.number
                text: qsTr("Switch")
                tip: qsTr("Go to its end, and keep this run as a branch")
                onClicked: {
                    dialog.travel.switchTo(branch.modelData.number);
                    dialog.close();
                }
            }
        }
    }
}
