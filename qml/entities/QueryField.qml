import QtQuick
import Oecs.Kit
import Oecs.Models

// A field for query text, with completion and the fault underlined. Show `error` near it, or leave that to its tooltip.
TextField {
    id: field

    required property Inspector inspector
    // The last text that was right. Words that name no component search labels.
    readonly property string query: input.query
    readonly property string error: input.error
    readonly property bool completing: choices.visible

    // Enter, or Down, with no completion to pick.
    signal submitted
    // Escape, with nothing left to close or clear. The field has given up the focus.
    signal escaped

    function complete(index: int) {
        const rest = text.slice(cursorPosition);
        text = text.slice(0, input.completionStart) + input.completions[index].text + rest;
        cursorPosition = length - rest.length;
        input.hideCompletions();
    }

    function submit() {
        if (choices.picked >= 0) {
            complete(choices.picked);
            return;
        }
        input.hideCompletions();
        submitted();
    }

    // The cursor's place changes whenever the text scrolls, so a binding that passes it stays true.
    function edgeOf(position: int, cursor: rect): real {
        return Math.max(leftPadding, Math.min(width - rightPadding, positionToRectangle(Math.min(position, length)).x
                                              + cursor.x - positionToRectangle(cursorPosition).x));
    }

    icon: "search"
    font: Theme.valueFont
    invalid: error !== "" && !completing
    placeholderText: qsTr("Query or name")
    tip: error !== "" ? error : qsTr("A query, such as Card, !InDeck, Card.rank >= 10, or words of a label")
    Accessible.name: placeholderText
    Accessible.description: error
    onTextChanged: input.text = text
    onTextEdited: {
        input.text = text;
        if (/[\w.]$/.test(text.slice(0, cursorPosition)) || /[=<>] ?$/.test(text.slice(0, cursorPosition)))
            input.suggest(cursorPosition);
        else
            input.hideCompletions();
    }
    onActiveFocusChanged: input.hideCompletions()
    Keys.onReturnPressed: submit()
    Keys.onEnterPressed: submit()
    Keys.onTabPressed: event => {
        event.accepted = completing;
        if (completing)
            complete(Math.max(0, choices.picked));
    }
    Keys.onUpPressed: {
        if (completing)
            choices.pickPrevious();
    }
    Keys.onDownPressed: {
        if (completing)
            choices.pickNext();
        else
            submitted();
    }
    Keys.onSpacePressed: event => {
        event.accepted = (event.modifiers & Qt.ControlModifier) !== 0;
        if (event.accepted)
            input.suggest(cursorPosition);
    }
    Keys.onEscapePressed: event => {
        event.accepted = length > 0 || completing;
        if (completing) {
            input.hideCompletions();
        } else if (length > 0) {
            clear();
        } else {
            focus = false;
            escaped();
        }
    }

    QueryInput {
        id: input

        inspector: field.inspector
    }
    Rectangle {
        objectName: "queryFault"
        x: field.edgeOf(input.errorStart, field.cursorRectangle)
        y: field.height - 5
        width: Math.max(6, field.edgeOf(input.errorEnd, field.cursorRectangle) - x)
        height: 2
        visible: field.invalid
        color: Theme.removed
    }
    CompletionPopup {
        id: choices

        y: field.height + 2
        width: Math.max(field.width, 320)
        margins: Theme.gap
        completions: input.completions
        onChosen: index => field.complete(index)
    }
}
