import QtQuick

// Glows over its parent for a moment.
Rectangle {
    id: flash

    // When the thing beneath last changed, as Date.now() counts. A time is safe in a delegate that is reused.
    property real changedAt: 0
    property real previous: 0

    function trigger() {
        fade.restart();
    }

    anchors.fill: parent
    radius: Theme.radius
    color: Theme.modified
    opacity: 0
    visible: opacity > 0
    onChangedAtChanged: {
        if (Date.now() - changedAt >= Theme.flashDuration)
            fade.complete();
        else if (changedAt - previous > Theme.restlessInterval)
            trigger();
        previous = changedAt;
    }

    NumberAnimation {
        id: fade

        target: flash
        property: "opacity"
        from: Theme.dark ? 0.24 : 0.1
        to: 0
        duration: Theme.flashDuration
    }
}
