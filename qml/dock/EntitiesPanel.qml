import QtQuick
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector
    required property Search search

    function focusList() {
        entities.focusList();
    }

    function focusQuery() {
        entities.focusQuery();
    }

    title: qsTr("Entities")
    place: "left"
    order: 10

    EntityPanel {
        id: entities

        anchors.fill: parent
        inspector: panel.inspector
        search: panel.search
        onMatchesWanted: panel.dock.show("Matches")
    }
}
