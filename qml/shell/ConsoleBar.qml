import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// The console's line, with completion, history and the answer to the last line.
Rectangle {
    id: bar

    required property Inspector inspector
    // Whether a line has ticks left to run.
    readonly property bool busy: prompt.busy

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
        if (choices.picked >= 0)
            complete(choices.picked);
        else if (prompt.run(line.text))
            line.clear();
    }

    implicitHeight: column.implicitHeight
    color: Theme.window

    Console {
        id: prompt

        inspector: bar.inspector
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
                        bar.complete(Math.max(0, choices.picked));
                }
                Keys.onUpPressed: {
                    if (choices.visible)
                        choices.pickPrevious();
                    else
                        bar.show(prompt.earlier(text));
                }
                Keys.onDownPressed: {
                    if (choices.visible)
                        choices.pickNext();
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

                CompletionPopup {
                    id: choices

                    x: Math.min(line.cursorRectangle.x - 3 * Theme.gap, line.width - width)
                    y: -height
                    completions: prompt.completions
                    onChosen: index => bar.complete(index)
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
