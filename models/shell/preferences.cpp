#include "preferences.hpp"

#include <QSettings>

Preferences::Preferences(QString file, QObject* parent) : QObject(parent), file_(std::move(file)) {
    if (file_.isEmpty()) {
        return;
    }
    const QSettings stored(file_, QSettings::IniFormat);
    for (const QString& key : stored.allKeys()) {
        values_.insert(key, stored.value(key));
    }
}

void Preferences::setValue(const QString& key, const QVariant& value) {
    values_.insert(key, value);
    if (!file_.isEmpty()) {
        QSettings(file_, QSettings::IniFormat).setValue(key, value);
    }
}

QStringList Preferences::storedListWithout(const QString& key, const QString& item) const {
    QStringList list = value(key).toStringList();
    if (!file_.isEmpty()) {
        if (const QSettings stored(file_, QSettings::IniFormat); stored.isWritable()) {
            list = stored.value(key).toStringList();
        }
    }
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

int Preferences::length(const QString& key, int fallback) const {
    constexpr int largestScreen = 16384;
    const int pixels = value(key).toInt();
    return pixels > 0 && pixels <= largestScreen ? pixels : fallback;
}
