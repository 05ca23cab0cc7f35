#include <support/checks.hpp>

#include <oecs/schema/value_text.hpp>
#include <oecs/tables/import.hpp>

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QStringEncoder>

#include <random>

using namespace oecs;
using namespace std::string_literals;

namespace {

const QString shared_data = OECS_SOURCE_DIR "/../shared/data/";

Table read(std::string bytes, const TableReadOptions& options = {}) {
    return read_tables_from_bytes(std::move(bytes), "t.csv", options).at(0);
}

/// What the rows become, as JSON, with a space between them.
std::string values_of(Table table) {
    World world;
    const std::string name = table.name;
    const std::vector<ImportedTable> imported = TableImport{{std::move(table)}, Schema{}}.apply(world);
    std::string text;
    for (const Entity entity : imported.at(0).entities) {
        text += (text.empty() ? "" : " ") + to_json(world.read(entity, world.type_id(name)));
    }
    return text;
}

/// The same with `'` for `"`, or the error.
std::string rows(std::string bytes, const TableReadOptions& options = {}) {
    try {
        std::string text = values_of(read(std::move(bytes), options));
        std::ranges::replace(text, '"', '\'');
        return text;
    } catch (const TableError& error) {
        return error.what();
    }
}

/// The type and values that these cells get as one column of a table.
std::string column(const std::vector<std::string>& cells, char delimiter = ',', const std::string& name = "x",
                   const TableReadOptions& options = {}) {
    std::string bytes = "id"s + delimiter + name + '\n';
    for (const std::string& cell : cells) {
        bytes += "1"s + delimiter + (cell.find(delimiter) != std::string::npos ? '"' + cell + '"' : cell) + '\n';
    }
    const Table table = read(bytes, options);
    std::string text = table.columns.at(1).doubt ? "doubt" : table.columns[1].type->name();
    for (const auto& row : table.preview(cells.size())) {
        text += ' ' + row[1];
    }
    return text;
}

std::string encoded(const QString& text, QStringConverter::Encoding encoding, bool mark) {
    const auto flag = mark ? QStringConverter::Flag::WriteBom : QStringConverter::Flag::Default;
    return QByteArray{QStringEncoder{encoding, flag}(text)}.toStdString();
}

Table outside(const QString& name, const TableReadOptions& options = {}) {
    return read_tables((shared_data + name).toStdString(), options).at(0);
}

} // namespace

