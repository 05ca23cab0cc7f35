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
    // Whether the console is running a long `tick N`.
    property bool consoleTicks: false
    readonly property bool running: transport.running || consoleTicks

    implicitHeight: 38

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
        Button {
            objectName: "play"
            Layout.preferredWidth: 78
            action: bar.actions.play
            primary: true
        }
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
            Layout.preferredWidth: 64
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
                : bar.inspector.travel.needsResuming ? bar.inspector.travel.position
                : bar.inspector.travel.inPast ? qsTr("%1 · a tick or edit here starts a branch").arg(bar.inspector.travel.position)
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
        ValueLabel {
            objectName: "tick"
            text: bar.transport.tick
            color: bar.inspector.travel.inPast ? Theme.past : Theme.text
        }
        Label {
            objectName: "presentTick"
            visible: bar.inspector.travel.inPast
            text: qsTr("of %1").arg(bar.inspector.travel.presentTick)
            color: Theme.muted
        }
        Badge {
            objectName: "state"
            Layout.leftMargin: Theme.gap
            Layout.preferredWidth: 72
            Layout.preferredHeight: 20
            text: bar.running ? qsTr("RUNNING") : bar.inspector.travel.inPast ? qsTr("PAST") : qsTr("PAUSED")
            tint: bar.running ? Theme.added : bar.inspector.travel.inPast ? Theme.past : Theme.modified
        }
    }
}
