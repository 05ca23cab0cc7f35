import QtQuick
import QtQuick.Templates as T

T.Menu {
    id: control

    implicitWidth: Theme.scaled(260)
    implicitHeight: implicitContentHeight + topPadding + bottomPadding
    padding: Theme.gap
    margins: Theme.gap
    overlap: 2
    delegate: MenuItem {}
    background: Surface {}
    contentItem: ListView {
        implicitHeight: contentHeight
        model: control.contentModel
        currentIndex: control.currentIndex
        interactive: contentHeight > height
        clip: true
    }
}
