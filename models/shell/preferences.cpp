#include "preferences.hpp"

#include <QFileInfo>
#include <QSettings>

namespace {

constexpr int usualFontSize = 12;
constexpr int leastFontSize = 10;
constexpr int largestFontSize = 20;

/// QSettings would pass over what it cannot read, and then write the file without it.
QString faultOfSettings(const QString& path) {
    constexpr qint64 largestFile = 16 << 20;
    QFile file(path);
    if (!file.exists()) {
        return {};
    }
    if (!QFileInfo(path).isFile() || file.size() > largestFile) {
        return Preferences::tr("it is not a file of at most 16 MiB");
    }
    if (!file.open(QIODevice::ReadOnly)) {
        return file.errorString();
    }
    for (int number = 1; !file.atEnd(); ++number) {
        const QByteArray line = file.readLine().trimmed();
        const bool isSection = (line.startsWith('[') || line.startsWith("\xEF\xBB\xBF[")) && line.endsWith(']');
        const bool isKnown = line.isEmpty() || line.startsWith(';') || isSection || line.indexOf('=') > 0;
        if (!isKnown || line.contains('\0') || !line.isValidUtf8()) {
            return Preferences::tr("line %1 is not a setting").arg(number);
        }
    }
    return {};
}

} // namespace

Preferences::Preferences(QString file, QObject* parent) : QObject(parent), file_(std::move(file)) {
    if (isReadable()) {
        const QSettings stored(file_, QSettings::IniFormat);
        for (const QString& key : stored.allKeys()) {
            values_.insert(key, stored.value(key));
        }
    }
}

bool Preferences::isReadable() {
    if (file_.isEmpty() || !problem_.isEmpty()) {
        return false;
    }
    if (const QString fault = faultOfSettings(file_); !fault.isEmpty()) {
        problem_ = tr("The settings in %1 cannot be read: %2. The file is left as it is, and nothing will be "
                      "remembered until you mend or delete it and start again.")
                       .arg(file_, fault);
        Q_EMIT problemFound();
    }
    return problem_.isEmpty();
}

/// Whether the file has this window's changes, and so can be trusted over `values_`.
bool Preferences::isShared() {
    return isReadable() && QSettings(file_, QSettings::IniFormat).isWritable();
}

QVariant Preferences::current(const QString& key) {
    return isShared() ? QSettings(file_, QSettings::IniFormat).value(key) : value(key);
}

QStringList Preferences::keysIn(const QString& group) {
    QStringList names;
    for (const QString& key : isShared() ? QSettings(file_, QSettings::IniFormat).allKeys() : values_.keys()) {
        if (key.startsWith(group + '/')) {
            names << key.mid(group.size() + 1);
        }
    }
    return names;
}

void Preferences::setValue(const QString& key, const QVariant& value) {
    values_.insert(key, value);
    if (isReadable()) {
        QSettings(file_, QSettings::IniFormat).setValue(key, value);
    }
}

void Preferences::remove(const QString& key) {
    values_.remove(key);
    if (isReadable()) {
        QSettings(file_, QSettings::IniFormat).remove(key);
    }
}

QStringList Preferences::storedListWithout(const QString& key, const QString& item) {
    QStringList list = current(key).toStringList();
    list.removeAll(item);
    return list;
}

void Preferences::putFirst(const QString& key, const QString& item, qsizetype most) {
    setValue(key, (QStringList{item} + storedListWithout(key, item)).mid(0, most));
}

void Preferences::removeFrom(const QString& key, const QString& item) {
    setValue(key, storedListWithout(key, item));
}

bool Preferences::dark() const {
    return value("theme").toString() != "light";
}

void Preferences::setDark(bool dark) {
    if (dark != this->dark()) {
        setValue("theme", dark ? "dark" : "light");
        Q_EMIT darkChanged();
    }
}

int Preferences::fontSize() const {
    return std::clamp(length("fontSize", usualFontSize), leastFontSize, largestFontSize);
}

void Preferences::setFontSize(int pixels) {
    if (const int allowed = std::clamp(pixels, leastFontSize, largestFontSize); allowed != fontSize()) {
        setValue("fontSize", allowed);
        Q_EMIT fontSizeChanged();
    }
}

int Preferences::length(const QString& key, int fallback) const {
    constexpr int largestScreen = 16384;
    const int pixels = value(key).toInt();
    return pixels > 0 && pixels <= largestScreen ? pixels : fallback;
}
