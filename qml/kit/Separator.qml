import QtQuick

Rectangle {
    property bool vertical: false

    implicitWidth: vertical ? 1 : 18
    implicitHeight: vertical ? 18 : 1
    color: Theme.border
}
