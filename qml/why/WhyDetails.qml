pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// The chosen write of the Why panel: its loops, its call stack, the source around it, and what can be done with it.
Item {
    id: details

    required property WhyModel answer
    required property CodeEditor editor
    property int linesAround: 3
    readonly property var facts: answer.details
    // The call whose source is shown.
    property int frame: 0
    readonly property var call: facts.stack[frame] ?? {text: "", file: "", line: 0}

    signal moduleWanted

    implicitHeight: column.implicitHeight + 2 * Theme.gap
    clip: true
    onFactsChanged: frame = facts.frame

    Separator { width: details.width }
    SourceExcerpt {
        id: excerpt

        file: details.call.file
        line: details.call.line
        around: details.linesAround
    }
    ColumnLayout {
        id: column

        x: 2 * Theme.gap
        y: Theme.gap
        width: details.width - 2 * x
        spacing: Theme.gap

        RowLayout {
            visible: details.facts.stack.length > 0
            spacing: 0

            ComboBox {
                objectName: "whyStack"
                Layout.fillWidth: true
                Layout.rightMargin: Theme.gap
                tip: qsTr("The call stack of the write")
                model: details.facts.stack.map(one => one.text)
                displayText: details.call.text
                onActivated: index => details.frame = index
            }
            ToolButton {
                objectName: "whyEdit"
                enabled: details.call.file !== ""
                text: qsTr("Open this line in your editor")
                icon.name: "code"
                onClicked: details.editor.open(details.call.file, details.call.line)
            }
            ToolButton {
                objectName: "whyDebug"
                enabled: details.facts.canDebug
                text: qsTr("Debug this write in gdb")
                icon.name: "bug_report"
                onClicked: details.answer.debug(false)
            }
            ToolButton {
                objectName: "whyCopyDebug"
                enabled: details.facts.canDebug
                text: qsTr("Copy the command that debugs this write")
                icon.name: "content_copy"
                onClicked: details.answer.debug(true)
            }
        }
        Label {
            objectName: "whyNote"
            Layout.fillWidth: true
            visible: text !== ""
            text: details.facts.note !== "" || excerpt.file === "" || excerpt.lines.length > 0 ? details.facts.note
                : qsTr("%1 cannot be read, or has no such line any more.").arg(excerpt.file)
            color: details.facts.isTrouble ? Theme.modified : Theme.muted
            wrapMode: Text.Wrap
            maximumLineCount: 6
        }
        Button {
            objectName: "whyModule"
            visible: details.facts.lacksCode
            text: qsTr("Choose the game's module…")
            onClicked: details.moduleWanted()
        }
        Button {
            objectName: "whyFollowNaN"
            visible: details.facts.isNaN
            text: qsTr("Follow the NaN back")
            onClicked: details.answer.followNaN()
        }
        Flickable {
            id: source

            objectName: "whySource"
            Layout.fillWidth: true
            implicitHeight: lines.height
            visible: excerpt.lines.length > 0
            contentWidth: lines.width
            clip: true
            boundsBehavior: Flickable.StopAtBounds
            flickableDirection: Flickable.HorizontalFlick

            Column {
                id: lines

                Repeater {
                    model: excerpt.lines.length

                    ValueLabel {
                        id: code

                        required property int index
                        readonly property int number: excerpt.firstLine + index

                        width: Math.max(implicitWidth, source.width)
                        text: String(number).padStart(4) + "  " + (excerpt.lines[index] ?? "")
                        color: number === excerpt.line ? Theme.text : Theme.muted
                        font.pixelSize: Theme.smallFont.pixelSize

                        Rectangle {
                            anchors.fill: parent
                            z: -1
                            visible: code.number === excerpt.line
                            color: Theme.selection
                        }
                    }
                }
            }
        }
        Flow {
            Layout.fillWidth: true
            visible: details.facts.loops.length > 0
            spacing: 2 * Theme.gap

            Label {
                text: qsTr("In a loop on")
                color: Theme.muted
            }
            Repeater {
                model: details.facts.loops

                EntityLink {
                    required property var modelData

                    objectName: "whyLoop:" + modelData.entity
                    activeFocusOnTab: true
                    text: modelData.label
                    onFollowed: details.answer.inspector.selection.select(modelData.entity)
                }
            }
        }
    }
}
