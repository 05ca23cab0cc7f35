pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// The kept history along the bottom of the window, with the ways to move in it and between its branches.
Rectangle {
    id: bar

    required property Inspector inspector
    required property TimeActions actions
    readonly property TimeTravel travel: inspector.travel
    readonly property Playback playback: inspector.transport.playback

    implicitHeight: Theme.scaled(48)
    color: Theme.window

    Separator { width: bar.width }
    RowLayout {
        anchors.fill: parent
        anchors.leftMargin: Theme.gap
        anchors.rightMargin: Theme.gap
        spacing: 0

        ToolButton {
            objectName: "toStart"
            action: bar.actions.toStart
        }
        ToolButton {
            objectName: "tickBack"
            action: bar.actions.tickBack
        }
        ToolButton {
            objectName: "systemBack"
            action: bar.actions.systemBack
        }
        ToolButton {
            objectName: "systemForward"
            action: bar.actions.systemForward
        }
        ToolButton {
            objectName: "tickForward"
            action: bar.actions.tickForward
        }
        ToolButton {
            objectName: "toPresent"
            action: bar.actions.toPresent
        }
        TimelineStrip {
            id: strip

            objectName: "timeline"
            Layout.fillWidth: true
            Layout.leftMargin: 2 * Theme.gap
            Layout.rightMargin: 2 * Theme.gap
            Layout.preferredHeight: bar.height - 6
            inspector: bar.inspector
            font: Qt.font({family: Theme.valueFamily, pixelSize: Theme.scaled(10)})
            colours: ({
                writes: Theme.faded(Theme.muted, 0.6),
                command: Theme.accent,
                edit: Theme.modified,
                error: Theme.removed,
                hit: Theme.removed,
                fork: Theme.past,
                bookmark: Theme.added,
                loop: Theme.faded(Theme.past, 0.25),
                rule: Theme.outline,
                text: Theme.muted
            })
            clip: true
            Accessible.role: Accessible.Slider
            Accessible.name: qsTr("Timeline")
            Accessible.description: bar.travel.position

            Rectangle {
                x: Math.max(0, strip.head)
                width: strip.width - x
                height: strip.height - Theme.scaled(13)
                visible: bar.travel.inPast
                color: Theme.faded(Theme.window, 0.5)
            }
            Rectangle {
                x: Math.round(pointer.mouseX)
                width: 1
                height: strip.height
                visible: pointer.containsMouse && !pointer.pressed
                color: Theme.outline
            }
            Rectangle {
                objectName: "playhead"
                x: Math.round(strip.head) - 1
                width: 2
                height: strip.height
                radius: 1
                color: bar.travel.inPast ? Theme.past : Theme.text
            }
            MouseArea {
                id: pointer

                // The moment at which a drag with Shift began, or -1.
                property real loopEnd: -1

                function dragTo(x: real) {
                    if (loopEnd >= 0)
                        bar.playback.setLoop(loopEnd, strip.momentAt(x));
                    else
                        bar.travel.scrubTo(strip.momentAt(x));
                }

                anchors.fill: parent
                hoverEnabled: true
                preventStealing: true
                cursorShape: Qt.SizeHorCursor
                acceptedButtons: Qt.LeftButton | Qt.RightButton
                onPressed: mouse => {
                    loopEnd = mouse.modifiers & Qt.ShiftModifier ? strip.momentAt(mouse.x) : -1;
                    dragTo(mouse.x);
                }
                onClicked: mouse => {
                    if (mouse.button === Qt.RightButton)
                        stripMenu.popup(mouse.x, -stripMenu.height);
                }
                onPositionChanged: mouse => {
                    if (pressed)
                        dragTo(mouse.x);
                }
                onWheel: wheel => strip.zoom(wheel.x, Math.pow(1.5, wheel.angleDelta.y / 120))

                Menu {
                    id: stripMenu

                    MenuItem { action: bar.actions.showBookmarks }
                    MenuItem { action: bar.actions.loopFrom }
                    MenuItem { action: bar.actions.loopTo }
                    MenuItem { action: bar.actions.clearLoop }
                }
            }
        }
        ToolButton {
            objectName: "zoomOut"
            visible: strip.zoomed
            text: qsTr("Show the whole history")
            icon.name: "zoom_out"
            onClicked: strip.showAll()
        }
        ToolButton {
            objectName: "clearLoop"
            action: bar.actions.clearLoop
            tint: Theme.past
            tip: qsTr("Playback loops over %1. Click to clear the loop").arg(bar.playback.loopText)
        }
        ToolButton {
            objectName: "bookmarks"
            action: bar.actions.showBookmarks
        }
        ToolButton {
            objectName: "branches"
            labelled: true
            text: bar.travel.branches.length
            tip: qsTr("Branches: the futures that were left for this one")
            tint: bar.travel.branches.length > 0 ? Theme.past : Theme.muted
            icon.name: "call_split"
            Accessible.name: qsTr("Branches")
            onClicked: bar.actions.showBranches.trigger()
        }
        ToolButton {
            objectName: "exportRange"
            action: bar.actions.exportRange
        }
        ToolButton {
            objectName: "historySettings"
            action: bar.actions.settings
        }
    }
    Surface {
        x: Math.max(Theme.gap, Math.min(strip.x + Theme.gap + pointer.mouseX - width / 2, bar.width - width - Theme.gap))
        y: -height - 2
        width: hint.width
        height: Theme.controlHeight
        visible: (pointer.containsMouse || pointer.pressed) && !stripMenu.visible

        Label {
            id: hint

            objectName: "timelineHint"
            width: Math.min(implicitWidth, bar.width - 2 * Theme.gap)
            height: Theme.controlHeight
            padding: 2 * Theme.gap
            text: pointer.pressed && pointer.loopEnd >= 0 ? qsTr("Loop: %1").arg(bar.playback.loopText || qsTr("none"))
                : pointer.pressed ? bar.travel.position : pointer.containsMouse ? strip.describe(pointer.mouseX) : ""
        }
    }
}
