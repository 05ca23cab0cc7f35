pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// The shared query: its field, its fault, and the saved ones.
ColumnLayout {
    id: bar

    required property Inspector inspector
    required property Search search
    readonly property bool isSaved: Array.from(search.saved).includes(search.query)

    signal submitted
    signal escaped

    function focusField() {
        field.forceActiveFocus();
        field.selectAll();
    }

    function show(query: string) {
        field.text = query;
    }

    spacing: 0

    Connections {
        target: bar.search

        function onQueryChanged() {
            if (field.query !== bar.search.query)
                bar.show(bar.search.query);
        }
    }
    RowLayout {
        Layout.fillHeight: false
        Layout.preferredHeight: Theme.barHeight
        Layout.leftMargin: Theme.gap
        Layout.rightMargin: Theme.gap
        spacing: 2

        QueryField {
            id: field

            objectName: "query"
            Layout.fillWidth: true
            inspector: bar.inspector
            keys: "Ctrl+F"
            onQueryChanged: bar.search.query = query
            onSubmitted: bar.submitted()
            onEscaped: bar.escaped()
        }
        ToolButton {
            id: savedButton

            objectName: "savedQueries"
            text: qsTr("Saved queries")
            icon.name: bar.isSaved ? "bookmark" : "bookmark_border"
            tint: bar.isSaved ? Theme.accent : Theme.text
            onClicked: menu.open()

            Menu {
                id: menu

                y: savedButton.height
                width: 320

                MenuItem {
                    text: bar.isSaved ? qsTr("Forget this query") : qsTr("Save this query")
                    icon.name: bar.isSaved ? "delete" : "add"
                    enabled: bar.search.query !== ""
                    onTriggered: bar.search.toggleSaved()
                }
                Repeater {
                    model: bar.search.saved
                    delegate: MenuItem {
                        required property string modelData

                        text: modelData
                        icon.name: "search"
                        onTriggered: bar.show(modelData)
                    }
                }
            }
        }
    }
    Label {
        objectName: "queryError"
        Layout.fillWidth: true
        Layout.margins: 2 * Theme.gap
        Layout.topMargin: 0
        visible: field.invalid
        text: field.error
        color: Theme.removed
        wrapMode: Text.Wrap
        maximumLineCount: 4
    }
}