class CsvTest : public QObject {
    Q_OBJECT

private slots:
    void ordinaryVariantsGiveTheSameWorld() {
        const QString clean = "id,name,speed,boss\n1,Orc,1.5,true\n2,Fée,1200.25,false\n";
        const auto with = [&](const char* from, const char* to) {
            return QString{clean}.replace(from, to).toStdString();
        };
        const std::string head = "id,name,speed,boss\n";
        const std::string body = "1,Orc,1.5,true\n2,Fée,1200.25,false\n";
        const std::string variants[] = {
            head + body,
            "\xef\xbb\xbf" + head + body,
            encoded(clean, QStringConverter::Utf16LE, true),
            encoded(clean, QStringConverter::Utf16BE, true),
            encoded(clean, QStringConverter::Utf32LE, true),
            with("\n", "\r\n"),
            with("\n", "\r"),
            with("\n", "\r\r\n"),
            with("\n", "\n\n  \n,,,\n"),
            with("\n", ",\n"),
            with("\n", ",,,\n"),
            with(",", ";"),
            with(",", "\t"),
            with(",", "|"),
            with(",", " , "),
            with(",", ",\u00a0"),
            head + body + "\x1a",
            head + body + head,
            head + body + "Total,,1201.75,\n",
            "id,name,speed,boss,\n" + body,
            head + "1,Orc,1.5,true,\n2,Fée,1200.25,false,",
            "\"id\",\"name\",\"speed\",\"boss\"\n\"1\", \"Orc\",\"1.5\",\"TRUE\"\n\"2\",\"Fée\",\"1,200.25\",\"False\"",
            "id;name;speed;boss\nint;string;float;bool\n1;Orc;1,5;WAHR\n2;Fée;1200,25;FALSCH\n",
            "id;name;speed;boss\n1;Orc;1,50;VRAI\n2;Fée;1\u202f200,25;FAUX\n",
            "id,name,speed,boss\n+1,Orc,\"1,5\",true\n２,Fée,\"1.200,25\",false\n",
            "sep=;\n" + with(",", ";"),
            "\"sep=|\"\r\n" + with(",", "|"),
            "Units\n" + head + body,
            "Units, second draft\n\n" + head + body,
            "Units,,,\n,,,\n" + head + body,
            "Version,3\nAuthor,Kim\n\n" + head + body,
            "# Units; do not edit, it's \"generated\n// really\n" + head + "#old,Old\n# new ones,,,\n" + body +
                "# end\n",
            "```csv\n" + head + body + "```\n",
            "Who,,How,\n" + head + body,
            "1,2,3,4\n" + head + body,
            head + "int,string,float,bool\n" + body,
            "int,string,float,bool\n" + head + body,
            "编号,名称,速度,首领\nint,string,float,bool\n" + head + body,
            head + "Its number,What it is called,In metres a second,Is it a boss?\nint,string,float,bool\nc,s,cs,cs\n" +
                body,
            head + "#Its number,Its name,In metres a second,Is it a boss?\n" + body,
            head + "int,string,float,bool\n编号,名称,速度,首领\n" + body,
            "编号,名称,速度,首领\n" + head + body,
            head + head + body,
            head + body + ",,speed,boss\n",
            "# " + head + "int,string,float,bool\n" + body,
            "# Who, what, how fast, how big\n" + head + body,
            "#" + head + body,
            "##var," + head +
                "##type,int,string,float,bool\n##group,,c,,\n##,编号,名称,速度,首领\n,1,Orc,1.5,true\n"
                "##,9,Old,1,true\n,2,Fée,1200.25,false\n",
            ",,,,\n,Units,,,\n," + head + ",1,Orc,1.5,true\n,2,Fée,1200.25,false\n",
        };
        for (const std::string& variant : variants) {
            QVERIFY2(rows(variant) == "{'id': 1, 'name': 'Orc', 'speed': 1.5, 'boss': true} "
                                      "{'id': 2, 'name': 'Fée', 'speed': 1200.25, 'boss': false}",
                     (variant + " gave " + rows(variant)).c_str());
        }
    }

    void textIsUtf8UnlessAMarkOrTheOptionSaysOtherwise() {
        const std::string remedy = "; name the file's encoding with --encoding, such as Windows-1252, Windows-1250, "
                                   "Windows-1251, CP850, GBK, Shift-JIS or UTF-16LE";
        const std::tuple<const char*, const char*, const char*> words[] = {
            {"Windows-1252", "don\x92t", "don’t"},
            {"CP850", "K\x94nig", "König"},
            {"Windows-1250", "Me\xe8", "Meč"},
            {"GBK", "\xb8\xe7\xb2\xbc\xc1\xd6", "哥布林"},
            {"Shift-JIS", "\x83\x5c\x81\x5b\x83\x68\\", "ソード\\"},
        };
        for (const auto& [encoding, bytes, text] : words) {
            const std::string file = "id,name\n1,\"two\nlines\"\n2,"s + bytes;
            COMPARE_TEXT(rows(file), "t.csv, row 3 (line 4), column 2: the text is not UTF-8" + remedy);
            COMPARE_TEXT(read(file, {.encoding = encoding}).preview(2)[1][1], text);
        }
        const std::string wide = encoded("name\nOrc\n", QStringConverter::Utf16LE, false);
        COMPARE_TEXT(rows(wide), "t.csv, row 1: the text is not UTF-8" + remedy);
        COMPARE_TEXT(rows(wide, {.encoding = "UTF-16LE"}), "{'name': 'Orc'}");
        COMPARE_TEXT(rows("\xef\xbb\xbfname\nMeč", {.encoding = "GBK"}), "{'name': 'Meč'}");
        COMPARE_TEXT(rows("\xef\xbb\xbfname\nMe\xe8"), "t.csv, row 2, column 1: the text is not UTF-8, although the "
                                                       "file's byte-order mark says so; mend it");
        QVERIFY(rows("a", {.encoding = "klingon"}).starts_with("t.csv: there is no encoding \"klingon\""));
        QVERIFY(rows("a\n\xff", {.encoding = "UTF-8//IGNORE"}).starts_with("t.csv: there is no encoding"));
    }

