pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// How much room the history may take, and what takes it.
Dialog {
    id: dialog

    required property Inspector inspector
    readonly property var leftOut: settings.leftOut

    objectName: "historySettingsDialog"
    title: qsTr("History settings")
    unscaledWidth: 520
    contentHeight: content.implicitHeight
    onAboutToShow: settings.reload()
    onAboutToHide: settings.job.cancel()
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
                objectName: "diskBudget"
                Layout.preferredWidth: Theme.scaled(72)
                tip: qsTr("The disk for the history, in GiB. It never takes more than half of what is free")
                value: settings.diskBudget
                commitsOnLeaving: true
                onSubmitted: typed => error = settings.setDiskBudget(typed)
            }
            Label { text: qsTr("GiB on disk, and") }
            ValueField {
                objectName: "memoryLimit"
                Layout.preferredWidth: Theme.scaled(72)
                tip: qsTr("The memory for the history and its branches, in MiB")
                value: settings.limit
                commitsOnLeaving: true
                onSubmitted: typed => error = settings.setLimit(typed)
            }
            Label { text: qsTr("MiB in memory") }
        }
        Paragraph {
            objectName: "historyUse"
            text: settings.use + qsTr(" Past the room on disk, the oldest ticks become light: they are shown by running the game again.")
        }
        Label {
            topPadding: 2 * Theme.gap
            text: qsTr("What is recorded, and its bytes before compression")
            font: Theme.strongFont
        }
        Paragraph { text: qsTr("Leave out a noisy component to keep more detail. The past then shows it as it was when last added, loaded or edited.") }
        ProgressBar {
            width: content.width
            visible: settings.job.busy
            value: settings.job.progress
            Accessible.name: qsTr("Counting the bytes")
        }
        ListView {
            id: list

            objectName: "historyBytes"
            width: content.width
            height: 10 * Theme.rowHeight
            clip: true
            model: settings.written
            boundsBehavior: Flickable.StopAtBounds
            T.ScrollBar.vertical: ScrollBar {}
            delegate: Item {
                id: row

                required property var modelData

                width: list.width - 4 * Theme.gap
                height: Theme.rowHeight

                CheckBox {
                    objectName: "record:" + row.modelData.name
                    width: row.width / 2
                    text: row.modelData.name
                    tip: qsTr("Record what ticks write to it")
                    enabled: row.modelData.isComponent
                    on: !dialog.leftOut.includes(row.modelData.name)
                    onSwitched: wanted => settings.setRecorded(row.modelData.name, wanted)
                }
                Rectangle {
                    x: row.width / 2 + Theme.gap
                    y: (row.height - height) / 2
                    width: Math.ceil(row.modelData.share * row.width / 4)
                    height: 2 * Theme.gap
                    color: Theme.faded(Theme.accent, 0.7)
                }
                ValueLabel {
                    objectName: "bytes:" + row.modelData.name
                    x: row.width - width
                    height: row.height
                    text: row.modelData.bytes
                }
            }
        }
    }
}
