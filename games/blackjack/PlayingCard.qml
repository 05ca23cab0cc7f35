pragma ComponentBehavior: Bound
import QtQuick
import Oecs.Kit

// A card, face up or down. Its colours are a card's own in both themes.
Rectangle {
    id: card

    property string rank
    property string suit
    property bool faceDown: false

    readonly property var ranks: ["Ace", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten",
                                  "Jack", "Queen", "King"]
    readonly property int number: ranks.indexOf(rank) + 1
    readonly property string index: number === 0 ? "?" : number === 1 || number > 10 ? rank[0] : String(number)
    readonly property real unit: height / 100

    // Each place is [across, down], from 0 to 1.
    function pipPlaces(): var {
        const sides = number < 4 ? [] : number < 6 ? [0, 1] : number < 9 ? [0, 0.5, 1] : [0, 1 / 3, 2 / 3, 1];
        const middles = [[], [0.5], [0, 1], [0, 0.5, 1], [], [0.5], [], [0.25], [0.25, 0.75], [0.5], [1 / 6, 5 / 6]];
        return number > 10 ? [] : sides.map(down => [0, down]).concat(sides.map(down => [1, down]),
                                                                      middles[number].map(down => [0.5, down]));
    }

    width: Math.round(height * 0.72)
    radius: 6 * unit
    color: "#fdfcf7"
    border.color: "#b9b6aa"

    Rectangle {
        z: -1
        x: -1
        y: 2
        width: card.width + 2
        height: card.height
        radius: card.radius + 1
        color: "#40000000"
    }

    Item {
        anchors.fill: parent
        visible: !card.faceDown

        Repeater {
            model: 2
            delegate: Item {
                id: corner

                required property int index

                anchors.fill: parent
                rotation: 180 * index

                Label {
                    x: 9 * card.unit - width / 2
                    y: 2 * card.unit
                    text: card.index
                    color: symbol.ink
                    font.pixelSize: Math.round(13 * card.unit)
                    font.weight: Font.Bold
                    font.letterSpacing: card.number === 10 ? -1.2 * card.unit : 0
                }
                Pip {
                    id: symbol

                    x: 4.5 * card.unit
                    y: 18 * card.unit
                    width: 9 * card.unit
                    suit: card.suit
                }
            }
        }
        Repeater {
            model: card.pipPlaces()
            delegate: Pip {
                required property var modelData

                x: (card.width - width) / 2 + (modelData[0] - 0.5) * 25 * card.unit
                y: (card.height - height) / 2 + (modelData[1] - 0.5) * 60 * card.unit
                width: (card.number === 1 ? 34 : card.number > 6 ? 12.5 : 14) * card.unit
                rotation: modelData[1] > 0.5 ? 180 : 0
                suit: card.suit
            }
        }
        Rectangle {
            anchors.centerIn: parent
            visible: card.number > 10
            width: 38 * card.unit
            height: 72 * card.unit
            radius: 2 * card.unit
            color: "#f7ecc9"
            border.color: "#c49a36"

            Label {
                anchors.horizontalCenter: parent.horizontalCenter
                y: 5 * card.unit
                text: card.index
                color: emblem.ink
                font.pixelSize: Math.round(28 * card.unit)
                font.weight: Font.Bold
            }
            Pip {
                id: emblem

                anchors.horizontalCenter: parent.horizontalCenter
                y: 43 * card.unit
                width: 20 * card.unit
                suit: card.suit
            }
        }
    }

    Image {
        anchors.fill: parent
        anchors.margins: Math.round(4 * card.unit)
        visible: card.faceDown
        sourceSize.width: 2 * width
        sourceSize.height: 2 * height
        source: "data:image/svg+xml," + encodeURIComponent(
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 92">'
            + '<rect width="64" height="92" rx="3" fill="#23448f"/>'
            + `<path d="${lattice()}" fill="#4d72c4"/>`
            + '<rect x="2.5" y="2.5" width="59" height="87" rx="2" fill="none" stroke="#dbe4f8"/></svg>')

        function lattice(): string {
            const diamond = (_, i) => `M${9.5 + i % 6 * 9} ${6 + Math.floor(i / 6) * 10}l4.5 5-4.5 5-4.5-5Z`;
            return Array.from({length: 48}, diamond).join("");
        }
    }
}
