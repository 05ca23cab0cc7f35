import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

Item {
    id: view

    required property GameContext game
    readonly property size leastSize: Qt.size(400, 290)

    readonly property string turn: match.value.turn ?? ""
    readonly property bool playing: match.value.result === "Playing"
    readonly property bool opponentsTurn: playing && opponent.value.enabled === true && opponent.value.plays === turn
    readonly property string winner: match.value.result === "XWins" ? "X" : match.value.result === "OWins" ? "O" : ""

    component Tally: RowLayout {
        id: tally

        property string caption
        property var count

        Label { Layout.fillWidth: true; text: tally.caption; color: Theme.muted }
        ValueLabel { text: String(tally.count ?? 0) }
    }

    LiveSingleton { id: match; game: view.game; type: "Match" }
    LiveSingleton { id: opponent; game: view.game; type: "Opponent" }
    LiveSingleton { id: autoplay; game: view.game; type: "Autoplay" }
    LiveSingleton { id: stats; game: view.game; type: "Stats" }

    Row {
        anchors.centerIn: parent
        spacing: 36

        Board {
            anchors.verticalCenter: parent.verticalCenter
            width: 3 * Math.floor(Math.max(90, Math.min(540, view.height - 48, view.width - side.width - 84)) / 3)
            game: view.game
            mover: view.playing && !view.opponentsTurn ? view.turn : ""
        }
        ColumnLayout {
            id: side

            anchors.verticalCenter: parent.verticalCenter
            width: 170
            spacing: 6

            RowLayout {
                spacing: 8

                Piece {
                    Layout.preferredWidth: 20
                    Layout.preferredHeight: 20
                    visible: player !== ""
                    player: view.playing ? view.turn : view.winner
                }
                Label {
                    objectName: "news"
                    text: view.playing ? qsTr("to move") : view.winner !== "" ? qsTr("wins") : qsTr("A draw")
                    font.pixelSize: 20
                    font.weight: Font.DemiBold
                }
            }
            Label {
                text: !view.playing ? qsTr("The game is over")
                    : view.opponentsTurn ? qsTr("It replies at the next tick") : qsTr("Click a free cell")
                color: Theme.muted
            }
            Button {
                objectName: "newGame"
                Layout.fillWidth: true
                Layout.topMargin: 6
                Layout.bottomMargin: 4
                primary: !view.playing
                text: qsTr("New game")
                onClicked: view.game.send("NewGame")
            }
            Switch {
                objectName: "opponent"
                text: qsTr("Perfect opponent")
                tip: qsTr("It plays %1 and never loses").arg(opponent.value.plays ?? "O")
                on: opponent.value.enabled ?? false
                onSwitched: wanted => opponent.set("enabled", wanted)
            }
            Switch {
                objectName: "autoplay"
                text: qsTr("Autoplay")
                tip: qsTr("Move at random, once a tick")
                on: autoplay.value.enabled ?? false
                onSwitched: wanted => autoplay.set("enabled", wanted)
            }
            Separator { Layout.fillWidth: true; Layout.topMargin: 4; Layout.bottomMargin: 4 }
            Tally { objectName: "stats"; caption: qsTr("Games"); count: stats.value.games }
            Tally { caption: qsTr("X wins"); count: stats.value.x_wins }
            Tally { caption: qsTr("O wins"); count: stats.value.o_wins }
            Tally { caption: qsTr("Draws"); count: stats.value.draws }
        }
    }
}