    void aPreviewShowsWhereTheEncodingIsWrong() {
        const Table table = read("id,name\n1,K\x94nig\n2,Elf\n3", {.keep_faults = true});
        QCOMPARE(table.preview(9), (std::vector<std::vector<std::string>>{{"1", "K\ufffdnig"}, {"2", "Elf"}}));
        QCOMPARE(table.faults.kept().size(), 1U);
        QVERIFY_THROWS_EXCEPTION(TableError, values_of(table));
    }

    void aRowThatFillsTheColumnsIsDataWhateverItStartsWith() {
        const std::string tiles =
            "{'glyph': '#', 'name': 'wall', 'solid': true} {'glyph': '.', 'name': 'floor', 'solid': false}";
        COMPARE_TEXT(rows("glyph,name,solid\n#,wall,true\n.,floor,false"), tiles);
        COMPARE_TEXT(rows("glyph,name,solid\n\"#\",wall,true\n.,floor,false"), tiles);
        for (const char* first : {"#", "##", "//", "# 1", "#moat", "//server"}) {
            for (const char* others : {"a,1\n", "1,1\n"}) {
                const std::string row = first + ",2\n"s;
                for (const std::string& body : {row + others, others + row}) {
                    QCOMPARE(read("key,n\n" + body).row_count(), 2U);
                    QCOMPARE(read("key,n\n" + body, {.text = true}).row_count(), 2U);
                    QCOMPARE(read("key,n\n" + body, {.comment = first}).row_count(), 1U);
                    QCOMPARE(read(body, {.header_row = 0}).row_count(), 2U);
                }
            }
        }
        COMPARE_TEXT(rows("glyph\n#\n.\n##"), "{'glyph': '#'} {'glyph': '.'} {'glyph': '##'}");
        COMPARE_TEXT(rows("glyph,n\n.,1\n#,"), "{'glyph': '.', 'n': 1} {'glyph': '#', 'n': null}");
        QVERIFY(rows("glyph,name,n\n.,floor,1\n#,wall").ends_with("add the rest, or give --pad"));
        QVERIFY(read("id,n\n1,1\n#2,2\n#x,3").summary().find("(see --comment)") != std::string::npos);
        COMPARE_TEXT(rows("#id,n\n#1,5\n2,6", {.comment = "#"}), "{'id': 2, 'n': 6}");
        COMPARE_TEXT(rows("--old,sheet\nid,n\n--1,5\n2,6", {.comment = "--"}), "{'id': 2, 'n': 6}");
    }

    void aRowBelowTheNamesIsSkippedOnlyIfSomethingShowsThatItIsNoData() {
        const std::string refusal = "t.csv, row 2: the row has no numbers where the rows below have them; give "
                                    "--first-row 2 if it is data, or --first-row 3 if it holds captions or units";
        for (const char* head : {"item,cost,weight\n", "Its name,Cost in gold,Weight in kg\n"}) {
            for (const char* row : {"Excalibur,priceless,varies\n", ",,kg\n", ",-,-\n", "Name,,(kg)\n"}) {
                const std::string file = head + std::string{row} + "Axe,5,2\n";
                COMPARE_TEXT(rows(file), refusal);
                QCOMPARE(read(file, {.first_row = 2}).row_count(), 2U);
                COMPARE_TEXT(rows(file, {.first_row = 3}), rows(head + "Axe,5,2\n"s));
            }
        }
        QVERIFY(rows("name,hp\nstring,int\nOrc,many\nElf,5").starts_with("t.csv, row 3: the row has no numbers"));
    }

    void wordsThatNameTypesOrLeaveColumnsUnnamedCostNoRow() {
        QCOMPARE(read("size\ntiny\nshort\nlong\nhuge").row_count(), 4U);
        QCOMPARE(read("word,other\nhi,hello\nlist,array").row_count(), 2U);
        QCOMPARE(read("first,second\nstr,int\ndex,wis").row_count(), 2U);
        QCOMPARE(read("key,text\nstring,string\nhi,Hello").row_count(), 1U);
        QCOMPARE(read("key,text,,\nhi,Hello,Hallo,Salut\nbye,Bye,Tschau,Adieu").row_count(), 2U);
    }

