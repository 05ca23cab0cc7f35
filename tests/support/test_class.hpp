#pragma once

// Lets many Qt Test classes share one program, which `oecs_add_test_classes` makes.

#include <QTest>

/// Takes the place of QTEST_MAIN. The program runs this class when it is given the name of this file.
#define OECS_TEST_CLASS(Class) \
    const bool is##Class##Listed = listTestClass(__FILE__, []() -> QObject* { return new Class; })

bool listTestClass(const char* file, QObject* (*make)());
