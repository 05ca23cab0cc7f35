import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

Flickable {
    id: page

    required property Inspector inspector
    required property FileFlow files

    objectName: "startPage"
    contentHeight: column.y + column.height + 8 * Theme.gap
    boundsBehavior: Flickable.StopAtBounds
    clip: true
    onVisibleChanged: crashed.refresh()
    Component.onCompleted: crashed.refresh()

    LeftHistories { id: crashed }
    Question {
        id: discarding

        property string source

        objectName: "discardHistoryDialog"
        parent: page
        title: qsTr("Discard this history?")
        text: qsTr("%1 will be deleted, and cannot be had again.").arg(source)
        subject: "History"
        saveText: qsTr("Open it")
        onSaveChosen: page.files.open(source)
        onDiscardChosen: {
            const refusal = crashed.discard(source);
            if (refusal !== "")
                page.inspector.notices.show(Notices.Error, refusal);
        }
    }
    RunningGames {
        id: running

        active: page.visible
    }
    ColumnLayout {
        id: column

        x: Math.round((page.width - width) / 2)
        y: Math.max(8 * Theme.gap, Math.round((page.height - height) * 0.4))
        width: 840
        spacing: 8 * Theme.gap

        RowLayout {
            spacing: 4 * Theme.gap

            Image {
                source: "qrc:/oecs/icons/oecs.svg"
                sourceSize.width: 56
                sourceSize.height: 56
            }
            Column {
                Layout.fillWidth: true
                spacing: Theme.gap

                Label {
                    text: qsTr("oecs inspector")
                    font: Theme.displayFont
                }
                Label {
                    text: qsTr("Watch a world change, step it and edit it. Drop a game module, snapshot, recording or table here.")
                    color: Theme.muted
                }
            }
            Button {
                objectName: "importFile"
                implicitHeight: Theme.barHeight
                text: qsTr("Import…")
                tip: qsTr("Make a world from CSV or MasterMemory tables")
                icon.name: "table_chart"
                keys: "Ctrl+I"
                onClicked: page.files.importWanted([])
            }
            Button {
                objectName: "openFile"
                implicitHeight: Theme.barHeight
                text: qsTr("Open…")
                icon.name: "folder_open"
                keys: "Ctrl+O"
                primary: true
                onClicked: page.files.chooseAndOpen()
            }
        }
        SourceGrid {
            Layout.fillWidth: true
            visible: sources.length > 0
            kind: "left"
            title: qsTr("Histories left by a crash")
            icon: "restore"
            sources: crashed.sources
            whenEmpty: ""
            discardable: true
            onChosen: source => page.files.open(source)
            onDiscardWanted: source => {
                discarding.source = source;
                discarding.open();
            }
        }
        SourceGrid {
            Layout.fillWidth: true
            kind: "running"
            title: qsTr("Attach to a running game")
            icon: "link"
            sources: running.sources
            whenEmpty: qsTr("A game that has an oecs::Agent appears here while it runs.")
            onChosen: source => page.files.open(source)
        }
        SourceGrid {
            Layout.fillWidth: true
            kind: "game"
            detailLines: 4
            title: qsTr("Start a game")
            icon: "videogame_asset"
            sources: page.inspector.document.games
            whenEmpty: qsTr("No game is built in or installed.")
            onChosen: source => page.files.open(source)
        }
        SourceGrid {
            Layout.fillWidth: true
            kind: "sample"
            title: qsTr("Sample snapshots and recordings")
            icon: "photo_camera"
            sources: page.inspector.document.samples
            whenEmpty: qsTr("This build has no samples.")
            onChosen: source => page.files.open(source)
        }
        SourceGrid {
            Layout.fillWidth: true
            kind: "recent"
            title: qsTr("Recent files")
            icon: "history"
            sources: page.inspector.document.recent
            whenEmpty: qsTr("Files that you open or save appear here.")
            onChosen: source => page.files.open(source)
        }
    }
}
