pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// The manual of this version, page by page.
Dialog {
    id: dialog

    property string page: "inspector.md"

    function follow(link: string) {
        const whole = link.startsWith("#") ? page + link : link;
        const position = manual.show(body.textDocument, whole, Theme.accent, Theme.valueFamily);
        if (position >= 0) {
            page = whole.split("#")[0];
            sheet.contentY = position === 0 ? 0 : Math.max(0, Math.min(body.positionToRectangle(position).y, body.height - sheet.height));
        } else if (link.startsWith("https://")) {
            Qt.openUrlExternally(link);
        }
    }

    implicitWidth: Math.min(Theme.scaled(1040), parent.width - 8 * Theme.gap)
    contentHeight: parent.height - Theme.scaled(160)
    title: qsTr("The manual of oecs %1").arg(Qt.application.version)
    onAboutToShow: follow(page)
    buttons: Button {
        text: qsTr("Close")
        primary: true
        onClicked: dialog.close()
    }

    Manual { id: manual }
    ListView {
        id: contents

        width: Theme.scaled(220)
        height: dialog.contentHeight
        clip: true
        boundsBehavior: Flickable.StopAtBounds
        activeFocusOnTab: true
        model: dialog.visible ? manual.pages : []
        Accessible.name: qsTr("Pages")
        Keys.onReturnPressed: dialog.follow(model[currentIndex].file)
        T.ScrollBar.vertical: ScrollBar {}
        delegate: ListRow {
            required property var modelData

            objectName: "page:" + modelData.file
            width: contents.width
            height: Theme.rowHeight
            text: modelData.title
            symbol: "description"
            selected: dialog.page === modelData.file
            focused: ListView.isCurrentItem && contents.activeFocus
            onClicked: dialog.follow(modelData.file)
        }
    }
    Flickable {
        id: sheet

        x: contents.width + 3 * Theme.gap
        width: dialog.availableWidth - x
        height: dialog.contentHeight
        contentHeight: body.height
        clip: true
        focus: true
        boundsBehavior: Flickable.StopAtBounds
        Keys.onUpPressed: contentY = Math.max(0, contentY - height / 4)
        Keys.onDownPressed: contentY = Math.max(0, Math.min(contentHeight - height, contentY + height / 4))
        T.ScrollBar.vertical: ScrollBar {}

        TextEdit {
            id: body

            objectName: "manualText"
            width: sheet.width - 4 * Theme.gap
            textFormat: TextEdit.MarkdownText
            wrapMode: TextEdit.Wrap
            readOnly: true
            selectByMouse: true
            font: Qt.font({family: Theme.family, pixelSize: Theme.fontSize, preferShaping: false})
            color: Theme.text
            selectionColor: Theme.accent
            selectedTextColor: Theme.accentText
            onLinkActivated: link => Qt.callLater(dialog.follow, link)
        }
    }
}
