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
    // A binding would loop: the list gives its current item the focus, from which the menu takes its index.
    onCurrentIndexChanged: {
        const list = contentItem as ListView;
        list.currentIndex = currentIndex;
    }
    contentItem: ListView {
        implicitHeight: contentHeight
        model: control.contentModel
        currentIndex: -1
        interactive: contentHeight > height
        clip: true
    }
}
