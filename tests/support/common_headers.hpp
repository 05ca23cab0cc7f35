#pragma once

// Precompiled for all tests, each of which still includes what it uses.

#define QT_NO_EMIT // the macro would swallow World::emit

#include <oecs/oecs.hpp>

#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <fstream>
#include <random>
#include <sstream>
