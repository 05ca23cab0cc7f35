import QtQuick
import Oecs.Models

// The pointer over one of the Profiler's charts: a click goes to the moment there, and the wheel zooms.
MouseArea {
    id: pointer

    required property ProfileChart chart
    required property TimeTravel travel
    // What is under the pointer. It is empty after a click, which makes that the thing shown.
    property string hint

    anchors.fill: parent
    hoverEnabled: true
    cursorShape: hint !== "" ? Qt.PointingHandCursor : Qt.ArrowCursor
    onPositionChanged: mouse => hint = chart.describe(mouse.x, mouse.y)
    onExited: hint = ""
    onClicked: mouse => {
        const moment = chart.momentAt(mouse.x, mouse.y);
        hint = "";
        if (moment >= 0)
            travel.goTo(moment);
    }
    onWheel: wheel => chart.zoom(wheel.x, Math.pow(1.5, wheel.angleDelta.y / 120))
}
