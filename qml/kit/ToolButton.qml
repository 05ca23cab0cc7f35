import QtQuick

Button {
    flat: true
    labelled: false
}
