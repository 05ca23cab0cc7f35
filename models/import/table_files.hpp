#pragma once

#include <QString>

/// Whether opening this path means importing it: a file named as CSV and TSV files are, or a MasterMemory database.
bool isTableFile(const QString& path);
