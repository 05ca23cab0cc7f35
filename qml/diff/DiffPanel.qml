pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// Two moments, branches or files, field by field.
Panel {
    id: panel

    required property Inspector inspector
    required property TimeActions actions
    readonly property TimeTravel travel: inspector.travel
    readonly property var branches: travel.branches
    readonly property var divergence: differences.divergence
    readonly property bool diverged: divergence.tick !== undefined

    // Beside a moment a run stands for its end, which is seldom meant by whoever has left the other side alone.
    function pick(side: DiffSide, choice: string) {
        const other = side === sideA ? sideB : sideA;
        const isOtherRun = choice.startsWith("branch ") || branches.some(branch => branch.name === choice)
                           || choice.endsWith(".oecsrec");
        side.text = choice;
        if (isOtherRun && (other.text === "previous tick" || other.text === "shown"))
            other.text = "this run";
        differences.compare(sideA.text, sideB.text);
    }

    title: qsTr("Diff")
    place: "centre"
    order: 50

    Connections {
        target: panel.actions

        function onComparisonWanted(a: string, b: string) {
            sideA.text = a;
            sideB.text = b;
            panel.raised();
            differences.compare(a, b);
        }

        function onRecordingWanted() {
            sideA.text = "this run";
            panel.raised();
            picker.pickFor(sideB);
        }
    }
    DiffModel {
        id: differences

        inspector: panel.inspector
        active: panel.visible
    }
    FileDialog {
        id: picker

        property DiffSide side: sideA

        function pickFor(wanting: DiffSide) {
            side = wanting;
            open();
        }

        parent: T.Overlay.overlay
        title: qsTr("Compare with a snapshot or recording")
        onChosen: path => panel.pick(side, path)
    }
    ColumnLayout {
        anchors.fill: parent
        spacing: 0

        RowLayout {
            Layout.fillHeight: false
            Layout.margins: 2 * Theme.gap
            Layout.leftMargin: 3 * Theme.gap
            spacing: 3 * Theme.gap

            DiffSide {
                id: sideA

                name: "A"
                text: "previous tick"
                travel: panel.travel
                onSubmitted: run.clicked()
                onPicked: choice => panel.pick(sideA, choice)
                onFileWanted: picker.pickFor(sideA)
            }
            DiffSide {
                id: sideB

                name: "B"
                text: "shown"
                travel: panel.travel
                onSubmitted: run.clicked()
                onPicked: choice => panel.pick(sideB, choice)
                onFileWanted: picker.pickFor(sideB)
            }
            Button {
                id: run

                objectName: "compare"
                text: qsTr("Compare")
                tip: qsTr("List what differs between A and B")
                keys: "Enter"
                icon.name: "compare_arrows"
                onClicked: differences.compare(sideA.text, sideB.text)
            }
        }
        JobProgress {
            Layout.fillHeight: false
            Layout.leftMargin: 3 * Theme.gap
            Layout.rightMargin: 2 * Theme.gap
            job: differences.job
        }
        Rectangle {
            objectName: "divergence"
            Layout.fillWidth: true
            Layout.margins: 2 * Theme.gap
            Layout.topMargin: 0
            implicitHeight: finding.implicitHeight + 4 * Theme.gap
            visible: panel.diverged
            radius: Theme.radius
            color: Theme.raised
            border.color: Theme.border

            Column {
                id: finding

                x: 3 * Theme.gap
                y: 2 * Theme.gap
                width: parent.width - 2 * x
                spacing: Theme.gap

                Flow {
                    width: finding.width
                    spacing: Theme.gap

                    Label {
                        text: qsTr("The runs first differ in")
                        font: Theme.strongFont
                    }
                    EntityLink {
                        objectName: "divergentTick"
                        text: qsTr("tick %1").arg(panel.divergence.tick ?? "")
                        enabled: panel.divergence.moment >= 0
                        activeFocusOnTab: true
                        onFollowed: panel.travel.goTo(panel.divergence.moment)
                    }
                    Label {
                        visible: Boolean(panel.divergence.writer)
                        text: qsTr("by %1").arg(panel.divergence.writer ?? "")
                    }
                    Label {
                        visible: culprit.visible
                        text: qsTr("at")
                    }
                    EntityLink {
                        id: culprit

                        objectName: "divergentEntity"
                        visible: text !== ""
                        text: panel.divergence.label ?? ""
                        activeFocusOnTab: true
                        onFollowed: panel.inspector.selection.select(panel.divergence.entity)
                    }
                }
                ValueLabel {
                    width: finding.width
                    text: panel.divergence.change ?? ""
                    color: Theme.modified
                }
                Paragraph {
                    text: panel.divergence.inputs ?? ""
                    maximumLineCount: 2
                }
            }
        }
        Paragraph {
            objectName: "diffCaveats"
            Layout.fillWidth: true
            Layout.margins: 3 * Theme.gap
            Layout.topMargin: 0
            text: differences.caveats
            color: Theme.modified
            maximumLineCount: 3
        }
        Item {
            Layout.fillWidth: true
            Layout.preferredHeight: Theme.rowHeight
            visible: differences.count > 0

            Label {
                objectName: "diffSummary"
                x: heads.cellX[0]
                width: heads.cellX[2] - x
                height: Theme.rowHeight
                text: differences.summary
                color: Theme.muted
            }
            Repeater {
                model: differences.sides
                delegate: EntityLink {
                    required property int index
                    required property var modelData

                    objectName: "diffMoment" + "AB"[index]
                    x: heads.cellX[2 + index]
                    width: heads.cellWidth[2 + index]
                    height: Theme.rowHeight
                    text: "AB"[index] + " · " + modelData.title
                    enabled: modelData.moment >= 0
                    activeFocusOnTab: true
                    onFollowed: panel.travel.goTo(modelData.moment)
                }
            }
        }
        Headings {
            id: heads

            name: "diff"
            inspector: panel.inspector
            visible: differences.count > 0
            Layout.fillWidth: true
            columns: [
                {title: qsTr("Entity"), role: "label", width: 130},
                {title: qsTr("Field"), role: "subject", stretch: true},
                {title: qsTr("In A"), role: "a", width: 150},
                {title: qsTr("In B"), role: "b", width: 150}
            ]
        }
        Item {
            Layout.fillWidth: true
            Layout.fillHeight: true

            LineView {
                objectName: "differences"
                anchors.fill: parent
                headings: heads
                source: differences
                Accessible.name: panel.title
                delegate: Item {
                    id: line

                    required property string entity
                    required property string label
                    required property string sign
                    required property string subject
                    required property string a
                    required property string b

                    EntityLink {
                        objectName: "differing:" + line.entity
                        x: heads.cellX[0]
                        width: heads.cellWidth[0]
                        height: Theme.rowHeight
                        text: line.entity !== "" ? line.label : qsTr("World")
                        enabled: line.entity !== ""
                        onFollowed: panel.inspector.selection.select(line.entity)
                    }
                    ColumnLabel {
                        under: heads
                        column: 1
                        font: Theme.valueFont
                        text: line.sign + " " + line.subject
                        color: line.sign === "+" ? Theme.added : line.sign === "~" ? Theme.modified : Theme.removed
                    }
                    SpareRepeater {
                        wanted: 2
                        delegate: ColumnLabel {
                            id: value

                            required property int index

                            under: heads
                            column: 2 + index
                            font: Theme.valueFont
                            text: index === 0 ? line.a : line.b

                            HoverHandler { id: hover }
                            Tip {
                                text: value.text
                                wanted: hover.hovered && value.truncated
                            }
                        }
                    }
                }
            }
            EmptyState {
                objectName: "diffState"
                visible: differences.count === 0 && !differences.job.busy
                icon: differences.error !== "" ? "error_outline" : "compare_arrows"
                title: differences.error !== "" ? qsTr("These cannot be compared")
                     : differences.summary !== "" ? differences.summary : qsTr("Nothing compared yet")
                hint: differences.error !== "" || differences.summary !== "" ? differences.error
                    : qsTr("Name two ticks or snapshots to see every field that differs, or two branches or recordings to find where they first part.")
            }
        }
    }
}
