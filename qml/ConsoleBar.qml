pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// The console's line, with completion, history and the answer to the last line.
Rectangle {
    id: bar

    required property Inspector inspector
    // The completion picked with the arrow keys, or -1.
    property int picked: -1

    function focusLine() {
        line.forceActiveFocus();
    }

    function show(text: string) {
        line.text = text;
        prompt.hideCompletions();
    }

    function complete(index: int) {
        const rest = line.text.slice(line.cursorPosition);
        line.text = prompt.completed(index) + rest;
        line.cursorPosition = line.length - rest.length;
        prompt.hideCompletions();
    }

    function submit() {
        if (picked >= 0)
            complete(picked);
        else if (prompt.run(line.text))
            line.clear();
    }

    implicitHeight: column.implicitHeight
    color: Theme.window

    Console {
        id: prompt

        inspector: bar.inspector
        onCompletionsChanged: bar.picked = -1
    }
    ColumnLayout {
        id: column

        width: bar.width
        spacing: 0

        Separator {
            Layout.fillWidth: true
        }
        RowLayout {
            spacing: 2 * Theme.gap

            TextField {
                id: line

                objectName: "console"
                Layout.fillWidth: true
                Layout.minimumWidth: 320
                implicitHeight: 30
                icon: "chevron_right"
                font: Theme.valueFont
                placeholderText: qsTr("Type a command, or tick, step, set, add, remove…   Ctrl+L")
                background: null
                Accessible.name: qsTr("Console")
                onTextEdited: prompt.suggest(text.slice(0, cursorPosition))
                onActiveFocusChanged: prompt.hideCompletions()
                Keys.onReturnPressed: bar.submit()
                Keys.onEnterPressed: bar.submit()
                Keys.onTabPressed: event => {
                    if (!choices.visible && length > 0)
                        prompt.suggest(text.slice(0, cursorPosition));
                    event.accepted = prompt.completions.length > 0;
                    if (event.accepted)
                        bar.complete(Math.max(0, bar.picked));
                }
                Keys.onUpPressed: {
                    if (choices.visible)
                        bar.picked = bar.picked <= 0 ? list.count - 1 : bar.picked - 1;
                    else
                        bar.show(prompt.earlier(text));
                }
                Keys.onDownPressed: {
                    if (choices.visible)
                        bar.picked = (bar.picked + 1) % list.count;
                    else
                        bar.show(prompt.later(text));
                }
                Keys.onEscapePressed: {
                    if (choices.visible)
                        prompt.hideCompletions();
                    else if (prompt.busy)
                        prompt.cancel();
                    else
                        bar.forceActiveFocus();
                }

                T.Popup {
                    id: choices

                    x: Math.min(line.cursorRectangle.x - 3 * Theme.gap, line.width - width)
                    y: -height
                    width: 420
                    height: Math.min(list.count, 10) * Theme.rowHeight + 2 * padding
                    padding: Theme.gap
                    visible: prompt.completions.length > 0
                    closePolicy: T.Popup.NoAutoClose
                    background: Surface {}

                    ListView {
                        id: list

                        objectName: "completions"
                        anchors.fill: parent
                        clip: true
                        model: prompt.completions
                        currentIndex: bar.picked
                        highlightMoveDuration: 0
                        T.ScrollBar.vertical: ScrollBar {}
                        delegate: Rectangle {
                            id: choice

                            required property int index
                            required property var modelData

                            width: list.width
                            height: Theme.rowHeight
                            radius: Theme.radius
                            color: index === bar.picked ? Theme.selection : "transparent"

                            ValueLabel {
                                x: 6
                                width: detail.x - 2 * x
                                height: choice.height
                                text: choice.modelData.text
                            }
                            Label {
                                id: detail

                                x: choice.width - width - 3 * Theme.gap
                                width: Math.min(implicitWidth, choice.width * 0.6)
                                height: choice.height
                                text: choice.modelData.detail
                                color: Theme.muted
                            }
                            MouseArea {
                                anchors.fill: parent
                                onClicked: bar.complete(choice.index)
                            }
                        }
                    }
                }
            }
            Button {
                objectName: "stopLine"
                implicitHeight: Theme.rowHeight
                visible: prompt.busy
                text: qsTr("Stop")
                keys: "Esc"
                onClicked: prompt.cancel()
            }
            Icon {
                visible: prompt.reply !== "" && !prompt.busy
                name: prompt.failed ? "error" : "check"
                size: 14
                color: prompt.failed ? Theme.removed : Theme.added
            }
            Label {
                objectName: "consoleReply"
                Layout.maximumWidth: bar.width * 0.6
                Layout.margins: Theme.gap
                Layout.leftMargin: 0
                Layout.rightMargin: 3 * Theme.gap
                text: prompt.reply
                color: prompt.failed ? Theme.removed : Theme.muted
                wrapMode: Text.Wrap
                font: prompt.reply.includes("\n") ? Theme.valueFont : Theme.font
                maximumLineCount: 14
            }
        }
    }
}
