pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// A list of the table's fields, in which each can be shown or hidden.
T.Popup {
    id: chooser

    required property TableModel table
    property var headings: []
    readonly property var hidden: Array.from(table.hidden)

    function list() {
        headings = table.headingsLike(filter.text);
    }

    width: Theme.scaled(280)
    height: Theme.scaled(300)
    padding: 2 * Theme.gap
    margins: Theme.gap
    focus: true
    background: Surface {}
    onAboutToShow: {
        filter.clear();
        list();
    }

    ColumnLayout {
        anchors.fill: parent
        spacing: Theme.gap

        RowLayout {
            Layout.fillHeight: false
            spacing: 0

            TextField {
                id: filter

                objectName: "columnFilter"
                Layout.fillWidth: true
                focus: true
                icon: "search"
                placeholderText: qsTr("Find a column")
                onTextEdited: chooser.list()
            }
            Button {
                objectName: "showColumns"
                text: qsTr("All")
                tip: qsTr("Show the columns that are listed")
                flat: true
                onClicked: chooser.table.setShown(chooser.headings, true)
            }
            Button {
                objectName: "hideColumns"
                text: qsTr("None")
                tip: qsTr("Hide the columns that are listed")
                flat: true
                onClicked: chooser.table.setShown(chooser.headings, false)
            }
        }
        ListView {
            id: choices

            Layout.fillWidth: true
            Layout.fillHeight: true
            model: chooser.headings
            clip: true
            boundsBehavior: Flickable.StopAtBounds
            T.ScrollBar.vertical: ScrollBar {}
            delegate: CheckBox {
                required property string modelData

                objectName: "column:" + modelData
                width: choices.width
                text: modelData
                on: !chooser.hidden.includes(modelData)
                onSwitched: wanted => chooser.table.setShown([modelData], wanted)
            }
        }
    }
}
