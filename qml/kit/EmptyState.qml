import QtQuick

// Says what would fill an empty panel.
Column {
    id: empty

    property string icon
    property string title
    property string hint
    // The width of the part of its parent that it stands for.
    property real room: parent.width
    // In a short panel it says less, and keeps clear of the headings.
    readonly property bool cramped: parent.height < Theme.scaled(130)

    anchors.centerIn: parent
    anchors.verticalCenterOffset: cramped ? Math.min(Theme.rowHeight, parent.height - height) / 2 : 0
    width: Math.min(room - 8 * Theme.gap, 420)
    spacing: 6

    Icon {
        width: empty.width
        visible: name !== "" && !empty.cramped
        name: empty.icon
        size: 28
        color: Theme.outline
    }
    Label {
        width: empty.width
        text: empty.title
        font: Theme.strongFont
        horizontalAlignment: Text.AlignHCenter
    }
    Label {
        width: empty.width
        visible: empty.parent.height >= implicitHeight + 2 * Theme.rowHeight + empty.spacing
        text: empty.hint
        color: Theme.muted
        wrapMode: Text.Wrap
        horizontalAlignment: Text.AlignHCenter
    }
}
