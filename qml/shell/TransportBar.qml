import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

Item {
    id: bar

    required property Inspector inspector
    required property Actions actions
    required property FileFlow files
    readonly property Transport transport: inspector.transport
    readonly property Playback playback: transport.playback
    readonly property TimeTravel travel: inspector.travel
    // Whether the console is running a long `tick N`.
    property bool consoleTicks: false
    readonly property bool running: transport.running || consoleTicks

    implicitHeight: Theme.scaled(38)

    Connections {
        target: bar.actions.time

        function onTickWanted() {
            tick.forceActiveFocus();
        }
    }
    TextMetrics {
        id: digits

        font: Theme.valueFont
        text: "0".repeat(Math.max(4, tick.text.length + 1))
    }
    RowLayout {
        anchors.fill: parent
        anchors.leftMargin: Theme.gap
        anchors.rightMargin: 3 * Theme.gap
        spacing: 6

        ToolButton {
            objectName: "worldMenu"
            Layout.preferredWidth: name.width + 36
            text: qsTr("Start another game")
            onClicked: games.open()

            Label {
                id: name

                x: 2 * Theme.gap
                width: Math.min(implicitWidth, 200)
                height: parent.height
                text: bar.inspector.document.title
                font: Theme.titleFont
            }
            Icon {
                x: name.x + name.width + Theme.gap
                height: parent.height
                name: "expand_more"
            }
            SourceMenu {
                id: games

                y: Theme.controlHeight + 2
                sources: bar.inspector.document.games
                files: bar.files
            }
        }
        Separator { vertical: true }
        ToolButton {
            objectName: "playBackwards"
            text: bar.actions.time.playBackwards.text
            keys: "Shift+Space"
            enabled: bar.actions.time.playBackwards.enabled
            onClicked: bar.transport.toggleBackwards()

            Icon {
                anchors.centerIn: parent
                name: "play_arrow"
                rotation: 180
                color: bar.playback.backwards ? Theme.past : Theme.text
            }
        }
        Button {
            objectName: "play"
            Layout.preferredWidth: Theme.scaled(78)
            action: bar.actions.play
            primary: true
            tip: !bar.running && (bar.travel.inPast || !bar.transport.canTick || bar.playback.loopText !== "")
                 ? qsTr("Play back what was recorded") : ""
        }
        ComboBox {
            readonly property var speeds: [0.1, 0.25, 0.5, 1, 2, 4, 8, 16]

            objectName: "playbackSpeed"
            Layout.preferredWidth: Theme.scaled(64)
            quiet: true
            tip: qsTr("How fast the past is played back")
            model: speeds.map(speed => speed + "×")
            currentIndex: speeds.indexOf(bar.playback.speed)
            onActivated: index => bar.playback.speed = speeds[index]
        }
        Separator { vertical: true }
        ToolButton {
            objectName: "stepLogical"
            action: bar.actions.stepLogical
            labelled: true
            tip: qsTr("Run one tick in which no time passes")
        }
        Separator { vertical: true }
        ToolButton {
            objectName: "stepTimed"
            action: bar.actions.stepTimed
            labelled: true
            tip: qsTr("Run one tick of dt seconds")
        }
        Label {
            text: "dt"
            color: Theme.muted
        }
        ValueField {
            objectName: "deltaTime"
            Layout.preferredWidth: Theme.scaled(Math.min(110, Math.max(64, 16 + 8 * value.length)))
            tip: qsTr("Seconds in each timed tick, stepped or played")
            value: bar.transport.deltaTime
            onSubmitted: typed => error = bar.transport.setDeltaTime(typed)
        }
        Separator { vertical: true }
        ToolButton {
            objectName: "stepSystem"
            action: bar.actions.stepSystem
            labelled: true
            tip: qsTr("Run the next system alone")
        }
        Label {
            objectName: "nextStep"
            Layout.fillWidth: true
            text: !bar.transport.canTick ? bar.transport.whyStill
                : bar.travel.needsResuming && !bar.travel.mayResume
                  ? qsTr("%1 · this game goes on only from the present").arg(bar.travel.position)
                : bar.travel.needsResuming ? bar.travel.position
                : bar.travel.inPast ? qsTr("%1 · a tick or edit here starts a branch").arg(bar.travel.position)
                : bar.transport.nextSystem === "" ? ""
                : qsTr("next: %1").arg(bar.transport.nextSystem)
            color: bar.transport.canTick ? Theme.muted : Theme.modified

            HoverHandler { id: hover }
            Tip {
                text: bar.transport.whyStill
                wanted: hover.hovered
            }
        }
        Button {
            objectName: "chooseGame"
            visible: enabled
            action: bar.actions.chooseGame
            tip: qsTr("Open this file again with its game's module, so that it can tick")
        }
        Label {
            objectName: "tickWord"
            text: bar.transport.midTick && !bar.running ? qsTr("in tick") : qsTr("tick")
            color: Theme.muted
        }
        ValueField {
            id: tick

            objectName: "tick"
            Layout.preferredWidth: Math.min(digits.advanceWidth + leftPadding + rightPadding, Theme.scaled(180))
            tip: qsTr("The tick shown. Type another to go there")
            keys: "Ctrl+G"
            value: bar.transport.tick
            color: bar.travel.inPast ? Theme.past : Theme.text
            onSubmitted: typed => error = bar.travel.goToNamed(typed)
        }
        Label {
            objectName: "presentTick"
            visible: bar.travel.inPast
            text: (bar.travel.beforeRestart ? qsTr("of %1, before a restart") : qsTr("of %1")).arg(bar.travel.lastTick)
            color: Theme.muted
        }
        Badge {
            objectName: "state"
            Layout.leftMargin: Theme.gap
            Layout.preferredWidth: Theme.scaled(76)
            Layout.preferredHeight: Theme.scaled(20)
            text: bar.playback.playing ? qsTr("PLAYBACK")
                : bar.running ? qsTr("RUNNING") : bar.travel.inPast ? qsTr("PAST") : qsTr("PAUSED")
            tint: bar.playback.playing ? Theme.past : bar.running ? Theme.added : bar.travel.inPast ? Theme.past : Theme.modified
        }
    }
}
