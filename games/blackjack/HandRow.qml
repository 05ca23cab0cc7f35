pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Models

// A hand's total, and its cards in the order in which they were dealt.
Item {
    id: hand

    required property GameContext game
    required property string entity
    required property string caption

    readonly property var score: hands.rows.find(row => row.entity === entity)?.components.Hand ?? {}
    readonly property var order: Array.from(cards.rows)
        .sort((a, b) => (a.components.Holds?.position ?? 0) - (b.components.Holds?.position ?? 0))
        .map(row => row.entity)
    // A move takes effect at once, but is scored by the next tick.
    readonly property bool scored: score.cards === cards.rows.filter(row => !row.components.FaceDown).length
    readonly property real cardWidth: Math.round(height * 0.72)
    readonly property real cardsLeft: total.width + 16
    readonly property real stride: Math.min(cardWidth + 8, (width - cardsLeft - cardWidth)
                                                           / Math.max(1, cards.count - 1))

    LiveQuery { id: hands; game: hand.game; query: "Hand" }
    LiveQuery {
        id: cards

        game: hand.game
        query: hand.entity === "" ? "Card, !Card" : "Card, Holds -> " + hand.entity
    }

    Plaque {
        id: total

        objectName: hand.caption
        anchors.verticalCenter: parent.verticalCenter
        caption: hand.caption
        figure: !hand.scored ? "…" : !hand.score.total ? "–"
              : (hand.score.soft ? qsTr("soft ") : "") + hand.score.total
        faded: !hand.scored

        Selectable { game: hand.game; entity: hand.entity; label: hand.game.label(hand.entity) }
    }
    Repeater {
        model: cards.count === 0 ? 2 : 0
        delegate: Rectangle {
            required property int index

            x: hand.cardsLeft + index * (width + 8)
            width: hand.cardWidth
            height: hand.height
            radius: height * 0.06
            color: "#14000000"
            border.color: "#40ffffff"
        }
    }
    Repeater {
        model: cards
        delegate: PlayingCard {
            id: card

            required property string entity
            required property string label
            required property var components

            objectName: label
            z: Math.max(0, hand.order.indexOf(entity))
            x: Math.round(hand.cardsLeft + z * hand.stride)
            height: hand.height
            rank: components.Card?.rank ?? ""
            suit: components.Card?.suit ?? ""
            faceDown: components.FaceDown !== undefined

            Selectable {
                game: hand.game
                entity: card.entity
                label: card.faceDown ? qsTr("Hole card") : card.label
                radius: card.radius
            }
        }
    }
}