    void aLastRowIsLeftOutOnlyIfItHoldsNothingButSums() {
        const std::string table = "name,hp,cost,note\nOrc,100000,1.1,\nElf,5,2.2,\n";
        QCOMPARE(read(table + "Total,100005,3.3,").row_count(), 2U);
        QCOMPARE(read(table + "Total,100005,3.3,\n\n# end\n").row_count(), 2U);
        QCOMPARE(read(table + "Total,100005,3.3,\nImp,1,1,").row_count(), 4U);
        for (const char* last : {"Total,100005,9,", "Total,100006,3.3,", "Total,100005,3.3,the boss", "Total,,,"}) {
            QCOMPARE(read(table + last).row_count(), 3U);
        }
    }

    void cellsBeyondTheHeaderAreRefusedUnlessTheyGetColumns() {
        const std::string file = "#key;text;x\nhi;Hello;x\nbye;Bye;;x\n";
        QVERIFY(rows(file).ends_with("or give --extra-columns"));
        COMPARE_TEXT(rows(file, {.extra_columns = true}), "{'key': 'hi', 'text': 'Hello', 'x': 'x', 'column4': null} "
                                                          "{'key': 'bye', 'text': 'Bye', 'x': null, 'column4': 'x'}");
    }

    void quotesKeepWhatTheyHold() {
        COMPARE_TEXT(rows("a,b\r\n1,\" x,\r\ny \"\r\n2,\"say \"\"hi\"\"\""),
                     R"({'a': 1, 'b': ' x,\ny '} {'a': 2, 'b': 'say \'hi\''})");
        COMPARE_TEXT(rows("a,b\n1,5\" nail\n2,\"Big\" axe\n3,\"a \\\"b\\\", c\""),
                     R"({'a': 1, 'b': '5\' nail'} {'a': 2, 'b': '\'Big\' axe'} {'a': 3, 'b': 'a \'b\', c'})");
        COMPARE_TEXT(rows("a,b,\n1,2,", {.text = true}), "{'a': '1', 'b': '2'}");
        COMPARE_TEXT(rows("glyph,n\n\" \",1"), "{'glyph': ' ', 'n': 1}");
        COMPARE_TEXT(rows("a,b,c\n007, x ,\n", {.text = true}), "{'a': '007', 'b': ' x ', 'c': ''}");
    }

    void aTypeIsInferredFromAllRows() {
        COMPARE_TEXT(column({"1", "-2147483648"}), "int32 1 -2147483648");
        COMPARE_TEXT(column({"1", "9007199254740993", "-9223372036854775808"}),
                     "int64 1 9007199254740993 -9223372036854775808");
        COMPARE_TEXT(column({"1", "18446744073709551615"}), "uint64 1 18446744073709551615");
        COMPARE_TEXT(column({"1", "", "−2"}), "optional<int32> 1  -2");
        COMPARE_TEXT(column({"1", ".5", "1E-3", "1e5", "NaN", "-Infinity"}), "double 1 0.5 0.001 1e+05 nan -inf");
        COMPARE_TEXT(column({"TRUE", "false"}), "bool true false");
        COMPARE_TEXT(column({"1", "N/A"}, ',', "x", {.blanks = {"N/A"}}), "optional<int32> 1 ");
        std::vector<std::string> late(5000, "1");
        late.emplace_back("2.5");
        QVERIFY(column(late).starts_with("double"));
    }

    void textThatOnlyLooksLikeANumberStaysAsItIs() {
        const std::vector<std::string> columns[] = {{"12", "007"},
                                                    {"112233", "00e500"},
                                                    {"112233", "12e045"},
                                                    {"1", "18446744073709551616"},
                                                    {"-1", "18446744073709551615"},
                                                    {"0.5", "9007199254740993"},
                                                    {"1", "1e999"},
                                                    {"1", "3.14159265358979323846264"},
                                                    {"1", "0x1F"},
                                                    {"1", "50%"},
                                                    {"1", "true"},
                                                    {"Nan", "Inf"},
                                                    {"1.2.3", "1.4"},
                                                    {"1.100.200", "2.100.300"},
                                                    {"101,102", "103"},
                                                    {"100 200", "7"},
                                                    {"1,2", "3,4"}};
        for (const auto& cells : columns) {
            COMPARE_TEXT(column(cells), "string " + cells[0] + ' ' + cells[1]);
        }
    }

