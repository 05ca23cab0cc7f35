import QtQuick

// A row that can be selected: an icon, its text and, at the right, a note.
MouseArea {
    id: item

    property string text
    property string symbol
    property string note
    property int level: 0
    // Room for other items: before the icon, and between the text and the note.
    property real leading: 0
    property real trailing: 0
    property bool dimmed: false
    readonly property real noteX: number.x
    readonly property bool truncated: caption.truncated
    property real flashAt: 0
    property bool selected: false
    property bool focused: false

    hoverEnabled: true
    Accessible.role: Accessible.ListItem
    Accessible.name: text
    Accessible.selected: selected

    Rectangle {
        x: Theme.gap
        width: item.width - 2 * x
        height: item.height
        radius: Theme.radius
        color: item.selected ? Theme.selection : item.containsMouse ? Theme.hover : "transparent"
        border.width: item.focused ? 1 : 0
        border.color: Theme.faded(Theme.accent, 0.5)

        Flash { changedAt: item.flashAt }
    }
    Icon {
        id: mark

        x: 3 * Theme.gap + item.leading + item.level * Theme.indent
        height: item.height
        name: item.symbol
        size: 13
        color: item.selected ? Theme.accent : Theme.muted
    }
    Label {
        id: caption

        x: mark.x + mark.width + 6
        width: number.x - x - Theme.gap - item.trailing
        height: item.height
        text: item.text
        color: item.dimmed ? Theme.muted : Theme.text
    }
    ValueLabel {
        id: number

        x: item.width - width - 4 * Theme.gap
        height: item.height
        text: item.note
        color: Theme.muted
        font.pixelSize: Theme.smallFont.pixelSize
    }
}
