import QtQuick
import QtQuick.Layouts
import Oecs.Kit

// One write in the Why panel: what changed and, under that, whose it is, who wrote it, when and where.
MouseArea {
    id: item

    required property int row
    required property int level
    required property bool canOpen
    required property bool isOpen
    required property bool isWaiting
    required property bool isFold
    required property bool isMinor
    required property bool isTrouble
    required property string badge
    required property string subject
    required property string values
    required property string label
    required property string origin
    required property string place
    required property string whole
    property bool isChosen: false
    property bool hasFocus: false
    // Deep levels move in ever less, so that a long chain stays readable in a narrow panel.
    readonly property real indent: Math.min(level * 3 * Theme.gap, width * 0.4 * level / (level + 6))

    signal toggled
    signal entityFollowed
    signal placeFollowed

    objectName: "whyRow:" + row
    hoverEnabled: true
    cursorShape: Qt.PointingHandCursor
    Accessible.role: Accessible.TreeItem
    Accessible.name: whole + (badge === "" ? "" : ", " + badge)
    Accessible.selected: isChosen

    Rectangle {
        x: Theme.gap
        width: item.width - 2 * x
        height: item.height
        radius: Theme.radius
        color: item.isChosen ? Theme.selection : item.containsMouse ? Theme.hover : "transparent"
        border.width: item.isChosen && item.hasFocus ? 1 : 0
        border.color: Theme.faded(Theme.accent, 0.5)
    }
    MouseArea {
        id: twisty

        objectName: "whyToggle:" + item.row
        x: Theme.gap + item.indent
        width: Theme.scaled(20)
        height: item.height
        enabled: item.canOpen
        onClicked: item.toggled()

        Icon {
            width: twisty.width
            height: item.isFold ? item.height : Theme.rowHeight
            visible: item.canOpen || item.isTrouble
            name: item.isTrouble ? "warning" : item.isWaiting ? "hourglass_empty" : item.isOpen ? "expand_more" : "chevron_right"
            size: 14
            color: item.isTrouble ? Theme.modified : Theme.muted
        }
    }
    RowLayout {
        id: first

        x: twisty.x + twisty.width
        width: item.width - x - 3 * Theme.gap
        height: item.isFold ? item.height : Theme.rowHeight
        spacing: 2 * Theme.gap

        ValueLabel {
            Layout.maximumWidth: first.width * (item.isFold ? 1 : mark.visible ? 0.45 : 0.6)
            text: item.subject
            color: item.isMinor ? Theme.muted : Theme.text
            elide: item.isFold ? Text.ElideRight : Text.ElideMiddle
        }
        ValueLabel {
            Layout.fillWidth: true
            text: item.values
            color: item.isMinor ? Theme.muted : Theme.modified
        }
        Badge {
            id: mark

            visible: item.badge !== ""
            // A narrow panel has room for one word, and the tip has them all.
            text: item.width > Theme.scaled(460) ? item.badge : item.isMinor ? item.badge.split(" ").pop() : qsTr("origin")
            tint: item.isMinor ? Theme.muted : Theme.removed
        }
    }
    RowLayout {
        id: second

        x: first.x
        y: Theme.scaled(20)
        width: first.width
        visible: !item.isFold
        spacing: 2 * Theme.gap

        EntityLink {
            objectName: "whyEntity:" + item.row
            Layout.maximumWidth: second.width * 0.35
            visible: item.label !== ""
            text: item.label
            font.pixelSize: Theme.smallFont.pixelSize
            onFollowed: item.entityFollowed()
        }
        Label {
            Layout.fillWidth: true
            text: item.origin
            color: Theme.muted
            font: Theme.smallFont
            elide: Text.ElideMiddle
        }
        EntityLink {
            objectName: "whyPlace:" + item.row
            Layout.maximumWidth: second.width * 0.4
            text: item.place
            font.pixelSize: Theme.smallFont.pixelSize
            elide: Text.ElideLeft
            Accessible.name: qsTr("Open %1 in your editor").arg(item.place)
            onFollowed: item.placeFollowed()
        }
    }
    Tip {
        text: item.whole + (item.badge === "" ? "" : "\n" + item.badge)
        wanted: item.containsMouse && !item.isFold
    }
}
