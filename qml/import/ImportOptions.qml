pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Oecs.Kit
import Oecs.Models

// What was detected about the table that is shown, and the ways to overrule it.
ColumnLayout {
    id: options

    required property ImportForm form
    readonly property var table: form.table
    readonly property var marks: ({",": qsTr("comma"), ";": qsTr("semicolon"), "\t": qsTr("tab"), "|": qsTr("bar"),
                                   ":": qsTr("colon"), " ": qsTr("space"), ".": qsTr("point")})
    readonly property var choices: [
        {option: "encoding", title: qsTr("Encoding"), width: 160, tip: qsTr("The encoding of a file without a byte-order mark (--encoding)"),
         values: ["", "UTF-8", "UTF-16LE", "UTF-16BE", "Windows-1252", "Windows-1250", "Windows-1251", "CP850", "GBK",
                  "Big5", "Shift-JIS", "EUC-JP", "CP949", "Windows-1253", "Windows-1254", "ISO-8859-2", "KOI8-R", "CP437",
                  "Macintosh"]},
        {option: "delimiter", title: qsTr("Delimiter"), width: 134, tip: qsTr("What separates cells (--delimiter)"),
         values: ["", ",", ";", "\t", "|", ":", " "]},
        {option: "decimal", title: qsTr("Decimal mark"), width: 116, tip: qsTr("What comes before a number's decimals (--decimal)"),
         values: ["", ".", ","]}
    ]

    // The name of the choice that overrules nothing. An encoding is never detected.
    function unchosen(option: string): string {
        return option === "encoding" ? qsTr("Default") : qsTr("Detect");
    }

    function nameOf(option: string, value: string): string {
        if (value !== "")
            return marks[value] ?? value;
        const found = table[option] === "" ? table.found[option] : "";
        return found === "" ? unchosen(option) : qsTr("%1: %2").arg(unchosen(option)).arg(marks[found] ?? found);
    }

    spacing: 2 * Theme.gap
    enabled: table.file !== ""

    Flow {
        Layout.fillWidth: true
        spacing: 2 * Theme.gap

        ImportOption {
            title: qsTr("Table name")

            ImportField {
                objectName: "tableName"
                width: 150
                tip: qsTr("Names the table's component. With the name of one of the game's, its columns fill that one")
                value: options.table.name
                onCommitted: wanted => options.form.nameTable(wanted)
            }
        }
        Repeater {
            model: options.choices
            delegate: ImportOption {
                id: choice

                required property var modelData

                visible: options.table.isText
                title: modelData.title

                ComboBox {
                    readonly property int chosen: Math.max(0, choice.modelData.values.indexOf(options.table[choice.modelData.option]))

                    objectName: choice.modelData.option
                    width: choice.modelData.width
                    tip: choice.modelData.tip
                    model: choice.modelData.values.map(value => value === "" ? options.unchosen(choice.modelData.option) : options.marks[value] ?? value)
                    currentIndex: chosen
                    displayText: options.nameOf(choice.modelData.option, choice.modelData.values[chosen])
                    onActivated: index => options.form.overrule(choice.modelData.option, choice.modelData.values[index])
                }
            }
        }
        ImportOption {
            visible: options.table.isText
            title: qsTr("Header row")

            ImportField {
                objectName: "headerRow"
                width: 92
                tip: qsTr("The number of the row of column names, or 0 if there is none (--header-row)")
                placeholderText: options.table.found.headerRow === "0" ? qsTr("Detect: none") : options.nameOf("headerRow", "")
                value: options.table.headerRow
                onCommitted: wanted => invalid = !options.form.overrule("headerRow", wanted.trim())
            }
        }
        ImportOption {
            visible: options.table.isText
            title: qsTr("First row of data")

            ImportField {
                objectName: "firstRow"
                width: 92
                tip: qsTr("The number of the first row to import (--first-row)")
                placeholderText: options.table.rowNumbers.length > 0 ? qsTr("Detect: %1").arg(options.table.rowNumbers[0]) : qsTr("Detect")
                value: options.table.firstRow
                onCommitted: wanted => invalid = !options.form.overrule("firstRow", wanted.trim())
            }
        }
        ImportOption {
            visible: options.table.isText
            title: qsTr("Blank cells say")

            ImportField {
                objectName: "blanks"
                width: 92
                tip: qsTr("Cells that count as blank, between commas: N/A, - (--blank)")
                value: options.table.blanks
                onCommitted: wanted => options.form.overrule("blanks", wanted)
            }
        }
        ImportOption {
            visible: options.table.isText
            title: qsTr("Comment")

            ImportField {
                objectName: "comment"
                width: 56
                tip: qsTr("Skip the rows that start with this text, such as # (--comment)")
                value: options.table.comment
                onCommitted: wanted => options.form.overrule("comment", wanted.trim())
            }
        }
    }
    Row {
        spacing: 5 * Theme.gap

        CheckBox {
            objectName: "keepAsText"
            text: qsTr("Keep as text")
            tip: qsTr("Keep every cell as the text it is (--text)")
            on: options.table.text
            onSwitched: wanted => options.form.overrule("text", wanted ? "yes" : "")
        }
        CheckBox {
            objectName: "padRows"
            visible: options.table.isText
            text: qsTr("Pad short rows")
            tip: qsTr("Fill short rows up with blank cells (--pad)")
            on: options.table.pad
            onSwitched: wanted => options.form.overrule("pad", wanted ? "yes" : "")
        }
        CheckBox {
            objectName: "extraColumns"
            visible: options.table.isText
            text: qsTr("Extra columns")
            tip: qsTr("Give the cells beyond the header columns of their own (--extra-columns)")
            on: options.table.extraColumns
            onSwitched: wanted => options.form.overrule("extraColumns", wanted ? "yes" : "")
        }
        CheckBox {
            objectName: "ignoreTypes"
            visible: options.table.isText
            text: qsTr("Ignore types")
            tip: qsTr("Do not hold cells to the file's row of types (--ignore-types)")
            on: options.table.ignoreTypes
            onSwitched: wanted => options.form.overrule("ignoreTypes", wanted ? "yes" : "")
        }
    }
    Label {
        objectName: "importSummary"
        Layout.fillWidth: true
        text: options.table.summary
        color: Theme.muted
        wrapMode: Text.Wrap
        maximumLineCount: 2
    }
}
