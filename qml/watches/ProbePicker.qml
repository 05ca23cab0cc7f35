import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// The two ways to pin something to a ProbeList: a field of the selected entity, and a query's count.
RowLayout {
    id: picker

    required property Inspector inspector
    required property ProbeList probes
    // The start of the two controls' object names.
    required property string name
    required property string fieldText
    required property string countText

    function listFields() {
        fields.model = probes.fieldsOf(inspector.selection.entity);
    }

    spacing: Theme.gap

    ComboBox {
        id: fields

        objectName: picker.name + "Field"
        Layout.preferredWidth: Theme.scaled(104)
        enabled: picker.inspector.selection.alive
        tip: qsTr("Choose a field of the selected entity")
        displayText: activeFocus && count === 0 ? qsTr("No field fits") : picker.fieldText
        popup.width: Math.max(width, Theme.scaled(220))
        onActiveFocusChanged: picker.listFields()
        onPressedChanged: {
            if (pressed && !popup.visible)
                picker.listFields();
        }
        onActivated: index => {
            if (index >= 0 && index < count)
                picker.probes.pinField(picker.inspector.selection.entity, textAt(index));
        }
    }
    QueryField {
        objectName: picker.name + "Query"
        Layout.fillWidth: true
        inspector: picker.inspector
        placeholderText: picker.countText
        onSubmitted: {
            if (picker.probes.pinCount(text))
                clear();
        }
    }
}