    void aCommaIsADecimalMarkOnlyWhereSomethingShowsIt() {
        COMPARE_TEXT(column({"0,7", "1,2"}, ';'), "double 0.7 1.2");
        COMPARE_TEXT(column({"1,2", "3,4"}, ';', "weight"), "doubt 1,2 3,4");
        COMPARE_TEXT(column({"1,2", "3,5"}, ';', "drop_ids"), "string 1,2 3,5");
        COMPARE_TEXT(column({"12,4", "1,2"}, ';'), "double 12.4 1.2");
        COMPARE_TEXT(column({"1,2", "3,4,5"}, ';'), "string 1,2 3,4,5");
        for (const char delimiter : {',', ';', '\t'}) {
            COMPARE_TEXT(column({"1,250", "30"}, delimiter, "weight"), "doubt 1,250 30");
            COMPARE_TEXT(column({"1,250", "3000"}, delimiter), "doubt 1,250 3000");
            COMPARE_TEXT(column({"1,250", "30"}, delimiter, "x", {.decimal = '.'}), "int32 1250 30");
            COMPARE_TEXT(column({"1,250", "30"}, delimiter, "x", {.decimal = ','}), "double 1.25 30");
        }
        COMPARE_TEXT(column({"1,25", "3,4", "2,7"}, '\t'), "doubt 1,25 3,4 2,7");
        COMPARE_TEXT(column({"1,5", "3,5"}), "doubt 1,5 3,5");
        COMPARE_TEXT(column({"1,250", "1,000,000"}), "int32 1250 1000000");
        COMPARE_TEXT(rows("a\tb\n1,250\t0.5"), "{'a': 1250, 'b': 0.5}");
        COMPARE_TEXT(rows("a\tb\nint\tint\n1,250\t5"), "{'a': 1250, 'b': 5}");
        COMPARE_TEXT(column({"1,250", "30"}, ',', "drops"), "string 1,250 30");
        COMPARE_TEXT(column({"1.234", "2"}, ';'), "doubt 1.234 2");
        COMPARE_TEXT(column({"1.234", "2"}, '\t'), "double 1.234 2");
        COMPARE_TEXT(column({"1.250", "2"}, '\t'), "doubt 1.250 2");
        COMPARE_TEXT(column({"1.250", "2"}, ';'), "doubt 1.250 2");
        COMPARE_TEXT(rows("a;b\n1.250;0,5"), "{'a': 1250, 'b': 0.5}");
        COMPARE_TEXT(rows("a;b\n1,2;0.5"), "{'a': '1,2', 'b': 0.5}");
        COMPARE_TEXT(rows("a;b\n1;1,2"), "t.csv, row 2, column 2 (b): \"1,2\" may be a fraction or a list; give "
                                         "--decimal , for a number, or --decimal . to keep it as text");
        COMPARE_TEXT(rows("a;b\n1;1,2", {.decimal = ','}), "{'a': 1, 'b': 1.2}");
        COMPARE_TEXT(rows("a;b\n1;1,2", {.decimal = '.'}), "{'a': 1, 'b': '1,2'}");
    }

    void theDelimiterIsTheOneThatSplitsTheHeaderToo() {
        COMPARE_TEXT(rows("name;tags\nx;a,b,c\ny;d,e,f"),
                     "{'name': 'x', 'tags': 'a,b,c'} {'name': 'y', 'tags': 'd,e,f'}");
        COMPARE_TEXT(rows("id,tags\n1,a;b;c\n2,d;e;f"), "{'id': 1, 'tags': 'a;b;c'} {'id': 2, 'tags': 'd;e;f'}");
        COMPARE_TEXT(rows("1,5;2,5\n0,5;4,5"), "{'column1': 1.5, 'column2': 2.5} {'column1': 0.5, 'column2': 4.5}");
        COMPARE_TEXT(rows("name\nOrc\nDark elf; old\nImp"),
                     "{'name': 'Orc'} {'name': 'Dark elf; old'} {'name': 'Imp'}");
        COMPARE_TEXT(rows("weight\n1,5\n2,5"), "{'weight': 1.5} {'weight': 2.5}");
        COMPARE_TEXT(rows("3\n4"), "{'column1': 3} {'column1': 4}");
    }

