#include <engine/snapshot/error_of.hpp>
#include <oecs/io/checksum.hpp>
#include <oecs/io/output.hpp>
#include <oecs/io/pack_reader.hpp>
#include <oecs/io/pack_writer.hpp>
#include <support/full_disk.hpp>

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

#include <bit>
#include <fstream>

using namespace oecs::detail;
namespace fs = std::filesystem;

namespace {

std::string unhex(const QString& text) {
    return QByteArray::fromHex(text.toLatin1()).toStdString();
}

QString hex(std::string_view bytes) {
    return QByteArray(bytes.data(), static_cast<qsizetype>(bytes.size())).toHex('-');
}

/// In the notation of the MessagePack test suite.
QJsonValue toJson(PackValue value) {
    switch (value.kind()) {
    case PackKind::Nil:
        return QJsonValue::Null;
    case PackKind::Bool:
        return value.as_bool();
    case PackKind::Text:
        return QString::fromStdString(std::string{value.as_text()});
    case PackKind::Binary:
        return hex(value.as_bytes());
    case PackKind::Ext:
        return QJsonArray{value.ext_type(), hex(value.ext_bytes())};
    case PackKind::Array: {
        QJsonArray array;
        for (const PackValue item : value.items()) {
            array.append(toJson(item));
        }
        return array;
    }
    case PackKind::Map: {
        QJsonObject object;
        for (const PackEntry entry : value.entries()) {
            object[toJson(entry.key).toString()] = toJson(entry.value);
        }
        return object;
    }
    default:
        return value.as_double();
    }
}

QJsonValue timestampOf(PackValue value) {
    const QByteArray bytes = QByteArray::fromStdString(std::string{value.ext_bytes()});
    const quint64 low = bytes.right(8).toHex().toULongLong(nullptr, 16);
    if (bytes.size() == 12) {
        return QJsonArray{static_cast<qint64>(low), bytes.left(4).toHex().toInt(nullptr, 16)};
    }
    return QJsonArray{static_cast<qint64>(low & ((1ULL << 34U) - 1)), static_cast<qint64>(low >> 34U)};
}

std::string contentOf(const fs::path& path) {
    std::ifstream in = open_file(path);
    std::string bytes;
    append_from(in, 1 << 30, bytes);
    return bytes;
}

} // namespace

class MsgpackTest : public QObject {
    Q_OBJECT

private slots:
    void everyEncodingOfThePublicSuiteDecodesToItsValue() {
        QFile file{OECS_SOURCE_DIR "/../shared/data/msgpack-test-suite.json"};
        if (!file.open(QIODevice::ReadOnly)) {
            QSKIP("../shared/data/msgpack-test-suite.json is absent");
        }
        int decoded = 0;
        const QJsonObject suite = QJsonDocument::fromJson(file.readAll()).object();
        for (const QJsonValue group : suite) {
            for (const QJsonValue entry : group.toArray()) {
                QJsonObject expected = entry.toObject();
                for (const QJsonValue encoding : expected.take("msgpack").toArray()) {
                    const std::string bytes = unhex(encoding.toString());
                    const PackDocument document{bytes};
                    const PackValue value = document.root();
                    if (expected.contains("timestamp")) {
                        QCOMPARE(value.ext_type(), -1);
                        QCOMPARE(timestampOf(value), expected.value("timestamp"));
                    } else if (expected.contains("bignum") && value.kind() == PackKind::Unsigned) {
                        QCOMPARE(QString::number(value.as_unsigned()), expected.value("bignum").toString());
                    } else if (expected.contains("bignum") && value.kind() == PackKind::Negative) {
                        QCOMPARE(QString::number(value.as_signed()), expected.value("bignum").toString());
                    } else {
                        QCOMPARE(toJson(value), expected.value(expected.keys().last()));
                    }
                    ++decoded;
                }
            }
        }
        QCOMPARE(decoded, 233);
    }

    void valuesAreWrittenInTheirShortestFormAndReadBack() {
        std::string bytes;
        PackWriter out{bytes};
        out.map(2).text("a").array(5).nil().boolean(true).signed_integer(-33).unsigned_integer(256).map(0);
        out.text("b").array(4).text_or_binary("é").text_or_binary("\xFF").ext(5, "x");
        out.blank_binary(2)[1] = 7;
        QCOMPARE(hex(bytes), "82-a1-61-95-c0-c3-d0-df-cd-01-00-80-a1-62-94-a2-c3-a9-c4-01-ff-d4-05-78-c4-02-00-07");

        const PackDocument document{bytes};
        QCOMPARE(document.root().at("a").item(2).as_signed(), -33);
        QCOMPARE(hex(document.root().at("b").item(1).as_bytes()), "ff");
        QVERIFY(!document.root().find("c"));
    }

    void floatsKeepTheirWidthAndBits() {
        for (const std::uint32_t bits : {0x80000000U, 0x3F800000U, 0x5F800000U, 0x7FA00001U, 0xFF800000U, 1U}) {
            std::string bytes;
            const std::uint64_t wide = std::uint64_t{bits} << 32U;
            PackWriter{bytes}.array(2).float32(std::bit_cast<float>(bits)).float64(std::bit_cast<double>(wide));
            QCOMPARE(bytes.size(), 15U);
            const PackDocument document{bytes};
            QCOMPARE(std::bit_cast<std::uint32_t>(document.root().item(0).as_float()), bits);
            QCOMPARE(std::bit_cast<std::uint64_t>(document.root().item(1).as_double()), wide);
        }
        QCOMPARE(PackDocument{"\xFD"}.root().as_float(), -3.0F);
    }

