pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// Fields and counts over ticks, each in a chart of its own or all in one.
Panel {
    id: panel

    required property Inspector inspector
    property bool overlaid: false
    property alias span: pinned.span
    readonly property var spans: [0, 100, 1000, 10000]

    function pin(entity: string, path: string): bool {
        return pinned.pinField(entity, path);
    }

    function pinCount(query: string): bool {
        return pinned.pinCount(query);
    }

    function copyToClipboard(): bool {
        pinned.copySamples();
        return true;
    }

    function spanText(ticks: real): string {
        return ticks === 0 ? qsTr("All ticks") : qsTr("%1 ticks").arg(ticks.toLocaleString(Qt.locale("en_GB"), "f", 0));
    }

    title: qsTr("Plots")
    place: "centre"
    order: 40
    repeatable: true
    remembered: ["overlaid", "span"]
    tools: Label {
        objectName: "plotsBusy"
        rightPadding: 2 * Theme.gap
        text: pinned.busy && !panel.inspector.transport.running ? qsTr("Reading the history…") : ""
        color: Theme.muted
    }

    PlotsModel {
        id: pinned

        inspector: panel.inspector
        active: panel.visible
        memoryKey: "plots/" + panel.panelId
    }
    RowLayout {
        id: bar

        x: 2 * Theme.gap
        width: panel.width - 2 * x
        height: Theme.barHeight + Theme.gap
        spacing: Theme.gap

        ProbePicker {
            Layout.fillWidth: true
            Layout.preferredWidth: 1
            inspector: panel.inspector
            probes: pinned
            name: "plot"
            fieldText: qsTr("Plot a field")
            countText: qsTr("Plot a query's count")
        }
        ComboBox {
            objectName: "plotSpan"
            Layout.preferredWidth: Theme.scaled(104)
            tip: qsTr("How many ticks to show. The wheel zooms a chart, and a drag pans it")
            model: panel.spans.map(panel.spanText)
            displayText: panel.spanText(panel.span)
            onActivated: index => panel.span = panel.spans[index] ?? 0
        }
        ToolButton {
            objectName: "plotOverlay"
            text: qsTr("Draw all plots in one chart")
            icon.name: "stacked_line_chart"
            checked: panel.overlaid
            onClicked: panel.overlaid = !panel.overlaid
        }
    }
    ListView {
        id: list

        objectName: "plots"
        y: bar.height
        width: panel.width
        height: panel.overlaid ? Math.min(pinned.count * Theme.rowHeight, (panel.height - y) / 2) : panel.height - y
        model: pinned
        clip: true
        cacheBuffer: 0
        boundsBehavior: Flickable.StopAtBounds
        T.ScrollBar.vertical: ScrollBar {}
        delegate: Item {
            id: plot

            required property int index
            required property string title
            required property string label
            required property string entity
            required property string value

            width: list.width
            height: panel.overlaid ? Theme.rowHeight : Math.max(Theme.scaled(110), Math.floor(list.height / Math.max(1, list.count)))

            Separator { width: plot.width }
            PlotTitle {
                x: 3 * Theme.gap
                width: plot.width - 2 * x
                height: Theme.rowHeight
                plots: pinned
                row: plot.index
                title: plot.title
                label: plot.label
                entity: plot.entity
                value: plot.value
                reading: (panel.overlaid ? overlay.readings[plot.index] : chart.readings[0]) ?? ""
            }
            PlotLines {
                id: chart

                objectName: "chart:" + plot.title
                anchors.fill: parent
                anchors.topMargin: Theme.rowHeight
                visible: !panel.overlaid
                plots: pinned
                row: plot.index
                Accessible.name: plot.title
            }
        }
    }
    PlotLines {
        id: overlay

        objectName: "overlay"
        anchors.fill: parent
        anchors.topMargin: list.y + list.height
        visible: panel.overlaid && list.count > 0
        plots: pinned
        Accessible.name: qsTr("All plots")
    }
    MouseArea {
        anchors.fill: parent
        anchors.topMargin: bar.height
        visible: list.count > 0
        acceptedButtons: Qt.RightButton
        cursorShape: undefined
        onPressed: menu.popup()

        Menu {
            id: menu

            MenuItem {
                text: qsTr("Copy the values in sight")
                icon.name: "content_copy"
                onTriggered: panel.copyToClipboard()
            }
            MenuItem {
                text: qsTr("Show all ticks")
                icon.name: "zoom_out_map"
                onTriggered: panel.span = 0
            }
        }
    }
    EmptyState {
        visible: list.count === 0
        icon: "show_chart"
        title: qsTr("Nothing is plotted")
        hint: qsTr("Pick a number of the selected entity, or type a query and press Enter, to see it over the whole history.")
    }
}
