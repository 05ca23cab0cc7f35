import QtQuick

// A suit's symbol. It is drawn, because few fonts have all four.
Image {
    id: pip

    required property string suit
    readonly property string ink: suit === "Hearts" || suit === "Diamonds" ? "#c8202f" : "#1b1d24"
    readonly property string stem: "M47 55C47 78 44 90 34 98H66C56 90 53 78 53 55Z"
    readonly property var outlines: ({
        Clubs: [disc(50, 25), disc(25, 59), disc(75, 59), "M50 30L65 60H35Z", stem],
        Diamonds: ["M50 0Q68 28 90 50Q68 72 50 100Q32 72 10 50Q32 28 50 0Z"],
        Hearts: ["M50 97C38 74 4 54 4 29C4 0 42 -4 50 26C58 -4 96 0 96 29C96 54 62 74 50 97Z"],
        Spades: ["M50 0C38 22 6 38 6 60C6 84 40 86 50 64C60 86 94 84 94 60C94 38 62 22 50 0Z", stem]
    })

    function disc(x: int, y: int): string {
        return `M${x - 22} ${y}a22 22 0 1 0 44 0a22 22 0 1 0 -44 0Z`;
    }

    height: width
    sourceSize.width: Math.ceil(2 * width)
    sourceSize.height: Math.ceil(2 * width)
    source: "data:image/svg+xml," + encodeURIComponent(
        `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" fill="${ink}">`
        + (outlines[suit] ?? []).map(outline => `<path d="${outline}"/>`).join("") + "</svg>")
}
