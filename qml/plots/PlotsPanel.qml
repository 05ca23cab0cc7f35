pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector

    function pin(entity: string, path: string): bool {
        return plots.pinField(entity, path);
    }

    title: qsTr("Plots")

    PlotsModel {
        id: plots

        inspector: panel.inspector
        active: panel.visible
    }
    RowLayout {
        id: bar

        x: 2 * Theme.gap
        width: panel.width - 2 * x
        height: Theme.barHeight + Theme.gap
        spacing: 2 * Theme.gap

        ComboBox {
            objectName: "plotField"
            Layout.preferredWidth: 190
            enabled: panel.inspector.selection.alive
            tip: qsTr("Plot a number of the selected entity")
            displayText: activeFocus && count === 0 ? qsTr("The selection has no number") : qsTr("Plot a field of the selection")
            onActiveFocusChanged: model = plots.fieldsOf(panel.inspector.selection.entity)
            onPressedChanged: {
                if (pressed && !popup.visible)
                    model = plots.fieldsOf(panel.inspector.selection.entity);
            }
            onActivated: index => {
                if (index >= 0 && index < count)
                    panel.pin(panel.inspector.selection.entity, textAt(index));
            }
        }
        QueryField {
            objectName: "plotQuery"
            Layout.fillWidth: true
            inspector: panel.inspector
            placeholderText: qsTr("Plot a query's count")
            onSubmitted: {
                if (plots.pinCount(text))
                    clear();
            }
        }
        ComboBox {
            id: spans

            objectName: "plotSpan"
            Layout.preferredWidth: 110
            tip: qsTr("How many ticks to show")
            model: [qsTr("100 ticks"), qsTr("1,000 ticks"), qsTr("10,000 ticks")]
            currentIndex: 1
        }
    }
    ListView {
        id: list

        objectName: "plots"
        anchors.fill: parent
        anchors.topMargin: bar.height
        model: plots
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
            readonly property color tint: Theme.series[Math.max(0, index) % Theme.series.length]

            width: list.width
            height: Math.max(120, Math.floor(list.height / Math.max(1, plots.count)))

            Separator { width: plot.width }
            RowLayout {
                x: 3 * Theme.gap
                y: 1
                width: plot.width - 2 * x
                spacing: 2 * Theme.gap

                ValueLabel {
                    Layout.maximumWidth: plot.width / 3
                    text: plot.title
                }
                EntityLink {
                    Layout.fillWidth: true
                    text: plot.label
                    enabled: plot.entity !== ""
                    onFollowed: panel.inspector.selection.select(plot.entity)
                }
                ValueLabel {
                    objectName: "plotValue:" + plot.title
                    text: chart.reading !== "" ? chart.reading : plot.value !== "" ? plot.value : qsTr("none")
                }
                ToolButton {
                    objectName: "unpin:" + plot.title
                    text: qsTr("Remove this plot")
                    icon.name: "close"
                    onClicked: plots.unpin(plot.index)
                }
            }
            PlotChart {
                id: chart

                objectName: "chart:" + plot.title
                anchors.fill: parent
                anchors.topMargin: Theme.controlHeight
                plots: list.model
                row: plot.index
                span: 100 * Math.pow(10, spans.currentIndex)
                lineColour: plot.tint
                gridColour: Theme.border
                textColour: Theme.muted
                faultColour: Theme.removed
                font: Theme.smallFont
                Accessible.role: Accessible.Chart
                Accessible.name: plot.title
            }
        }
    }
    EmptyState {
        visible: plots.count === 0
        icon: "show_chart"
        title: qsTr("Nothing is plotted")
        hint: qsTr("Pick a number of the selected entity, or type a query and press Enter, to watch it over ticks.")
    }
}
