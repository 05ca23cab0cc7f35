import QtQuick
import Oecs.Kit
import Oecs.Models

// Narrows the log of changes, for as long as it is applied.
Row {
    id: filters

    required property Inspector inspector
    required property ChangeLogModel log
    property bool applied: true
    property string type
    property string writer
    readonly property bool any: log.kind !== 0 || log.type + log.writer + log.entity + log.query !== ""

    padding: Theme.gap
    leftPadding: 3 * Theme.gap
    spacing: 2 * Theme.gap

    Binding { filters.log.kind: filters.applied ? kind.currentIndex : 0 }
    Binding { filters.log.type: filters.applied ? filters.type : "" }
    Binding { filters.log.writer: filters.applied ? filters.writer : "" }
    Binding { filters.log.entity: filters.applied && selected.on ? filters.inspector.selection.entity : "" }
    Binding { filters.log.query: filters.applied ? query.query : "" }
    Connections {
        target: filters.inspector

        function onSessionChanged() {
            filters.type = "";
            filters.writer = "";
        }
    }
    ComboBox {
        id: kind

        objectName: "changeKind"
        width: 110
        tip: qsTr("Kind of change")
        model: filters.log.kinds
    }
    ComboBox {
        objectName: "changeType"
        tip: qsTr("Component")
        model: [qsTr("Any type"), ...filters.log.types]
        displayText: filters.type !== "" ? filters.type : qsTr("Any type")
        onActivated: index => filters.type = index > 0 ? textAt(index) : ""
    }
    ComboBox {
        objectName: "changeWriter"
        tip: qsTr("Writer")
        model: [qsTr("Any writer"), ...filters.log.writers]
        displayText: filters.writer !== "" ? filters.writer : qsTr("Any writer")
        onActivated: index => filters.writer = index > 0 ? textAt(index) : ""
    }
    CheckBox {
        id: selected

        objectName: "changeEntity"
        height: query.height
        text: qsTr("Selected entity")
        tip: qsTr("Show only the changes to the selected entity")
        onSwitched: wanted => on = wanted
    }
    QueryField {
        id: query

        objectName: "changeQuery"
        width: 260
        inspector: filters.inspector
    }
    Label {
        width: Math.max(0, filters.width - x - Theme.gap)
        height: query.height
        text: query.invalid ? query.error : filters.log.error
        color: Theme.removed
    }
}
