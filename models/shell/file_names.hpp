#pragma once

// A file's name is any bytes, and Qt's own file classes reach only those that are UTF-8. So the window holds a name as
// text in which other bytes stand as private-use characters, and reaches files through the standard library.

#include <QString>

#include <filesystem>

/// The path that a name held as text stands for.
std::filesystem::path toPath(const QString& text);
/// The text that `toPath` turns back into exactly this path.
QString pathText(const std::filesystem::path& path);
/// The text for the absolute form of this path, with no "." or ".." in it.
QString fullPathText(const std::filesystem::path& path);
