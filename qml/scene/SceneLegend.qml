pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// Says under a SceneMap what its colours stand for, how many points it has, and what it leaves out.
RowLayout {
    id: legend

    required property SceneMap map
    required property string pointedPlace
    readonly property int mostEntries: 24

    function grouped(count: int): string {
        return count.toLocaleString(Qt.locale("en_GB"), "f", 0);
    }

    spacing: 2 * Theme.gap

    // Its height is fixed, because a map that was resized whenever a kind of entity came or went would never be still.
    Flow {
        objectName: "sceneLegend"
        Layout.fillWidth: true
        Layout.leftMargin: Theme.gap
        Layout.preferredHeight: 2 * count.implicitHeight
        visible: !note.visible
        clip: true

        Repeater {
            model: Math.min(legend.map.legend.length, legend.mostEntries)
            delegate: Label {
                id: entry

                required property int index

                width: Math.min(implicitWidth, Theme.scaled(140))
                leftPadding: 11
                rightPadding: 2 * Theme.gap
                text: legend.map.legend[index]?.text ?? ""
                font: Theme.smallFont
                color: Theme.muted

                Rectangle {
                    y: Math.round((entry.height - height) / 2)
                    width: 8
                    height: 8
                    radius: 2
                    color: legend.map.legend[entry.index]?.colour ?? "transparent"
                }
            }
        }
    }
    Label {
        id: note

        objectName: "sceneNote"
        Layout.fillWidth: true
        Layout.leftMargin: Theme.gap
        Layout.preferredHeight: 2 * count.implicitHeight
        visible: text !== ""
        text: legend.map.note
        font: Theme.smallFont
        color: Theme.modified
        wrapMode: Text.Wrap
    }
    Column {
        Layout.alignment: Qt.AlignTop
        Layout.rightMargin: Theme.gap
        Layout.preferredWidth: Math.min(Math.max(count.implicitWidth, Theme.scaled(110)), legend.parent.width / 2)

        Label {
            id: count

            objectName: "sceneCount"
            width: parent.width
            text: (legend.map.count === 1 ? qsTr("1 point") : qsTr("%1 points").arg(legend.grouped(legend.map.count)))
                  + (legend.map.notFinite > 0 ? qsTr(", %1 not finite").arg(legend.grouped(legend.map.notFinite)) : "")
            font: Theme.smallFont
            color: legend.map.notFinite > 0 ? Theme.modified : Theme.muted
            horizontalAlignment: Text.AlignRight
        }
        Label {
            objectName: "scenePlace"
            width: parent.width
            text: legend.map.drawing ? qsTr("Drawing…") : legend.pointedPlace
            font: Theme.smallFont
            color: Theme.muted
            horizontalAlignment: Text.AlignRight
        }
    }
}
