pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// How far back the history reaches.
Dialog {
    id: dialog

    required property Inspector inspector
    readonly property var leftOut: settings.leftOut

    objectName: "historySettingsDialog"
    title: qsTr("History settings")
    implicitWidth: 480
    contentHeight: content.implicitHeight
    onAboutToShow: settings.reload()
    buttons: Button {
        objectName: "closeSettings"
        text: qsTr("Close")
        focus: true
        onClicked: dialog.close()
    }

    HistorySettings {
        id: settings

        inspector: dialog.inspector
    }
    Column {
        id: content

        width: dialog.availableWidth
        spacing: 2 * Theme.gap

        RowLayout {
            spacing: 2 * Theme.gap

            Label { text: qsTr("Keep up to") }
            ValueField {
                objectName: "memoryLimit"
                Layout.preferredWidth: 72
                tip: qsTr("The memory for the history and its branches, in MiB")
                value: settings.limit
                commitsOnLeaving: true
                onSubmitted: typed => error = settings.setLimit(typed)
            }
            Label { text: qsTr("MiB") }
        }
        Paragraph {
            objectName: "historyUse"
            text: settings.use
        }
        Label {
            topPadding: 2 * Theme.gap
            text: qsTr("Components to record")
            font: Theme.strongFont
        }
        Paragraph { text: qsTr("Leave out a noisy one to reach further back. The past then shows it as it was when last added, loaded or edited.") }
        GridView {
            id: grid

            width: content.width
            height: Math.min(Math.ceil(count / 2), 9) * cellHeight
            cellWidth: width / 2
            cellHeight: Theme.rowHeight
            clip: true
            model: settings.types
            boundsBehavior: Flickable.StopAtBounds
            T.ScrollBar.vertical: ScrollBar {}
            delegate: CheckBox {
                required property string modelData

                objectName: "record:" + modelData
                width: grid.cellWidth - 2 * Theme.gap
                text: modelData
                tip: qsTr("Record what ticks write to it")
                on: !dialog.leftOut.includes(modelData)
                onSwitched: wanted => settings.setRecorded(modelData, wanted)
            }
        }
    }
}
