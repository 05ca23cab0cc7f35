import QtQuick

// Shows `wanted` delegates. Spare ones are hidden, never removed: a removed one would still hear of the change that
// removed it, and Qt 6.4 crashes if it collects that item's context while its binding runs.
Repeater {
    id: repeater

    property int wanted: 0

    function grow() {
        while (places.count < wanted)
            places.append({place: places.count});
    }

    // A number as the model would make every delegate again whenever it rose.
    model: ListModel { id: places }
    onWantedChanged: grow()
    onItemAdded: (index, item) => item.visible = Qt.binding(() => index < repeater.wanted)
    Component.onCompleted: grow()
}
