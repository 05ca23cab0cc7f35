#include "../fixtures.hpp"

#include <models/shell/file_names.hpp>

using namespace sample;

class FileNamesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyNameComesBackFromItsText() {
        for (const char* name :
             {"", "/a//b/", "wörld 😀", "\xFF", "é/\xE9", "\xF4\x8F\xBA\x80", "\xED\xA0\x80", "\xEF\xBB\xBFx"}) {
            QCOMPARE(toPath(pathText(name)).native(), name);
        }
        QCOMPARE(pathText("wörld 😀"), "wörld 😀");
    }
};

OECS_TEST_CLASS(FileNamesTest);
#include "file_names_test.moc"
