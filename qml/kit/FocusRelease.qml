import QtQuick

// Takes the focus from whatever in its window is hidden. Qt would go on giving it the keys.
Item {
    id: release

    readonly property Item holder: Window.activeFocusItem
    readonly property Item hiddenHolder: holder && !holder.visible ? holder : null

    onHiddenHolderChanged: soon.start()

    // An item may be given the focus just before it is shown.
    Timer {
        id: soon

        interval: 0
        onTriggered: {
            if (release.hiddenHolder)
                release.hiddenHolder.focus = false;
        }
    }
}
