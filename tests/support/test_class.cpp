#include "test_class.hpp"

#include <QFileInfo>
#include <QGuiApplication>
#include <QTemporaryDir>

#include <cstdio>
#include <map>
#include <memory>

namespace {

/// The classes by the names of their files: "graph_model" for graph_model_test.cpp.
std::map<QString, QObject* (*)()>& testClasses() {
    static std::map<QString, QObject* (*)()> classes;
    return classes;
}

} // namespace

bool listTestClass(const char* file, QObject* (*make)()) {
    return testClasses().emplace(QFileInfo(file).fileName().remove("_test.cpp"), make).second;
}

int main(int count, char** arguments) {
    // Histories are kept in the cache folder, and the start page offers any that it finds there.
    const QTemporaryDir cache;
    qputenv("XDG_CACHE_HOME", cache.path().toUtf8());
    const QGuiApplication application(count, arguments);
    QCoreApplication::setAttribute(Qt::AA_Use96Dpi);
    QStringList words = QCoreApplication::arguments();
    const auto found = testClasses().find(words.value(1));
    if (found == testClasses().end()) {
        std::fprintf(stderr, "Usage: %s NAME [Qt Test's arguments], where NAME is one of:\n", arguments[0]);
        for (const auto& entry : testClasses()) {
            std::fprintf(stderr, "  %s\n", qPrintable(entry.first));
        }
        return 2;
    }
    words.removeAt(1);
    const std::unique_ptr<QObject> test(found->second());
    return QTest::qExec(test.get(), words);
}
