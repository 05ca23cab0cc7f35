import QtQuick
import QtQuick.Templates as T
import Oecs.Kit

// Text to read and copy, such as an error with its stack.
Item {
    id: pane

    property string text
    // Whether it scrolls to the end as the text grows.
    property bool followsEnd: false

    Flickable {
        anchors.fill: parent
        contentHeight: body.height
        clip: true
        onContentHeightChanged: {
            if (pane.followsEnd)
                contentY = Math.max(0, contentHeight - height);
        }
        boundsBehavior: Flickable.StopAtBounds
        T.ScrollBar.vertical: ScrollBar {}

        TextEdit {
            id: body

            width: pane.width
            padding: 2 * Theme.gap
            rightPadding: 10 * Theme.gap
            text: pane.text
            textFormat: TextEdit.PlainText
            wrapMode: TextEdit.Wrap
            readOnly: true
            selectByMouse: true
            font: Theme.valueFont
            color: Theme.text
            selectionColor: Theme.accent
            selectedTextColor: Theme.accentText
            Accessible.role: Accessible.StaticText
            Accessible.name: pane.text
        }
    }
    ToolButton {
        objectName: "copy:" + pane.objectName
        x: pane.width - width - 3 * Theme.gap
        y: Theme.gap
        text: qsTr("Copy this text")
        icon.name: "content_copy"
        onClicked: {
            body.selectAll();
            body.copy();
            body.deselect();
        }
    }
}
