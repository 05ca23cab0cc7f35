import QtQuick
import Oecs.Kit

// Shows `value`, and asks for another on Enter or when it loses the focus.
TextField {
    id: field

    property string value

    signal committed(string wanted)

    onValueChanged: {
        text = value;
        invalid = false;
        if (!activeFocus)
            cursorPosition = 0;
    }
    onEditingFinished: {
        if (text === value) {
            invalid = false;
            return;
        }
        committed(text);
        if (!invalid)
            text = value;
    }
    Keys.onShortcutOverride: event => event.accepted = event.key === Qt.Key_Escape && text !== value
    Keys.onEscapePressed: event => {
        event.accepted = text !== value;
        text = value;
        invalid = false;
    }
}
