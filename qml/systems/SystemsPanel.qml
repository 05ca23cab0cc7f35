pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit
import Oecs.Models

Panel {
    id: panel

    required property Inspector inspector
    readonly property var about: systems.details
    readonly property bool detailed: about.name !== undefined

    function choose(row: int) {
        if (row < 0 || row >= systems.count)
            return;
        systems.chosen = systems.get(row, "name");
        view.reveal(row);
    }

    function joined(parts: var, separator: string): string {
        return parts.filter(part => part !== "").join(separator);
    }

    title: qsTr("Systems")

    SystemsModel {
        id: systems

        inspector: panel.inspector
        active: panel.visible
    }
    SystemStateModel {
        id: systemState

        inspector: panel.inspector
        active: panel.visible
        system: systems.chosen
    }
    RowView {
        id: view

        objectName: "systems"
        width: panel.detailed ? Math.min(660, Math.round(panel.width * 0.6)) : panel.width
        height: panel.height
        source: systems
        activeFocusOnTab: true
        Accessible.name: panel.title
        Keys.onUpPressed: panel.choose(systems.rowOf(systems.chosen) - 1)
        Keys.onDownPressed: panel.choose(systems.rowOf(systems.chosen) + 1)
        Keys.onEscapePressed: systems.chosen = ""
        delegate: ListRow {
            id: row

            required property int index
            required property string name
            required property string phase
            required property bool on
            required property bool next
            required property string time
            required property var times
            required property string matched
            required property string reads
            required property string writes
            required property string error

            objectName: "system:" + name
            symbol: next ? "play_arrow" : ""
            selected: systems.chosen === name
            Accessible.name: name
            onClicked: {
                systems.chosen = selected ? "" : name;
                view.forceActiveFocus();
            }

            Row {
                x: 7 * Theme.gap
                spacing: 2 * Theme.gap

                ValueLabel {
                    width: 22
                    height: Theme.rowHeight
                    text: row.index + 1
                    color: Theme.muted
                    horizontalAlignment: Text.AlignRight
                }
                Switch {
                    objectName: "enable:" + row.name
                    on: row.on
                    tip: qsTr("Run %1").arg(row.name)
                    onSwitched: wanted => systems.setEnabled(row.name, wanted)
                }
                Label {
                    width: 150
                    height: Theme.rowHeight
                    text: (row.error !== "" ? "⚠ " : "") + row.name
                    color: row.error !== "" ? Theme.removed : row.on ? Theme.text : Theme.muted
                }
                Label {
                    width: 72
                    height: Theme.rowHeight
                    text: row.phase
                    color: Theme.muted
                }
                ValueLabel {
                    width: 72
                    height: Theme.rowHeight
                    text: row.time
                    horizontalAlignment: Text.AlignRight
                }
                Sparkline {
                    y: 4
                    width: 120
                    height: Theme.rowHeight - 8
                    values: row.times ?? []
                    colour: Theme.faded(Theme.accent, 0.7)
                }
                Label {
                    width: 106
                    height: Theme.rowHeight
                    text: row.matched
                    color: Theme.muted
                    horizontalAlignment: Text.AlignRight
                }
                Label {
                    width: Math.max(0, view.width - x - 11 * Theme.gap)
                    height: Theme.rowHeight
                    leftPadding: 2 * Theme.gap
                    visible: !panel.detailed
                    text: row.error !== "" ? row.error
                        : panel.joined([row.writes && qsTr("writes %1").arg(row.writes),
                                        row.reads && qsTr("reads %1").arg(row.reads)], "  ·  ")
                    maximumLineCount: 1
                    color: row.error !== "" ? Theme.removed : Theme.muted
                }
            }
        }
    }
    Separator {
        x: view.width
        height: panel.height
        vertical: true
    }
    LongText {
        id: facts

        objectName: "systemText"
        x: view.width + 1
        width: Math.max(0, (panel.width - x) * (systemState.count > 0 ? 0.5 : 1))
        height: panel.height
        visible: panel.detailed
        text: !panel.detailed ? "" : panel.joined([
            panel.about.error && panel.about.error + "\n" + panel.about.stack,
            panel.about.query && qsTr("query   %1").arg(panel.about.query),
            qsTr("reads   %1").arg(panel.about.reads || qsTr("nothing")),
            qsTr("writes  %1").arg(panel.about.writes || qsTr("nothing")),
            panel.about.declares ? qsTr("As it declares.") : qsTr("As seen so far; it declares nothing.")
        ], "\n")
    }
    ValueTree {
        objectName: "systemState"
        x: facts.x + facts.width
        width: Math.max(0, panel.width - x)
        height: panel.height
        visible: panel.detailed && systemState.count > 0
        tree: systemState
        onFollowed: entity => panel.inspector.selection.select(entity)
    }
    EmptyState {
        visible: systems.count === 0
        title: qsTr("No systems")
        hint: qsTr("Open a game, or a snapshot whose game is installed, to see its systems in order.")
    }
}
