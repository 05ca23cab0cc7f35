#pragma once

#include "file_names.hpp"

#include <QObject>
#include <QUrl>
#include <QtQml/qqmlregistration.h>

/// What QML needs to know of the files that the user chooses or drops.
class FilePaths : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_SINGLETON
    /// The folder in which a file dialog starts: the working folder at first, and then that of the last choice.
    Q_PROPERTY(QUrl folder MEMBER folder_ NOTIFY folderChanged)

public:
    using QObject::QObject;

    Q_INVOKABLE QString pathOf(const QUrl& url) const {
        // Qt's own dialog gives a typed name as a URL with no scheme, in which "#" and "?" are parts of the name.
        const QByteArray encoded = url.scheme().isEmpty() ? url.toEncoded() : url.path(QUrl::FullyEncoded).toLatin1();
        const bool isFile = url.isLocalFile() || url.scheme().isEmpty();
        return isFile ? pathText(QByteArray::fromPercentEncoding(encoded).toStdString()) : url.toString();
    }

    Q_INVOKABLE bool exists(const QString& path) const {
        std::error_code unreachable;
        return std::filesystem::exists(toPath(path), unreachable);
    }

Q_SIGNALS:
    void folderChanged();

private:
    QUrl folder_ = QUrl::fromLocalFile(fullPathText("."));
};
