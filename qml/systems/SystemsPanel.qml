pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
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
    place: "bottom"
    order: 40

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
    Headings {
        id: heads

        name: "systems"
        inspector: panel.inspector
        visible: systems.count > 0
        clip: true
        width: view.width
        columns: [
            {title: qsTr("System"), role: "name", width: 250, least: 150},
            {title: qsTr("Phase"), role: "phase", width: 88},
            {title: qsTr("Time"), role: "time", width: 76, numeric: true},
            {title: qsTr("Last 60 ticks"), role: "", width: 136},
            {title: qsTr("Matches"), role: "matched", width: 116, least: 44, numeric: true},
            {title: qsTr("Access"), role: "access", stretch: true}
        ]
    }
    RowView {
        id: view

        objectName: "systems"
        width: panel.detailed ? Math.min(Theme.scaled(680), Math.round(panel.width * 0.6)) : panel.width
        y: heads.height
        height: panel.height - y
        source: systems
        headings: heads
        copiedRow: systems.chosen === "" ? -1 : systems.rowOf(systems.chosen)
        menuActions: [
            T.Action {
                text: qsTr("Show the Profiler")
                icon.name: "timer"
                onTriggered: panel.dock.show("Profiler")
            }
        ]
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
            required property string access
            required property string error

            objectName: "system:" + name
            symbol: next ? "play_arrow" : ""
            selected: systems.chosen === name
            Accessible.name: name
            onClicked: {
                systems.chosen = selected ? "" : name;
                view.forceActiveFocus();
            }

            ValueLabel {
                id: number

                x: 7 * Theme.gap
                width: Theme.scaled(22)
                height: Theme.rowHeight
                text: row.index + 1
                color: Theme.muted
                horizontalAlignment: Text.AlignRight
            }
            Switch {
                id: runs

                objectName: "enable:" + row.name
                x: number.x + number.width + 2 * Theme.gap
                on: row.on
                enabled: !panel.inspector.isMirror
                tip: qsTr("Run %1").arg(row.name)
                onSwitched: wanted => systems.setEnabled(row.name, wanted)
            }
            ColumnLabel {
                under: heads
                column: 0
                text: (row.error !== "" ? "⚠ " : "") + row.name
                leftPadding: runs.x + runs.width + 2 * Theme.gap - x
                color: row.error !== "" ? Theme.removed : row.on ? Theme.text : Theme.muted
            }
            ColumnLabel {
                under: heads
                column: 1
                text: row.phase
                color: Theme.muted
            }
            ColumnLabel {
                under: heads
                column: 2
                text: row.time
                font: Theme.valueFont
                horizontalAlignment: Text.AlignRight
            }
            Sparkline {
                x: heads.cellX[3]
                y: 4
                width: heads.cellWidth[3]
                height: Theme.rowHeight - 8
                values: row.times ?? []
                colour: Theme.faded(Theme.accent, 0.7)
            }
            ColumnLabel {
                under: heads
                column: 4
                text: row.matched
                color: Theme.muted
                horizontalAlignment: Text.AlignRight
            }
            ColumnLabel {
                under: heads
                column: 5
                text: row.error !== "" ? row.error : row.access
                color: row.error !== "" ? Theme.removed : Theme.muted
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
