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
    }
    Menu {
        title: qsTr("&Edit")
        implicitWidth: 380

        MenuItem { action: bar.actions.undo }
        MenuItem { action: bar.actions.redo }
        MenuSeparator {}
        MenuItem { action: bar.actions.copy }
        MenuItem { action: bar.actions.paste }
        MenuItem { action: bar.actions.pasteOnto }
        MenuSeparator {}
        MenuItem { action: bar.actions.create }
        MenuItem { action: bar.actions.duplicate }
        MenuItem { action: bar.actions.addComponent }
        MenuItem { action: bar.actions.destroySelected }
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
    }
    TimeMenu { time: bar.actions.time }
    Menu {
        title: qsTr("&View")

        MenuItem { action: bar.actions.showPalette }
        MenuSeparator {}
        MenuItem { action: bar.actions.back }
        MenuItem { action: bar.actions.forward }
        MenuSeparator {}
        MenuItem { action: bar.actions.goToQuery }
        MenuItem { action: bar.actions.goToEntities }
        MenuItem { action: bar.actions.goToConsole }
        MenuSeparator {}
        MenuItem { action: bar.actions.switchTheme }
    }
    Menu {
        title: qsTr("&Help")

        MenuItem { action: bar.actions.showKeys }
        MenuItem {
            objectName: "showHelp"
            text: qsTr("Console lines")
            icon.name: "help_outline"
            onTriggered: help.open()
        }
    }

    HelpDialog {
        id: help

        parent: bar.actions.parent
    }
}
