import QtQuick
import Oecs.Kit

Menu {
    id: menu

    required property TimeActions time

    title: qsTr("&Time")
    implicitWidth: Theme.scaled(290)

    Menu {
        title: qsTr("Go")
        implicitWidth: Theme.scaled(290)

        MenuItem { action: menu.time.toStart }
        MenuItem { action: menu.time.tickBack }
        MenuItem { action: menu.time.systemBack }
        MenuItem { action: menu.time.systemForward }
        MenuItem { action: menu.time.tickForward }
        MenuItem { action: menu.time.toPresent }
        MenuSeparator {}
        MenuItem { action: menu.time.goToTick }
        MenuItem { action: menu.time.previousBookmark }
        MenuItem { action: menu.time.nextBookmark }
    }
    MenuItem { action: menu.time.playBackwards }
    MenuItem { action: menu.time.loopFrom }
    MenuItem { action: menu.time.loopTo }
    MenuItem { action: menu.time.clearLoop }
    MenuSeparator {}
    MenuItem { action: menu.time.replayHere }
    MenuItem { action: menu.time.resumeHere }
    MenuSeparator {}
    MenuItem { action: menu.time.showHistory }
    MenuItem { action: menu.time.addBreakpoint }
    MenuItem { action: menu.time.compareTick }
    MenuItem { action: menu.time.compareRecording }
    MenuSeparator {}
    MenuItem { action: menu.time.showBookmarks }
    MenuItem { action: menu.time.showBranches }
    MenuItem { action: menu.time.exportRange }
    MenuItem { action: menu.time.settings }
}
