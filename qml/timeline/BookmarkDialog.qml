pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// Marks the moment shown with a note, and lists the bookmarks to go to, reword or delete.
Dialog {
    id: dialog

    required property TimeTravel travel
    required property Bookmarks bookmarks

    function mark() {
        bookmarks.mark(note.text);
        close();
    }

    objectName: "bookmarkDialog"
    title: qsTr("Bookmarks")
    unscaledWidth: 600
    contentHeight: content.implicitHeight
    onAboutToShow: {
        travel.pauseWanted();
        note.text = bookmarks.shownNote();
        note.selectAll();
        note.forceActiveFocus();
    }
    buttons: Button {
        objectName: "closeBookmarks"
        text: qsTr("Close")
        onClicked: dialog.close()
    }

    Column {
        id: content

        width: dialog.availableWidth
        spacing: 3 * Theme.gap

        RowLayout {
            width: content.width
            spacing: 2 * Theme.gap

            TextField {
                id: note

                objectName: "bookmarkNote"
                Layout.fillWidth: true
                placeholderText: qsTr("A note for %1").arg(dialog.travel.position)
                onAccepted: dialog.mark()
            }
            Button {
                objectName: "addBookmark"
                text: qsTr("Bookmark")
                icon.name: "flag"
                keys: "Enter"
                primary: true
                onClicked: dialog.mark()
            }
        }
        ListView {
            id: list

            objectName: "bookmarkList"
            width: content.width
            height: Math.min(count, 8) * Theme.barHeight
            visible: count > 0
            clip: true
            // The model is the count, so that a row keeps the focus when a note changes.
            model: dialog.visible ? dialog.bookmarks.entries.length : 0
            boundsBehavior: Flickable.StopAtBounds
            T.ScrollBar.vertical: ScrollBar {}
            delegate: RowLayout {
                id: row

                required property int index
                readonly property var entry: dialog.bookmarks.entries[index] ?? {moment: -1, place: "", note: ""}

                width: list.width - 3 * Theme.gap
                height: Theme.barHeight
                spacing: 2 * Theme.gap

                EntityLink {
                    objectName: "bookmark:" + row.index
                    Layout.preferredWidth: Theme.scaled(180)
                    text: row.entry.place
                    enabled: row.entry.moment >= 0
                    activeFocusOnTab: true
                    onFollowed: {
                        dialog.travel.goTo(row.entry.moment);
                        dialog.close();
                    }
                }
                ValueField {
                    objectName: "bookmarkNote:" + row.index
                    Layout.fillWidth: true
                    value: row.entry.note
                    placeholderText: qsTr("No note")
                    font: Theme.font
                    quiet: true
                    commitsOnLeaving: true
                    onSubmitted: typed => dialog.bookmarks.setNote(row.index, typed)
                }
                ToolButton {
                    objectName: "removeBookmark:" + row.index
                    text: qsTr("Delete the bookmark")
                    icon.name: "delete_outline"
                    onClicked: dialog.bookmarks.remove(row.index)
                }
            }
        }
    }
}
