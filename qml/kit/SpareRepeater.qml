import QtQuick

// Shows `wanted` delegates, each of which requires an `index`, and hides those that are spare.
//
// Use it for a Repeater inside a row of a view. A Repeater's delegates outlive their row for a moment, with their
// bindings still at work, and Qt 6.4 crashes if it collects the row's context during one. These end with the row.
Item {
    id: repeater

    property int wanted: 0
    property Component delegate
    property bool complete: false

    function grow() {
        for (let index = children.length; complete && index < wanted; ++index) {
            const place = index;
            delegate.createObject(repeater, {index: place, visible: Qt.binding(() => place < repeater.wanted)});
        }
    }

    onWantedChanged: grow()
    Component.onCompleted: {
        complete = true;
        grow();
    }
}
