pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

MenuBar {
    id: bar

    required property Inspector inspector
    required property Actions actions
    required property FileFlow files

    Menu {
        title: qsTr("&File")

        SourceMenu {
            title: qsTr("New world")
            sources: bar.inspector.document.games
            files: bar.files
        }
        MenuItem { action: bar.actions.open }
        SourceMenu {
            title: qsTr("Open recent")
            sources: bar.inspector.document.recent
            files: bar.files
        }
        SourceMenu {
            title: qsTr("Open sample")
            sources: bar.inspector.document.samples
            files: bar.files
        }
        SourceMenu {
            id: attachMenu

            title: qsTr("Attach to a running game")
            sources: running.sources
            whenEmpty: qsTr("No game is running")
            files: bar.files
        }
        MenuItem { action: bar.actions.importTables }
        MenuItem { action: bar.actions.mergeLevel }
        MenuSeparator {}
        MenuItem { action: bar.actions.save }
        MenuItem { action: bar.actions.saveAs }
        MenuItem { action: bar.actions.saveSelection }
        MenuItem { action: bar.actions.saveMatches }
        MenuSeparator {}
        MenuItem { action: bar.actions.chooseGame }
        MenuItem { action: bar.actions.reloadModule }
        MenuItem { action: bar.actions.reloadReport }
        MenuSeparator {}
        MenuItem { action: bar.actions.close }
        MenuItem { action: bar.actions.quit }
        OfferedItems { actions: bar.actions; menu: "File" }
    }
    Menu {
        title: qsTr("&Edit")
        implicitWidth: Theme.scaled(380)

        MenuItem { action: bar.actions.undo }
        MenuItem { action: bar.actions.redo }
        MenuSeparator {}
        MenuItem { action: bar.actions.copy }
        MenuItem { action: bar.actions.copyEntities }
        MenuItem { action: bar.actions.paste }
        MenuItem { action: bar.actions.pasteOnto }
        MenuSeparator {}
        MenuItem { action: bar.actions.create }
        MenuItem { action: bar.actions.duplicate }
        MenuItem { action: bar.actions.addComponent }
        MenuItem { action: bar.actions.destroySelected }
        OfferedItems { actions: bar.actions; menu: "Edit" }
    }
    Menu {
        title: qsTr("&Run")

        MenuItem { action: bar.actions.play }
        MenuItem { action: bar.actions.fastForward }
        MenuSeparator {}
        MenuItem { action: bar.actions.stepLogical }
        MenuItem { action: bar.actions.stepTimed }
        MenuItem { action: bar.actions.stepSystem }
        MenuItem { action: bar.actions.drain }
        OfferedItems { actions: bar.actions; menu: "Run" }
    }
    TimeMenu {
        time: bar.actions.time

        OfferedItems { actions: bar.actions; menu: "Time" }
    }
    Menu {
        title: qsTr("&View")
        implicitWidth: Theme.scaled(290)

        MenuItem { action: bar.actions.showPalette }
        Menu {
            title: qsTr("Panels")
            enabled: bar.inspector.document.isOpen

            Repeater {
                model: bar.actions.dock.panels
                delegate: MenuItem {
                    required property Panel modelData

                    implicitHeight: Theme.rowHeight
                    text: modelData.title
                    icon.name: modelData.dock.revision >= 0 && modelData.dock.isOpen(modelData) ? "check" : ""
                    enabled: modelData.applies
                    onTriggered: modelData.raised()
                }
            }
        }
        LayoutMenu { actions: bar.actions }
        MenuItem { action: bar.actions.maximise }
        MenuSeparator {}
        MenuItem { action: bar.actions.back }
        MenuItem { action: bar.actions.forward }
        MenuSeparator {}
        MenuItem { action: bar.actions.goToQuery }
        MenuItem { action: bar.actions.goToEntities }
        MenuItem { action: bar.actions.goToConsole }
        MenuSeparator {}
        MenuItem { action: bar.actions.switchTheme }
        MenuItem { action: bar.actions.largerText }
        MenuItem { action: bar.actions.smallerText }
        MenuItem { action: bar.actions.usualText }
        OfferedItems { actions: bar.actions; menu: "View" }
    }
    Menu {
        title: qsTr("&Help")

        MenuItem { action: bar.actions.showManual }
        MenuItem { action: bar.actions.showKeys }
        MenuItem {
            objectName: "showHelp"
            action: bar.actions.showLines
        }
        MenuSeparator {}
        MenuItem { action: bar.actions.showAbout }
    }

    RunningGames {
        id: running

        active: attachMenu.visible
    }
}
