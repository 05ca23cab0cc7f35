#pragma once

#include <QString>

/// Rewords one of the engine's messages so that it names the window's controls in place of command-line options.
QString inWindowWords(QString message);
