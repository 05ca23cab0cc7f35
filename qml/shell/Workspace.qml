import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Oecs.Kit
import Oecs.Models

// Where each panel goes. A new tab is one more Panel inside a PanelTabs.
ColumnLayout {
    id: workspace

    required property Inspector inspector
    required property Actions actions
    required property FileFlow files
    readonly property CommandsPanel commands: commandsPanel
    readonly property Item middle: views
    readonly property string query: sharedSearch.query
    readonly property Preferences preferences: inspector.preferences

    function focusConsole() {
        consoleBar.focusLine();
    }

    function focusEntities() {
        entities.focusList();
    }

    function joined(lists: var): var {
        return lists.reduce((all, list) => all.concat(list), []);
    }

    function tabsWithin(item: Item): var {
        return item instanceof PanelTabs ? [item] : joined(Array.from(item.children).map(tabsWithin));
    }

    function panelTitles(): var {
        return joined(tabsWithin(workspace).map(tabs => tabs.titles()));
    }

    // Brings the tab with this title, in any case, to the front. Returns whether there is one.
    function showPanel(title: string): bool {
        for (const tabs of tabsWithin(workspace)) {
            const index = tabs.titles().findIndex(known => known.toLowerCase() === title.toLowerCase());
            if (index >= 0) {
                tabs.currentIndex = index;
                return true;
            }
        }
        return false;
    }

    function focusQuery() {
        entities.focusQuery();
    }

    function showTable(query: string) {
        sharedSearch.query = query;
        showPanel(qsTr("Table"));
    }

    function rememberSplitters() {
        preferences.setLength("splitters/entities", entities.width);
        preferences.setLength("splitters/selection", selection.width);
        preferences.setLength("splitters/logs", logs.height);
    }

    objectName: "workspace"
    spacing: 0

    Search {
        id: sharedSearch

        inspector: workspace.inspector
    }
    TransportBar {
        Layout.fillWidth: true
        inspector: workspace.inspector
        actions: workspace.actions
        files: workspace.files
        consoleTicks: consoleBar.busy
    }
    Separator {
        Layout.fillWidth: true
    }
    AttachBar {
        Layout.fillWidth: true
        inspector: workspace.inspector
        actions: workspace.actions.time
        onDetachWanted: workspace.actions.close.trigger()
    }
    SplitView {
        Layout.fillWidth: true
        Layout.fillHeight: true
        orientation: Qt.Vertical
        onResizingChanged: workspace.rememberSplitters()

        SplitView {
            T.SplitView.fillHeight: true
            T.SplitView.minimumHeight: 200
            onResizingChanged: workspace.rememberSplitters()

            EntityPanel {
                id: entities

                T.SplitView.preferredWidth: workspace.preferences.length("splitters/entities", 260)
                T.SplitView.minimumWidth: 200
                inspector: workspace.inspector
                search: sharedSearch
                onMatchesWanted: workspace.showPanel(qsTr("Matches"))
            }
            PanelTabs {
                id: views

                T.SplitView.fillWidth: true
                T.SplitView.minimumWidth: 320

                GamePanel { inspector: workspace.inspector }
                TablePanel {
                    inspector: workspace.inspector
                    search: sharedSearch
                }
                GraphPanel {
                    inspector: workspace.inspector
                    search: sharedSearch
                }
                PlotsPanel {
                    id: plots

                    inspector: workspace.inspector
                }
                DiffPanel {
                    inspector: workspace.inspector
                    actions: workspace.actions.time
                }
            }
            SelectionPanel {
                id: selection

                T.SplitView.preferredWidth: workspace.preferences.length("splitters/selection", 340)
                T.SplitView.minimumWidth: 260
                inspector: workspace.inspector
                search: sharedSearch
                actions: workspace.actions
                onPlotWanted: path => {
                    if (plots.pin(workspace.inspector.selection.entity, path))
                        workspace.showPanel(plots.title);
                }
            }
        }
        PanelTabs {
            id: logs

            T.SplitView.preferredHeight: workspace.preferences.length("splitters/logs", 190)
            T.SplitView.minimumHeight: 110

            ChangesPanel { inspector: workspace.inspector }
            CommandsPanel {
                id: commandsPanel

                inspector: workspace.inspector
                actions: workspace.actions
            }
            EventsPanel { inspector: workspace.inspector }
            SystemsPanel { inspector: workspace.inspector }
            ScriptsPanel { inspector: workspace.inspector }
            ObserversPanel { inspector: workspace.inspector }
            BreakpointsPanel {
                entityQuery: sharedSearch.query
                fastForward: workspace.actions.fastForward
                inspector: workspace.inspector
                actions: workspace.actions.time
            }
            ProblemsPanel { inspector: workspace.inspector }
        }
    }
    ConsoleBar {
        id: consoleBar

        Layout.fillWidth: true
        inspector: workspace.inspector
    }
    TimelineBar {
        Layout.fillWidth: true
        inspector: workspace.inspector
        actions: workspace.actions.time
    }
}
