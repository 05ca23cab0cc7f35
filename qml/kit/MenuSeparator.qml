import QtQuick
import QtQuick.Templates as T

T.MenuSeparator {
    implicitWidth: 200
    implicitHeight: 2 * Theme.gap + 1
    padding: Theme.gap
    contentItem: Separator {}
}