    void badBytesAreRefusedWithTheirCause_data() {
        QTest::addColumn<QString>("bytes");
        QTest::addColumn<QString>("cause");
        QTest::newRow("empty") << ""
                               << "ends early";
        QTest::newRow("huge array") << "dd-ff-ff-ff-ff"
                                    << "ends early";
        QTest::newRow("huge map") << "df-ff-ff-ff-ff-01"
                                  << "ends early";
        QTest::newRow("huge text") << "db-ff-ff-ff-ff-61"
                                   << "ends early";
        QTest::newRow("huge ext") << "c9-ff-ff-ff-ff-01"
                                  << "near byte";
        QTest::newRow("unused marker") << "91-c1"
                                       << "not MessagePack";
        QTest::newRow("trailing") << "01-02"
                                  << "at byte 1: more data follows";
        QTest::newRow("text key twice") << "83-a1-61-01-a1-62-90-d9-01-61-02"
                                        << "repeats a key";
        QTest::newRow("integer key twice") << "82-01-c0-d0-01-c0"
                                           << "repeats a key";
        QTest::newRow("overlong") << "a2-c0-80"
                                  << "not UTF-8";
        QTest::newRow("surrogate") << "a3-ed-a0-80"
                                   << "not UTF-8";
        QTest::newRow("past Unicode") << "a4-f4-90-80-80"
                                      << "not UTF-8";
        QTest::newRow("cut character") << "a2-e2-82"
                                       << "not UTF-8";
        QTest::newRow("deep") << QString{"91"}.repeated(100000) << "nested past the limit";
    }

    void badBytesAreRefusedWithTheirCause() {
        QFETCH(QString, bytes);
        QFETCH(QString, cause);
        const QString error = errorOf([&] { return PackDocument{unhex(bytes)}; });
        QVERIFY2(error.contains(cause), qPrintable(error));
    }

    void aDocumentCanBeFollowedByOthers() {
        const PackDocument first{"\x92\x01\x02\x03", PackDocument::Rest::Allowed};
        QCOMPARE(first.size(), 3U);
    }

    void askingForTheWrongKindNamesBoth() {
        const PackDocument document{"\x92\xFF\x7F"};
        const PackValue root = document.root();
        QCOMPARE(errorOf([&] { return root.as_text(); }), "expected text, found an array");
        QCOMPARE(errorOf([&] { return root.item(0).as_unsigned(); }),
                 "expected zero or more, found a negative integer");
        QCOMPARE(errorOf([&] { return root.item(1).as_unsigned(100); }), "expected at most 100, found 127");
        QCOMPARE(errorOf([&] { return root.item(2); }), "expected at least 3 items, found 2");
    }

    void bothSidesRefuseAValueOver64MiB() {
        std::string bytes;
        QVERIFY(errorOf([&] { PackWriter{bytes}.blank_binary(max_pack_bytes + 1); }).contains("limit of 64 MiB"));
        bytes = unhex("c6-04-00-00-01") + std::string(max_pack_bytes + 1, 'x');
        QVERIFY(errorOf([&] { return PackDocument{bytes}; }).contains("limit of 64 MiB"));
    }

    void theChecksumIsXxh3() { QCOMPARE(checksum(""), 0x2D06800538D394C2ULL); }

    void replacingAFileKeepsItsLinkAndPermissionsAndLeavesNothingElse() {
        const QTemporaryDir folder;
        const fs::path root = folder.path().toStdString();
        replace_file(root / "é b", FileKind::Text, "old");
        fs::permissions(root / "é b", fs::perms::owner_all);
        fs::create_symlink("é b", root / "link");
        replace_file(root / "link", FileKind::Text, "new");
        QCOMPARE(contentOf(root / "é b"), "new");
        QVERIFY(fs::is_symlink(root / "link"));
        QCOMPARE(fs::status(root / "é b").permissions(), fs::perms::owner_all);
        QCOMPARE(QDir{folder.path()}.entryList(QDir::Files | QDir::Hidden).size(), 2);
    }

    void aWriteThatFailsHalfWayLeavesTheOldFileWhole() {
        const QTemporaryDir folder;
        const fs::path path = folder.filePath("file").toStdString();
        replace_file(path, FileKind::Text, "old");

        const QString error = errorOf([&] {
            const support::FullDisk full{1000};
            replace_file(path, FileKind::Text, std::string(100000, 'x'));
        });

        QCOMPARE(error, "File too large");
        QCOMPARE(contentOf(path), "old");
        QCOMPARE(QDir{folder.path()}.entryList(QDir::Files | QDir::Hidden), QStringList{"file"});
    }

    void missingFilesAndFoldersAreNamedAsSuch() {
        const QTemporaryDir folder;
        const fs::path root = folder.path().toStdString();
        QCOMPARE(errorOf([&] { return open_file(root / "none"); }), "No such file or directory");
        QCOMPARE(errorOf([&] { return open_file(root); }), "Is a directory");
        QCOMPARE(errorOf([&] { replace_file(root / "none/file", FileKind::Text, ""); }), "No such file or directory");
        QCOMPARE(errorOf([&] { replace_file(root, FileKind::Text, ""); }), "Is a directory");
    }
};

QTEST_APPLESS_MAIN(MsgpackTest)
#include "msgpack_test.moc"