    void aHeaderIsToldFromData() {
        COMPARE_TEXT(rows("Axe,1,2\nBow,3,4"),
                     "{'column1': 'Axe', 'column2': 1, 'column3': 2} {'column1': 'Bow', 'column2': 3, 'column3': 4}");
        COMPARE_TEXT(rows("Axe,-\nBow,3"), "{'column1': 'Axe', 'column2': '-'} {'column1': 'Bow', 'column2': '3'}");
        COMPARE_TEXT(rows("level,1,2\nhp,10,20"), "{'level': 'hp', '1': 10, '2': 20}");
        COMPARE_TEXT(rows("key,text\nhi,Hello"), "{'key': 'hi', 'text': 'Hello'}");
        COMPARE_TEXT(rows("str,int,dex\n1,2,3"), "{'str': 1, 'int': 2, 'dex': 3}");
        COMPARE_TEXT(rows("name,hp\nOrc,many\nElf,5"), "{'name': 'Orc', 'hp': 'many'} {'name': 'Elf', 'hp': '5'}");
        COMPARE_TEXT(rows("#,name\n1,Orc"), "{'#': 1, 'name': 'Orc'}");
        COMPARE_TEXT(rows("colour,n\n#ff8800,1\n#red,2"), "{'colour': '#ff8800', 'n': 1} {'colour': '#red', 'n': 2}");
        QCOMPARE(read("中文,日文\nOK,OK\n是,はい").row_count(), 2U);
        COMPARE_TEXT(rows("a,,a,\"b\nc\"\n1,2,3,4"), "{'a': 1, 'column2': 2, 'a_2': 3, 'b c': 4}");
        COMPARE_TEXT(rows("##var,id,cost,\n##var,,item,count\n,1,7,2"), "{'id': 1, 'cost.item': 7, 'cost.count': 2}");
        QCOMPARE(read("a,b\n").columns.size(), 2U);
        QCOMPARE(read("id,name\nx1,Orc\nx2,Elf\n3,Imp").row_count(), 3U);
        QCOMPARE(read("id,name,hp\nboss,Dragon,\n1,Orc,5").row_count(), 2U);
        QCOMPARE(read("key,value,least\ntitle,a,b\nlives,3,3\nmode,c,d").row_count(), 3U);
        COMPARE_TEXT(rows("id,text\nint,string\n编号,文本\n1,a"), "{'id': 1, 'text': 'a'}");
        COMPARE_TEXT(rows("名字,重量\n,kg\n剑,3", {.first_row = 3}), "{'名字': '剑', '重量': 3}");
        COMPARE_TEXT(rows("Units\n\nhp\n1"), "{'hp': 1}");
        COMPARE_TEXT(rows("---,Name\nRow1,Axe"), "{'---': 'Row1', 'Name': 'Axe'}");
        COMPARE_TEXT(rows("x,5\n1,6\n2,7"), "{'x': 1, '5': 6} {'x': 2, '5': 7}");
        COMPARE_TEXT(rows("x,9,5\n1,6,0"),
                     "t.csv, row 1, column 1: \"x\" stands above numbers, but the row has numbers "
                     "too; give --header-row 1 if it names the columns, or --header-row 0");
    }

    void optionsOverruleWhatIsDetected() {
        COMPARE_TEXT(rows("a,b\nc,d", {.header_row = 0}),
                     "{'column1': 'a', 'column2': 'b'} {'column1': 'c', 'column2': 'd'}");
        COMPARE_TEXT(rows("x,y\n\n5,6\n1,2", {.header_row = 3}), "{'5': 1, '6': 2}");
        COMPARE_TEXT(rows("a,b\nx,y\n1,2", {.first_row = 2}), "{'a': 'x', 'b': 'y'} {'a': '1', 'b': '2'}");
        COMPARE_TEXT(rows("a b\n1 2", {.delimiter = ' '}), "{'a': 1, 'b': 2}");
        COMPARE_TEXT(rows("a,b\n1,2\n3", {.pad = true}), "{'a': 1, 'b': 2} {'a': 3, 'b': null}");
        COMPARE_TEXT(rows("Orc,bad", {.columns = {{"t", {"name", "side"}}}}), "{'name': 'Orc', 'side': 'bad'}");
        COMPARE_TEXT(rows("1,2", {.columns = {{"t", {"a"}}}}), "t.csv: it has 2 columns, but --columns gives 1 name");
        COMPARE_TEXT(rows("a\n1", {.header_row = 9}),
                     "t.csv: --header-row 9 names a row that is blank or past the end");
    }

