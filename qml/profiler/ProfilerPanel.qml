pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

// Where the time goes: every tick, what ran in the tick shown, and each system's times over the whole history.
Panel {
    id: panel

    required property Inspector inspector
    readonly property TimeTravel travel: inspector.travel
    // The table goes beside the charts if there is room, or if there is none below them.
    readonly property bool wide: width >= Theme.scaled(height < Theme.scaled(200) ? 600 : 960)
    readonly property real chartsWidth: wide ? width - Math.min(0.6 * width, Theme.scaled(640)) : width
    readonly property real chartsHeight: wide ? height : Math.round(height * 0.55)
    readonly property var colours: ({
        system: Theme.accent,
        command: Theme.modified,
        subscriber: Theme.added,
        recorder: Theme.faded(Theme.muted, 0.55),
        shown: Theme.faded(Theme.past, 0.35),
        lane: Theme.raised,
        rule: Theme.border,
        text: Theme.muted,
        boxText: Theme.accentText
    })

    title: qsTr("Profiler")
    place: "bottom"
    order: 45
    tools: Row {
        spacing: 2 * Theme.gap

        Label {
            height: Theme.controlHeight
            visible: profile.progress < 1
            text: qsTr("Reading the history: %1%").arg(Math.floor(100 * profile.progress))
            color: Theme.muted
        }
        ToolButton {
            objectName: "profilerZoomOut"
            visible: graph.zoomed || lanes.zoomed
            text: qsTr("Show all ticks, and all of this one")
            icon.name: "zoom_out"
            onClicked: {
                graph.showAll();
                lanes.showAll();
            }
        }
    }

    ProfileModel {
        id: profile

        inspector: panel.inspector
        active: panel.visible
    }
    Item {
        id: charts

        x: 2 * Theme.gap
        y: 2
        width: panel.chartsWidth - 2 * x
        height: panel.chartsHeight - 2 * y
        visible: profile.count > 0

        TickGraph {
            id: graph

            objectName: "tickGraph"
            width: charts.width
            height: Math.round((charts.height - caption.height) / 2)
            source: profile
            colours: panel.colours
            font: Theme.smallFont
            Accessible.role: Accessible.Chart
            Accessible.name: qsTr("The time of each tick")

            ChartPointer {
                id: overGraph

                chart: graph
                travel: panel.travel
            }
        }
        Label {
            id: caption

            objectName: "profiledTick"
            y: graph.height
            width: charts.width
            height: Theme.rowHeight
            text: overGraph.hint || overLanes.hint || profile.problem || profile.shownText
            color: overGraph.hint || overLanes.hint ? Theme.muted : profile.problem ? Theme.removed : Theme.text
        }
        TickLanes {
            id: lanes

            objectName: "tickLanes"
            y: caption.y + caption.height
            width: charts.width
            height: charts.height - y
            source: profile
            colours: panel.colours
            font: Theme.smallFont
            Accessible.role: Accessible.Chart
            Accessible.name: profile.shownText

            ChartPointer {
                id: overLanes

                chart: lanes
                travel: panel.travel
            }
        }
    }
    Item {
        id: table

        x: panel.wide ? panel.chartsWidth : 0
        y: panel.wide ? 0 : panel.chartsHeight
        width: panel.width - x
        height: panel.height - y
        visible: profile.count > 0
        clip: true

        Headings {
            id: heads

            name: "profiler"
            inspector: panel.inspector
            width: table.width
            columns: [
                {title: qsTr("Name"), role: "name", stretch: true, width: 110},
                {title: qsTr("Kind"), role: "kind", width: 76},
                {title: qsTr("This tick"), role: "shown", width: 74, numeric: true},
                {title: qsTr("Runs"), role: "runs", width: 62, numeric: true},
                {title: qsTr("Mean"), role: "mean", width: 70, numeric: true},
                {title: qsTr("99th"), role: "percentile", width: 70, numeric: true},
                {title: qsTr("Worst"), role: "worst", width: 70, numeric: true},
                {title: qsTr("In tick"), role: "worstTick", width: 72, numeric: true}
            ]
            sortColumn: columns.findIndex(column => column.role === profile.sortRole)
            descending: sortColumn > 1
            onClicked: column => profile.sortRole = columns[column].role
        }
        LineView {
            objectName: "profile"
            anchors.fill: parent
            anchors.topMargin: heads.height
            source: profile
            headings: heads
            Accessible.name: panel.title
            delegate: Item {
                id: line

                required property string name
                required property string kind
                required property string shown
                required property string runs
                required property string mean
                required property string percentile
                required property string worst
                required property string worstTick
                required property real worstMoment

                objectName: "times:" + name

                ColumnLabel {
                    under: heads
                    column: 0
                    text: line.name
                    font: line.kind === "" ? Theme.strongFont : Theme.font
                }
                ColumnLabel {
                    under: heads
                    column: 1
                    text: line.kind
                    color: Theme.muted
                }
                SpareRepeater {
                    wanted: 5
                    delegate: ColumnLabel {
                        required property int index

                        under: heads
                        column: 2 + index
                        text: [line.shown, line.runs, line.mean, line.percentile, line.worst][index] ?? ""
                        font: Theme.valueFont
                        horizontalAlignment: Text.AlignRight
                    }
                }
                EntityLink {
                    objectName: "worst:" + line.name
                    x: heads.cellX[7] + heads.cellWidth[7] - width
                    height: Theme.rowHeight
                    text: line.worstTick
                    font.family: Theme.valueFamily
                    onFollowed: panel.travel.goTo(line.worstMoment)
                }
            }
        }
        Separator {
            width: panel.wide ? 1 : table.width
            height: panel.wide ? table.height : 1
        }
    }
    EmptyState {
        objectName: "profilerState"
        visible: profile.count === 0
        title: profile.problem !== "" ? qsTr("There are no times to show") : qsTr("No ticks yet")
        hint: profile.problem || qsTr("Play or step, and the time of each tick and system is shown here.")
    }
}
