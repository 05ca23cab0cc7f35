#include "file_names.hpp"

#include <QDir>

#include <algorithm>

namespace {

/// The bytes from 0x80 to 0xFF stand as the characters from U+EF80 to U+EFFF.
constexpr char16_t byteCharacters = 0xEF00;

bool standsForAByte(QChar character) {
    return character.unicode() >= byteCharacters + 0x80 && character.unicode() <= byteCharacters + 0xFF;
}

} // namespace

std::filesystem::path toPath(const QString& text) {
    QByteArray bytes;
    const QChar* start = text.begin();
    for (const QChar* next; (next = std::find_if(start, text.end(), standsForAByte)) != text.end(); start = next + 1) {
        bytes += QStringView(start, next).toUtf8() + static_cast<char>(next->cell());
    }
    return (bytes + QStringView(start, text.end()).toUtf8()).toStdString();
}

QString pathText(const std::filesystem::path& path) {
    QStringList names;
    for (const QByteArray& bytes : QByteArray::fromStdString(path.native()).split('/')) {
        QString name = QString::fromUtf8(bytes);
        if (name.toUtf8() != bytes || std::ranges::any_of(name, standsForAByte)) {
            name.clear();
            for (const uchar byte : bytes) {
                name += QChar(byte < 0x80 ? byte : byteCharacters + byte);
            }
        }
        names << name;
    }
    return names.join('/');
}

QString fullPathText(const std::filesystem::path& path) {
    std::error_code noWorkingFolder;
    return QDir::cleanPath(pathText(std::filesystem::absolute(path, noWorkingFolder)));
}
