import QtQuick

Label {
    font.family: Theme.valueFamily
}
