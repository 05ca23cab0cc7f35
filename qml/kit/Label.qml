import QtQuick

// Text that is never taken for markup.
Text {
    color: Theme.text
    font.family: Theme.family
    font.pixelSize: Theme.font.pixelSize
    textFormat: Text.PlainText
    elide: Text.ElideRight
    verticalAlignment: Text.AlignVCenter
    Accessible.role: Accessible.StaticText
    Accessible.name: text
}
