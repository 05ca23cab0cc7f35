import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

Item {
    id: view

    required property GameContext game
    readonly property size leastSize: Qt.size(440, 290)

    readonly property string stage: round.value.stage ?? ""
    readonly property real chips: players.rows
        .find(row => row.entity === table.value.player)?.components.Chips?.amount ?? 0
    readonly property var outcomes: ({
        Natural: qsTr("Blackjack!"), Win: qsTr("You win"), DealerBust: qsTr("The dealer busts"), Push: qsTr("Push"),
        Loss: qsTr("The dealer wins"), Bust: qsTr("Bust"), DealerNatural: qsTr("The dealer has blackjack")
    })

    function signed(amount: real): string {
        return amount > 0 ? "+" + amount : amount < 0 ? "−" + -amount : "0";
    }

    function news(): string {
        switch (stage) {
        case "Betting":
            return qsTr("Place your bet");
        case "PlayerTurn":
            return game.running || player.scored ? qsTr("Hit or stand?") : qsTr("Paused: tick to score the hands");
        case "Over":
            return (outcomes[round.value.outcome] ?? "") + (round.value.net ? "  " + signed(round.value.net) : "");
        default:
            return game.running ? qsTr("The dealer plays") : qsTr("Paused: tick or play for the dealer");
        }
    }

    LiveSingleton { id: table; game: view.game; type: "Table" }
    LiveSingleton { id: round; game: view.game; type: "Round" }
    LiveSingleton { id: stats; game: view.game; type: "Stats" }
    LiveSingleton { id: autoplay; game: view.game; type: "Autoplay" }
    LiveQuery { id: players; game: view.game; query: "Chips" }
    LiveQuery { id: deck; game: view.game; query: "InDeck" }

    Rectangle {
        id: felt

        readonly property int cardHeight: Math.max(40, Math.min(200, (height - 84) / 2, width / 4.5))
        readonly property int inset: Math.max(16, (width - 7 * cardHeight) / 2)

        anchors { fill: parent; margins: 8; bottomMargin: controls.height + 16 }
        radius: 14
        clip: true
        gradient: Gradient {
            GradientStop { position: 0; color: "#125a39" }
            GradientStop { position: 0.5; color: "#176e46" }
            GradientStop { position: 1; color: "#105233" }
        }

        HandRow {
            id: dealer

            x: felt.inset
            y: Math.round(felt.height / 2) - 26 - height
            width: stack.x - x - 16
            height: felt.cardHeight
            game: view.game
            entity: table.value.dealer_hand ?? ""
            caption: qsTr("Dealer")
        }
        Label {
            objectName: "news"
            x: dealer.x + dealer.cardsLeft
            anchors.verticalCenter: parent.verticalCenter
            width: felt.width - x - felt.inset
            text: view.news()
            color: view.stage === "Over" ? "#ffe08a" : "#e3f3e9"
            font.pixelSize: 15
            font.weight: Font.DemiBold
        }
        HandRow {
            id: player

            x: dealer.x
            y: Math.round(felt.height / 2) + 26
            width: dealer.width
            height: felt.cardHeight
            game: view.game
            entity: table.value.player_hand ?? ""
            caption: qsTr("Player")
        }

        Item {
            id: stack

            x: felt.width - felt.inset - width
            y: dealer.y
            width: Math.max(purse.width, top.width)
            height: top.height

            PlayingCard { x: top.x + 4; y: 2; height: top.height; faceDown: true; visible: deck.count > 1 }
            PlayingCard {
                id: top

                x: Math.round((stack.width - width) / 2) - 2
                height: felt.cardHeight
                faceDown: true
                opacity: deck.count > 0 ? 1 : 0.25

                Rectangle {
                    anchors.centerIn: parent
                    width: 30
                    height: 30
                    radius: 15
                    color: "#fdfcf7"

                    Label { anchors.centerIn: parent; text: deck.count; color: "#23448f"; font: Theme.strongFont }
                }
                Selectable { game: view.game; entity: table.value.deck ?? ""; label: qsTr("Deck"); radius: top.radius }
            }
        }
        Column {
            anchors.horizontalCenter: stack.horizontalCenter
            anchors.verticalCenter: player.verticalCenter
            spacing: 8

            Plaque {
                objectName: "staked"
                caption: qsTr("Bet")
                figure: round.value.bet || "–"

                Selectable { game: view.game; entity: "singleton"; label: qsTr("Singletons") }
            }
            Plaque {
                id: purse

                caption: qsTr("Chips")
                figure: view.chips

                Selectable { game: view.game; entity: table.value.player ?? ""; label: qsTr("Player") }
            }
        }
    }

    RowLayout {
        id: controls

        anchors { left: parent.left; right: parent.right; bottom: parent.bottom; margins: 8 }
        spacing: 6

        TextField {
            id: stake

            objectName: "stake"
            Layout.preferredWidth: 72
            visible: view.stage === "Betting"
            text: "10"
            tip: qsTr("Chips to bet")
            validator: RegularExpressionValidator { regularExpression: /[0-9]{1,7}/ }
            onAccepted: bet.clicked()
        }
        Button {
            id: bet

            objectName: "bet"
            visible: stake.visible
            primary: true
            text: qsTr("Bet and deal")
            onClicked: view.game.send("PlaceBet", {amount: Number(stake.text)})
        }
        Button {
            objectName: "rebuy"
            visible: stake.visible && !(view.chips >= 10)
            text: qsTr("Rebuy")
            onClicked: view.game.send("Rebuy")
        }
        Row {
            visible: view.stage !== "Betting" && view.stage !== "Over"
            enabled: view.stage === "PlayerTurn"
            spacing: controls.spacing

            Button { objectName: "hit"; primary: true; text: qsTr("Hit"); onClicked: view.game.send("Hit") }
            Button { objectName: "stand"; text: qsTr("Stand"); onClicked: view.game.send("Stand") }
            Button {
                objectName: "double"
                enabled: player.order.length === 2
                text: qsTr("Double")
                tip: qsTr("Double the bet, take one card and stand")
                onClicked: view.game.send("DoubleDown")
            }
        }
        Button {
            objectName: "newRound"
            visible: view.stage === "Over"
            primary: true
            text: qsTr("New round")
            onClicked: view.game.send("NewRound")
        }
        Label {
            objectName: "stats"
            Layout.fillWidth: true
            Layout.rightMargin: 6
            horizontalAlignment: Text.AlignRight
            color: Theme.muted
            text: qsTr("Rounds %1  ·  Wagered %2  ·  Net %3").arg(String(stats.value.rounds ?? 0))
                .arg(String(stats.value.wagered ?? 0)).arg(view.signed(stats.value.net ?? 0))
        }
        Switch {
            objectName: "autoplay"
            text: qsTr("Autoplay")
            tip: qsTr("Copy the dealer, one move a tick")
            on: autoplay.value.enabled ?? false
            onSwitched: wanted => autoplay.set("enabled", wanted)
        }
    }
}
