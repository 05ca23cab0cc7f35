#pragma once

#include <oecs/why/why.hpp>

#include <QString>

/// Writes the tick of a write to the user's cache folder, and returns the `oecs debug` line that stops at that write.
/// Files that earlier calls left there go after a week. Throws if the file cannot be written.
QString prepareDebugCommand(const oecs::History& history, const oecs::GameCode& code, const oecs::Cause& write);

/// Runs a shell's command line in a new window of the user's terminal. Returns false if none could be started.
bool runInTerminal(const QString& command);
