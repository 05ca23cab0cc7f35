import QtQuick
import QtQuick.Templates as T
import Oecs.Kit

// Shows a live value, and holds still while it has the focus. Enter commits and Escape reverts.
TextField {
    id: field

    required property string value
    // For drafts, which no one else sees: leaving the field is as good as Enter.
    property bool commitsOnLeaving: false
    property string error
    property bool edited: false

    // The handler refuses the text by setting `error`.
    signal submitted(string typed)
    signal finished

    function revert() {
        edited = false;
        error = "";
        text = value;
        cursorPosition = 0;
    }

    function submit() {
        // Qt cuts off whatever is pasted beyond this length.
        if (edited && length >= maximumLength)
            error = qsTr("This field holds fewer than %1 characters. Use Paste JSON for a longer text").arg(maximumLength);
        else if (edited)
            submitted(text);
        if (error === "")
            revert();
    }

    // The parent takes the focus, so that Tab goes on from here while Space and Ctrl+Z reach the window.
    function finish() {
        submit();
        if (error === "") {
            parent.forceActiveFocus();
            finished();
        }
    }

    font: Theme.valueFont
    invalid: error !== ""
    Component.onCompleted: revert()
    onValueChanged: {
        if (!activeFocus && !edited)
            revert();
    }
    onTextEdited: {
        edited = true;
        error = "";
    }
    onActiveFocusChanged: {
        if (activeFocus)
            selectAll();
        else if (commitsOnLeaving)
            submit();
        else if (focusReason !== Qt.ActiveWindowFocusReason)
            revert();
    }
    Keys.onReturnPressed: finish()
    Keys.onEnterPressed: finish()
    Keys.onEscapePressed: {
        revert();
        parent.forceActiveFocus();
    }

    T.Popup {
        y: field.height + 2
        width: 300
        height: reason.implicitHeight + 2 * padding
        padding: 6
        margins: Theme.gap
        visible: field.invalid && field.visible && field.Window.window !== null
        closePolicy: T.Popup.NoAutoClose
        background: Surface {
            border.color: Theme.removed
        }

        Label {
            id: reason

            objectName: "fieldError"
            width: 288
            text: field.error
            color: Theme.removed
            wrapMode: Text.Wrap
            maximumLineCount: 6
        }
    }
}
