pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// The conditions that stop play, each of which can also be searched for in the past.
Panel {
    id: panel

    required property Inspector inspector
    required property TimeActions actions
    required property T.Action fastForward
    // What is typed above the entities.
    property string entityQuery
    readonly property var allKinds: breakpoints.kinds
    readonly property var kind: allKinds[kinds.currentIndex]

    function addTyped() {
        refusal.text = breakpoints.add(kinds.currentIndex, operand.text);
        if (refusal.text === "")
            operand.clear();
    }

    title: qsTr("Breakpoints")
    tools: Row {
        spacing: 2 * Theme.gap

        JobProgress {
            width: 240
            job: breakpoints.job
        }
        ToolButton {
            objectName: "fastForward"
            action: panel.fastForward
            labelled: true
            tip: qsTr("Play as fast as the game can tick, until a breakpoint or Space")
        }
    }

    Connections {
        target: panel.actions

        function onBreakpointWanted(path: string) {
            const query = panel.actions.focused("query") || panel.entityQuery;
            panel.raised();
            if (path !== "")
                refusal.text = breakpoints.addForField(path);
            else if (query !== "")
                refusal.text = breakpoints.add(0, query);
            else
                operand.forceActiveFocus();
        }
    }
    BreakpointModel {
        id: breakpoints

        inspector: panel.inspector
        active: panel.visible
    }
    RowLayout {
        anchors.fill: parent
        spacing: 0

        Item {
            Layout.fillWidth: true
            Layout.fillHeight: true

            RowView {
                objectName: "breakpoints"
                anchors.fill: parent
                anchors.topMargin: 2
                source: breakpoints
                rowHeight: Theme.controlHeight
                // Tab would stop at the controls of spare delegates.
                reuseItems: false
                Accessible.name: panel.title
                delegate: Item {
                    id: line

                    required property int row
                    required property bool on
                    required property string kind
                    required property string condition
                    required property string hits
                    required property string lastHit
                    required property real changedAt

                    Flash { changedAt: line.changedAt }
                    RowLayout {
                        x: 3 * Theme.gap
                        width: line.width - 6 * Theme.gap
                        height: line.height
                        spacing: 2 * Theme.gap

                        CheckBox {
                            objectName: "breakpointOn:" + line.row
                            on: line.on
                            tip: qsTr("Stop when this happens")
                            onSwitched: wanted => breakpoints.setOn(line.row, wanted)
                        }
                        Label {
                            Layout.preferredWidth: 150
                            text: line.kind
                            color: Theme.muted
                        }
                        ValueLabel {
                            Layout.fillWidth: true
                            Layout.preferredWidth: 100
                            text: line.condition
                            color: line.on ? Theme.text : Theme.muted
                        }
                        Label {
                            Layout.fillWidth: true
                            Layout.preferredWidth: 120
                            text: line.lastHit
                            color: Theme.muted
                        }
                        Label {
                            objectName: "breakpointHits:" + line.row
                            Layout.preferredWidth: 64
                            text: line.hits
                            horizontalAlignment: Text.AlignRight
                        }
                        ToolButton {
                            objectName: "searchBack:" + line.row
                            implicitHeight: Theme.rowHeight
                            labelled: true
                            text: qsTr("Search backwards")
                            tip: qsTr("Go to the last time that this happened before the moment shown")
                            icon.name: "youtube_searched_for"
                            onClicked: breakpoints.searchBack(line.row)
                        }
                        ToolButton {
                            objectName: "removeBreakpoint:" + line.row
                            implicitHeight: Theme.rowHeight
                            text: qsTr("Remove this breakpoint")
                            icon.name: "delete"
                            onClicked: breakpoints.remove(line.row)
                        }
                    }
                }
            }
            EmptyState {
                visible: breakpoints.count === 0
                title: qsTr("No breakpoints")
                hint: qsTr("Add one on the right, or press F9 in a field or with a query typed.")
            }
        }
        Separator {
            Layout.fillHeight: true
            vertical: true
        }
        Column {
            id: form

            Layout.preferredWidth: 340 - 6 * Theme.gap
            Layout.alignment: Qt.AlignTop
            Layout.margins: 3 * Theme.gap
            Layout.topMargin: 2 * Theme.gap
            spacing: 6

            RowLayout {
                width: form.width
                spacing: 2 * Theme.gap

                Label { text: qsTr("Stop when") }
                ComboBox {
                    id: kinds

                    objectName: "breakpointKind"
                    Layout.fillWidth: true
                    tip: qsTr("The kind of breakpoint")
                    model: panel.allKinds.map(kind => kind.title)
                    onActivated: refusal.text = ""
                }
            }
            RowLayout {
                width: form.width
                spacing: 2 * Theme.gap

                TextField {
                    id: operand

                    objectName: "breakpointText"
                    Layout.fillWidth: true
                    font: Theme.valueFont
                    placeholderText: panel.kind ? panel.kind.hint : ""
                    invalid: refusal.text !== ""
                    onTextEdited: refusal.text = ""
                    onAccepted: panel.addTyped()
                }
                Button {
                    objectName: "addBreakpoint"
                    text: qsTr("Add")
                    tip: qsTr("Add this breakpoint")
                    keys: "Enter"
                    onClicked: panel.addTyped()
                }
            }
            Paragraph {
                id: refusal

                objectName: "breakpointError"
                color: Theme.removed
                maximumLineCount: 3
            }
        }
    }
}
