#include "file_names.hpp"

#include <QDir>

#include <algorithm>

namespace {

/// The bytes from 0x80 to 0xFF stand as the characters from U+10FE80 to U+10FEFF, where no icon font has its pictures.
constexpr char32_t byteCharacters = 0x10FE00;

bool standsForAByte(char32_t character) {
    return character >= byteCharacters + 0x80 && character <= byteCharacters + 0xFF;
}

} // namespace

std::filesystem::path toPath(const QString& text) {
    std::string bytes;
    for (const char32_t character : text.toStdU32String()) {
        bytes += standsForAByte(character) ? std::string(1, static_cast<char>(character - byteCharacters))
                                           : QString::fromUcs4(&character, 1).toStdString();
    }
    return bytes;
}

QString pathText(const std::filesystem::path& path) {
    QStringList names;
    for (const QByteArray& bytes : QByteArray::fromStdString(path.native()).split('/')) {
        QString name = QString::fromUtf8(bytes);
        if (name.toUtf8() != bytes || std::ranges::any_of(name.toStdU32String(), standsForAByte)) {
            name.clear();
            for (const uchar byte : bytes) {
                name += QChar::fromUcs4(byte < 0x80 ? byte : byteCharacters + byte);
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
