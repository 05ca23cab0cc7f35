#pragma once

#include <oecs/types/error.hpp>

#include <QTest>

template <class Action> QString errorOf(Action action) {
    try {
        action();
    } catch (const oecs::Error& error) {
        return error.what();
    }
    return "no error";
}

#define VERIFY_ERROR(statement, part)                        \
    do {                                                     \
        const QString thrown = errorOf([&] { statement; });  \
        QVERIFY2(thrown.contains(part), qPrintable(thrown)); \
    } while (false)
