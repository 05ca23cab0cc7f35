import QtQuick
import QtQuick.Templates as T

// Makes the keys of these actions work in this item's window, whichever window the actions belong to.
Repeater {
    required property var actions

    model: actions.filter(action => action.shortcut)
    delegate: Item {
        id: relay

        required property T.Action modelData

        // In the action's own window the key is claimed twice, and Qt gives it to each claimant in turn.
        Shortcut {
            sequence: relay.modelData?.shortcut ?? ""
            enabled: relay.modelData?.enabled ?? false
            onActivated: relay.modelData.trigger()
            onActivatedAmbiguously: relay.modelData.trigger()
        }
    }
}
