import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// The console's line, with completion, history and the answer to the last line.
Rectangle {
    id: bar

    required property Console prompt

    signal scrollbackWanted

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

    function leave() {
        prompt.dismiss();
        forceActiveFocus();
    }

    function submit() {
        if (choices.picked >= 0)
            complete(choices.picked);
        else if (prompt.run(line.text))
            line.clear();
    }

    implicitHeight: column.implicitHeight
    color: Theme.window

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
                implicitHeight: Theme.scaled(30)
                icon: "chevron_right"
                font: Theme.valueFont
                placeholderText: qsTr("Type a command, or tick, step, set, add, remove…   Ctrl+L")
                background: null
                Accessible.name: qsTr("Console")
                onTextEdited: bar.prompt.suggest(text.slice(0, cursorPosition))
                onActiveFocusChanged: bar.prompt.hideCompletions()
                Keys.onReturnPressed: bar.submit()
                Keys.onEnterPressed: bar.submit()
                Keys.onTabPressed: event => {
                    if (!choices.visible && length > 0)
                        bar.prompt.suggest(text.slice(0, cursorPosition));
                    event.accepted = bar.prompt.completions.length > 0;
                    if (event.accepted)
                        bar.complete(Math.max(0, choices.picked));
                }
                Keys.onUpPressed: {
                    if (choices.visible)
                        choices.pickPrevious();
                    else
                        bar.show(bar.prompt.earlier(text));
                }
                Keys.onDownPressed: {
                    if (choices.visible)
                        choices.pickNext();
                    else
                        bar.show(bar.prompt.later(text));
                }
                Keys.onEscapePressed: {
                    if (choices.visible)
                        bar.prompt.hideCompletions();
                    else if (bar.prompt.busy)
                        bar.prompt.cancel();
                    else
                        bar.leave();
                }

                CompletionPopup {
                    id: choices

                    x: Math.min(line.cursorRectangle.x - 3 * Theme.gap, line.width - width)
                    y: -height
                    completions: bar.prompt.completions
                    onChosen: index => bar.complete(index)
                }
            }
            Button {
                objectName: "stopLine"
                implicitHeight: Theme.rowHeight
                visible: bar.prompt.busy
                text: qsTr("Stop")
                keys: "Esc"
                onClicked: bar.prompt.cancel()
            }
            Icon {
                visible: bar.prompt.reply !== "" && !bar.prompt.busy
                name: bar.prompt.failed ? "error" : "check"
                size: 14
                color: bar.prompt.failed ? Theme.removed : Theme.added
            }
            Label {
                id: reply

                objectName: "consoleReply"
                Layout.maximumWidth: bar.width * 0.6
                Layout.margins: Theme.gap
                Layout.leftMargin: 0
                text: bar.prompt.reply
                color: bar.prompt.failed ? Theme.removed : Theme.muted
                wrapMode: Text.Wrap
                font: bar.prompt.reply.includes("\n") ? Theme.valueFont : Theme.font
                maximumLineCount: 14
            }
            ToolButton {
                objectName: "showScrollback"
                Layout.rightMargin: Theme.gap
                labelled: reply.truncated
                text: reply.truncated ? qsTr("Show all") : qsTr("Earlier lines and their answers")
                icon.name: "subject"
                tint: hovered ? Theme.text : Theme.muted
                onClicked: bar.scrollbackWanted()
            }
        }
    }
}