    void aRowOfTypesIsObeyed() {
        COMPARE_TEXT(rows("id,code,on,ids\nint,string,bool,int[]\n1,12,1,3"),
                     "{'id': 1, 'code': '12', 'on': true, 'ids': '3'}");
        const std::string slip = "id,hp\nint,int\n1,5\n2,many\n3,7";
        COMPARE_TEXT(rows(slip), "t.csv, row 4, column 2 (hp): \"many\" is not a whole number, as the row of types "
                                 "says; mend it, or give --ignore-types");
        QCOMPARE(read(slip, {.ignore_types = true}).row_count(), 3U);
        COMPARE_TEXT(rows("id,kind\nint,int\n1,Orc"), "{'id': 1, 'kind': 'Orc'}");
    }

    void whatWasDetectedOrSkippedIsSaidInOneLine() {
        COMPARE_TEXT(read("Waffen\nid;name;kg;code;\nint;string;float;any;\n\n1; St\xf6"
                          "ck ;0,5;007;\n# alt\n",
                          {.encoding = "Windows-1252"})
                         .summary(),
                     "t.csv: 1 row of 4 columns; Windows-1252, semicolons, names in row 2, types in row 3, 1 row above "
                     "the table skipped, 1 blank row skipped, 1 comment row skipped, 1 empty column skipped, 1 cell "
                     "trimmed, decimal commas, code kept as text because of \"007\" in row 5");
    }

    void faultsAreReportedWithTheirPlaceTwentyAtOnce() {
        COMPARE_TEXT(rows("a,b\n1,\"x\ny\"\n2\n3,4,5\n4,\"open\n5,\"shut\"\n6,7"),
                     "t.csv, row 3 (line 4), column 2 (b): the row has 1 cell, but the header has 2; add the rest, or "
                     "give --pad\n"
                     "t.csv, row 4 (line 5), column 3: the row has 3 cells, but the header has 2; put a cell in quotes "
                     "if it holds the delimiter, or give --extra-columns\n"
                     "t.csv, row 5 (line 6), column 2 (b): the quote that opens this cell is not closed; a quote "
                     "within a cell is written twice");
        std::string ragged = "a,b\n";
        for (int i = 0; i < 25; ++i) {
            ragged += "1,2\n1,2\n3\n";
        }
        const Table kept = read(ragged, {.keep_faults = true});
        QCOMPARE(kept.row_count(), 50U);
        QCOMPARE(kept.faults.kept().size(), 20U);
        QVERIFY(rows(ragged).ends_with("\nand 5 more"));
        QVERIFY_THROWS_EXCEPTION(TableError, values_of(kept));
        QVERIFY(rows("a,b\n1,2,3\n4,5,6").starts_with("t.csv, row 2, column 3: the row has 3 cells"));
    }

