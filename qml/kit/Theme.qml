pragma Singleton
import QtQuick

// Every colour, size and font of the window. Each text colour has a contrast of 4.5:1 or more on each surface.
QtObject {
    property bool dark: true
    // The height of ordinary text in pixels. Whatever holds text grows with it.
    property int fontSize: 12

    readonly property color window: dark ? "#14161b" : "#eef0f4"
    readonly property color panel: dark ? "#1b1e25" : "#ffffff"
    readonly property color raised: dark ? "#242832" : "#f4f5f8"
    readonly property color hover: dark ? "#2b303c" : "#e8ebf0"
    readonly property color selection: dark ? "#223554" : "#dfeafd"
    readonly property color border: dark ? "#2e333e" : "#d9dde4"
    readonly property color outline: dark ? "#454c5b" : "#b9c0cc"
    readonly property color scrim: dark ? "#99000000" : "#55202430"

    readonly property color text: dark ? "#e2e5eb" : "#1c2029"
    readonly property color muted: dark ? "#9ba4b4" : "#575f6e"
    readonly property color accent: dark ? "#72aaff" : "#1a5bc7"
    readonly property color accentText: dark ? "#0d1524" : "#ffffff"
    readonly property color added: dark ? "#62cf8c" : "#126f39"
    readonly property color removed: dark ? "#ff8a85" : "#b8231f"
    readonly property color modified: dark ? "#ecb858" : "#855500"
    readonly property color past: dark ? "#c39bff" : "#6f35c4"
    readonly property var series: dark ? ["#72aaff", "#ecb858", "#62cf8c", "#ff8a85", "#c39bff", "#5fd4d9"]
                                       : ["#1a5bc7", "#b97700", "#168a47", "#d0342f", "#7d43d1", "#0a8790"]

    readonly property int gap: 4
    readonly property int rowHeight: scaled(22)
    readonly property int controlHeight: scaled(26)
    readonly property int barHeight: scaled(32)
    readonly property int indent: 16
    readonly property int iconSize: scaled(16)
    readonly property int radius: 4
    readonly property real disabledOpacity: 0.4
    readonly property int flashDuration: 700
    // What changes more often than this, in milliseconds, flashes only when it starts to.
    readonly property int restlessInterval: 150

    readonly property string family: firstInstalled(["Inter", "Noto Sans", "DejaVu Sans"], "sans-serif")
    readonly property string valueFamily: firstInstalled(["JetBrains Mono", "DejaVu Sans Mono"], "monospace")
    readonly property string iconFamily: "Material Icons"
    readonly property font font: Qt.font({family: family, pixelSize: fontSize})
    readonly property font smallFont: Qt.font({family: family, pixelSize: scaled(11)})
    readonly property font strongFont: Qt.font({family: family, pixelSize: fontSize, weight: Font.DemiBold})
    readonly property font badgeFont: Qt.font({family: family, pixelSize: scaled(10), weight: Font.DemiBold, letterSpacing: 0.4})
    readonly property font titleFont: Qt.font({family: family, pixelSize: scaled(14), weight: Font.DemiBold})
    readonly property font displayFont: Qt.font({family: family, pixelSize: scaled(26), weight: Font.DemiBold})
    // Shaping would draw >= and -> as ligatures, which nobody typed.
    readonly property font valueFont: Qt.font({family: valueFamily, pixelSize: fontSize, preferShaping: false})

    function firstInstalled(wanted: var, fallback: string): string {
        const installed = Qt.fontFamilies();
        return wanted.find(name => installed.includes(name)) ?? fallback;
    }

    // A length that suits the usual font size, made to suit the chosen one.
    function scaled(pixels: real): int {
        return Math.round(pixels * fontSize / 12);
    }

    function faded(colour: color, alpha: real): color {
        return Qt.rgba(colour.r, colour.g, colour.b, alpha);
    }
}
