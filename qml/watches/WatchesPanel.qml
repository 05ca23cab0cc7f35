pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// Fields and counts that stay in sight whatever is selected.
Panel {
    id: panel

    required property Inspector inspector

    function pinCount(query: string): bool {
        return watches.pinCount(query);
    }

    function plot(row: int) {
        const plots = dock.show("Plots") as PlotsPanel;
        const entity = watches.get(row, "entity");
        if (entity !== "")
            plots.pin(entity, watches.textAt(row));
        else
            plots.pinCount(watches.textAt(row));
    }

    title: qsTr("Watches")
    place: "lowerLeft"
    order: 10
    opensByDefault: false
    offers: FieldAction {
        text: qsTr("Watch")
        icon.name: "visibility"
        onChosen: (entity, path) => {
            if (watches.pinField(entity, path))
                panel.raised();
        }
    }

    ProbeList {
        id: watches

        inspector: panel.inspector
        active: panel.visible
        memoryKey: "watches"
    }
    ProbePicker {
        id: picker

        x: Theme.gap
        width: panel.width - 2 * x
        height: Theme.barHeight
        inspector: panel.inspector
        probes: watches
        name: "watch"
        fieldText: qsTr("Add a field")
        countText: qsTr("Add a count")
    }
    Headings {
        id: heads

        y: picker.height
        width: panel.width
        inspector: panel.inspector
        name: "watches"
        columns: [{title: qsTr("Watch"), role: "title", stretch: true},
                  {title: qsTr("Of"), role: "label", width: 76},
                  {title: qsTr("Value"), role: "value", width: 76, numeric: true}]
    }
    SteppedRowView {
        id: rows

        objectName: "watches"
        anchors.fill: parent
        anchors.topMargin: heads.y + heads.height
        source: watches
        headings: heads
        Accessible.name: panel.title
        Keys.onShortcutOverride: event => event.accepted = event.key === Qt.Key_Delete
        Keys.onDeletePressed: watches.unpin(markedTo)
        menuActions: [
            T.Action {
                text: qsTr("Plot over ticks")
                icon.name: "show_chart"
                enabled: rows.menuRow >= 0 && rows.menuRow < watches.count && watches.get(rows.menuRow, "plottable") === true
                onTriggered: panel.plot(rows.menuRow)
            },
            T.Action {
                text: qsTr("Remove this watch")
                icon.name: "delete"
                enabled: rows.menuRow >= 0
                onTriggered: watches.unpin(rows.menuRow)
            }
        ]
        delegate: Item {
            id: line

            required property string title
            required property string label
            required property string entity
            required property string value
            required property string link
            required property string fault
            required property real changedAt

            objectName: "watch:" + title
            Accessible.role: Accessible.ListItem
            Accessible.name: title + " " + label + " " + value

            HoverHandler { id: pointer }
            Flash { changedAt: line.changedAt }
            ValueLabel {
                x: heads.cellX[0]
                width: heads.cellWidth[0]
                height: line.height
                text: line.title
                elide: line.entity !== "" ? Text.ElideLeft : Text.ElideRight
            }
            EntityLink {
                x: heads.cellX[1]
                width: heads.cellWidth[1]
                height: line.height
                text: line.label
                enabled: line.entity !== ""
                onFollowed: panel.inspector.selection.select(line.entity)
            }
            EntityLink {
                objectName: "watchValue:" + line.title
                x: heads.cellX[2]
                width: heads.cellWidth[2]
                height: line.height
                text: line.fault !== "" ? qsTr("none") : line.value
                enabled: line.link !== ""
                color: enabled ? Theme.accent : line.fault !== "" ? Theme.muted : Theme.text
                font.family: enabled ? Theme.family : Theme.valueFamily
                horizontalAlignment: enabled ? Text.AlignLeft : Text.AlignRight
                Accessible.role: enabled ? Accessible.Link : Accessible.Cell
                onFollowed: panel.inspector.selection.select(line.link)
            }
            Tip {
                text: line.title + " · " + line.label + "\n" + (line.fault || line.value)
                wanted: pointer.hovered
            }
        }

        EmptyState {
            parent: rows
            visible: watches.count === 0
            title: qsTr("Nothing is watched")
            hint: qsTr("Choose Watch in a field's menu, or type a query above and press Enter.")
        }
    }
}
