import QtQuick
import Oecs.Kit
import Oecs.Models

// A PlotChart in the theme's colours, which the keyboard can zoom and pan.
PlotChart {
    lineColours: Theme.series
    gridColour: Theme.border
    textColour: Theme.muted
    faultColour: Theme.removed
    font: Theme.smallFont
    activeFocusOnTab: true
    Accessible.role: Accessible.Chart
    Keys.onUpPressed: plots.zoom(0.5, 0.5)
    Keys.onDownPressed: plots.zoom(2, 0.5)
    Keys.onLeftPressed: plots.panBy(-0.25)
    Keys.onRightPressed: plots.panBy(0.25)
}