    void whatIsNoTableIsRefusedByName() {
        COMPARE_TEXT(rows(" \n\n"), "t.csv: it is empty");
        COMPARE_TEXT(rows("PK\x03\x04..."), "t.csv: it is a workbook or a zip archive; save the sheet as CSV");
        COMPARE_TEXT(rows(",,\n# soon\n"), "t.csv: it has nothing but blank cells and comments");
        COMPARE_TEXT(rows(std::string(20'000, ',')), "t.csv: it has more columns than the limit of 4,096");
        QCOMPARE(read("a,b\n1,2" + std::string(16'382, ',')).row_count(), 1U);
        COMPARE_TEXT(rows("a,b\n1,2\n" + std::string(20'000, ',')),
                     "t.csv, row 3, column 3: the row has more cells than the limit of 4,096");
        COMPARE_ERROR(read_tables("/dev/zero"),
                      "/dev/zero: it gives more than the limit of 256 MiB for a pipe; save it as a file first");
        COMPARE_TEXT(rows(std::string(5000, ',') + "a"), "t.csv: it has more columns than the limit of 4,096");
    }

    void anyBytesGiveATableOrATableError() {
        const std::string pieces[] = {",",      ",",    ";",     "\t",  "\n",    "\n", "\r", "\"",  "#",    "##var",
                                      "##type", " ",    "1",     "0,5", "1.250", "-",  "e9", "int", "bool", "a",
                                      "entity", "2:v1", "Total", "é",   "\x83",  "\\", "'",  "sep="};
        std::size_t tables = 0;
        for (unsigned seed = 0; seed < 1500; ++seed) {
            std::mt19937 random{seed};
            std::string bytes;
            for (auto left = random() % 24; left > 0; --left) {
                bytes += pieces[random() % std::size(pieces)];
            }
            TableReadOptions options{.pad = seed % 2 == 0,
                                     .text = seed % 7 == 0,
                                     .extra_columns = seed % 11 == 0,
                                     .keep_faults = seed % 3 == 0};
            options.header_row = seed % 5 == 0 ? std::optional{std::size_t{seed % 3}} : std::nullopt;
            try {
                tables += rows(bytes, options).starts_with('{') ? 1 : 0;
            } catch (const std::exception& error) {
                QFAIL(("seed " + std::to_string(seed) + ": " + error.what()).c_str());
            }
        }
        QVERIFY(tables > 150);
    }

    void realTablesGiveTheirKnownResults() {
        if (!QDir{shared_data}.exists()) {
            QSKIP("../shared/data is absent");
        }
        const std::tuple<const char*, std::size_t, std::size_t> sizes[] = {
            {"pokeapi_species.csv", 1025, 20},  {"pokeapi_growth_rates.csv", 6, 3}, {"starforce_aircraft.txt", 2, 11},
            {"configgen_jewelry.csv", 100, 11}, {"ayutaz_planets.csv", 5, 9},       {"battlebot_waffen.csv", 30, 11}};
        for (const auto& [name, row_count, column_count] : sizes) {
            const Table table =
                outside(QString{"tables/"} + name, {.encoding = name == "configgen_jewelry.csv"s ? "GBK" : ""});
            QCOMPARE(table.row_count(), row_count);
            QCOMPARE(table.columns.size(), column_count);
        }
        const Table aircraft = outside("tables/starforce_aircraft.txt");
        COMPARE_TEXT(aircraft.columns[0].name + aircraft.preview(2)[0][0] + aircraft.preview(2)[1][0], "Id1000010002");
        const Table planets = outside("tables/ayutaz_planets.csv");
        QCOMPARE(planets.columns.at(planets.find_column("radius").value()).type->kind(), Kind::Double);
        COMPARE_TEXT(outside("tables/configgen_jewelry.csv", {.encoding = "GBK"}).columns[1].caption, "首饰名称");

        World world;
        const TableLink link{{"pokeapi_species", "evolves_from_species_id"}, {"pokeapi_species", "id"}};
        const ImportedTable species =
            TableImport{{outside("tables/pokeapi_species.csv")}, Schema{}, {.links = {link}}}.apply(world).at(0);
        const TypeId evolves = world.type_id("evolves_from_species_id");
        QCOMPARE(world.count(world.query().with(evolves).build()), 484U);
        QCOMPARE(world.count_sources(species.entities[132], evolves), 8U);
        const auto leads_forward = [&](Entity entity) {
            return world.has(entity, evolves) &&
                   world.read(entity, evolves).field("target").as_entity().id() > entity.id();
        };
        QCOMPARE(std::ranges::count_if(species.entities, leads_forward), 17);
    }

    void theSpectrumOfQuotingReadsAsItsJson() {
        const QStringList names = QDir{shared_data + "csv-spectrum/csvs"}.entryList({"*.csv"});
        if (names.isEmpty()) {
            QSKIP("../shared/data is absent");
        }
        for (const QString& name : names) {
            QFile expected{shared_data + "csv-spectrum/json/" + name.chopped(4) + ".json"};
            QVERIFY(expected.open(QIODevice::ReadOnly));
            const auto values =
                QByteArray::fromStdString(values_of(outside("csv-spectrum/csvs/" + name, {.text = true})));
            QCOMPARE(QJsonDocument::fromJson('[' + QByteArray{values}.replace("} {", "}, {") + ']'),
                     QJsonDocument::fromJson(expected.readAll()));
        }
    }
};

QTEST_APPLESS_MAIN(CsvTest)
#include "reader_test.moc"
