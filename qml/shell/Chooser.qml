pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// Picks one of some offers, or an entity, by typing a few letters of it.
T.Popup {
    id: chooser

    required property Inspector inspector
    property string prompt
    property bool findsEntities: false
    // Each is {title, detail, icon}, and whatever else its owner wants back.
    property var offers: []

    signal offerChosen(var offer)
    signal entityChosen(string entity)

    function choose(row: int) {
        if (row < 0 || row >= found.count)
            return;
        const offer = offers[found.offerAt(row)];
        const entity = found.entityAt(row);
        close();
        if (offer)
            offerChosen(offer);
        else
            entityChosen(entity);
    }

    function move(rows: int) {
        list.currentIndex = Math.max(0, Math.min(list.currentIndex + rows, found.count - 1));
    }

    width: 320
    height: list.y + Math.max(1, Math.min(found.count, 14)) * Theme.rowHeight + 2 * padding
    padding: 6
    margins: 2 * Theme.gap
    modal: true
    dim: false
    focus: true
    background: Surface {}
    onAboutToShow: {
        search.text = "";
        list.currentIndex = 0;
        search.forceActiveFocus();
    }

    ChooserModel {
        id: found

        inspector: chooser.visible ? chooser.inspector : null
        offers: chooser.offers.map(offer => ({title: offer.title, detail: offer.detail ?? "", icon: offer.icon ?? ""}))
        findsEntities: chooser.findsEntities
        text: search.text
        onCountChanged: chooser.move(0)
    }
    TextField {
        id: search

        objectName: "chooserText"
        width: chooser.availableWidth
        height: Theme.controlHeight + 2
        icon: "search"
        maximumLength: 1000
        placeholderText: chooser.prompt
        onTextEdited: list.currentIndex = 0
        Keys.onUpPressed: chooser.move(-1)
        Keys.onDownPressed: chooser.move(1)
        Keys.onReturnPressed: chooser.choose(list.currentIndex)
        Keys.onEnterPressed: chooser.choose(list.currentIndex)
    }
    ListView {
        id: list

        objectName: "chooserList"
        y: search.height + 6
        width: chooser.availableWidth
        height: chooser.availableHeight - y
        model: found
        clip: true
        highlightMoveDuration: 0
        boundsBehavior: Flickable.StopAtBounds
        T.ScrollBar.vertical: ScrollBar {}
        delegate: ListRow {
            required property int index
            required property string title
            required property string detail
            required property string icon

            objectName: "choice:" + title
            width: list.width
            height: Theme.rowHeight
            text: title
            note: detail
            symbol: icon
            selected: list.currentIndex === index
            onClicked: chooser.choose(index)
        }

        Label {
            anchors.centerIn: parent
            visible: found.count === 0
            text: qsTr("Nothing matches")
            color: Theme.muted
        }
    }
}
