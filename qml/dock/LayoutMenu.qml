pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit

// Resets the layout, names it, or takes a named one.
Menu {
    id: choices

    required property Actions actions

    title: qsTr("Layout")
    enabled: actions.document.isOpen

    MenuItem { action: choices.actions.resetLayout }
    MenuItem { action: choices.actions.saveLayout }
    MenuSeparator {
        visible: names.count > 0
        height: visible ? implicitHeight : 0
    }
    Repeater {
        id: names

        model: choices.actions.dock.layoutNames
        delegate: MenuItem {
            id: item

            required property string modelData

            text: modelData
            icon.name: "dashboard"
            rightPadding: forget.width + Theme.gap
            onTriggered: choices.actions.dock.useLayout(modelData)
            Keys.onDeletePressed: forget.clicked()

            ToolButton {
                id: forget

                objectName: "forgetLayout:" + item.modelData
                x: item.width - width
                text: qsTr("Forget this layout")
                keys: "Del"
                icon.name: "delete_outline"
                focusPolicy: Qt.NoFocus
                onClicked: Qt.callLater(choices.actions.dock.forgetLayout, item.modelData) // qmllint disable
            }
        }
    }
}
