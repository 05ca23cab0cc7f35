import QtQuick
import Oecs.Kit

// The items that panels add to one menu.
Repeater {
    id: items

    required property Actions actions
    required property string menu

    model: actions.offered.filter(action => action.menu === menu)
    delegate: MenuItem {
        required property PanelAction modelData

        action: modelData
    }
}
