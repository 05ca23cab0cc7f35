import QtQuick
import Oecs.Kit

// A control under its title.
Column {
    property alias title: caption.text

    spacing: 2

    Label {
        id: caption

        font: Theme.smallFont
        color: Theme.muted
    }
}
