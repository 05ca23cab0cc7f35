import QtQuick

// Says what would fill an empty panel.
Column {
    id: empty

    property string icon
    property string title
    property string hint

    anchors.centerIn: parent
    width: Math.min(parent.width - 8 * Theme.gap, 420)
    spacing: 6

    Icon {
        width: empty.width
        visible: name !== ""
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
        text: empty.hint
        color: Theme.muted
        wrapMode: Text.Wrap
        horizontalAlignment: Text.AlignHCenter
    }
}
