import QtQuick

Label {
    font.family: Theme.valueFamily
    font.preferShaping: false
}
