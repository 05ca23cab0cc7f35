import QtQuick
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// Every action, panel, command and entity, by a few letters of its name.
Chooser {
    id: commandPalette

    required property Actions actions
    readonly property Dock dock: actions.dock

    function gather(): var {
        const all = actions.all().filter(action => action.enabled && action !== actions.showPalette).map(action => ({
            title: action.text,
            detail: String(action.shortcut ?? ""),
            icon: action.icon.name,
            run: () => action.trigger()
        }));
        if (!inspector.document.isOpen)
            return all;
        const commands = dock.find("Commands") as CommandsPanel;
        return all.concat(Array.from(dock.panels).filter(panel => panel.applies).map(panel => ({
            title: panel.title,
            detail: qsTr("panel"),
            icon: "tab",
            run: () => panel.raised()
        })), Array.from(dock.layoutNames).map(name => ({
            title: name,
            detail: qsTr("layout"),
            icon: "dashboard",
            run: () => dock.useLayout(name)
        })), commands.names().map(name => ({
            title: name,
            detail: qsTr("command"),
            icon: "send",
            run: () => {
                commands.raised();
                commands.compose(name);
            }
        })));
    }

    x: Math.round((parent.width - width) / 2)
    y: 48
    width: 520
    dim: true
    prompt: qsTr("An action, panel, command or entity")
    findsEntities: true
    T.Overlay.modal: Rectangle {
        color: Theme.scrim
    }
    onAboutToShow: offers = gather()
    onOfferChosen: offer => offer.run()
    onEntityChosen: entity => inspector.selection.select(entity)
}
