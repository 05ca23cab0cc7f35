import QtQuick
import Oecs.Kit

// The text of one row under one of a list's headings.
Label {
    required property Headings under
    required property int column

    x: under?.cellX[column] ?? 0
    width: under?.cellWidth[column] ?? 0
    height: Theme.rowHeight
    maximumLineCount: 1
}
