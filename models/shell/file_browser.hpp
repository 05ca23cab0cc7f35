#pragma once

#include "file_names.hpp"

#include <QObject>
#include <QVariantList>
#include <QtQml/qqmlregistration.h>

/// The folder that the file dialog shows.
class FileBrowser : public QObject {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(QString folder READ folder NOTIFY changed)
    /// The folder's sub-folders and then the files that can be opened, each as {name, isFolder}.
    Q_PROPERTY(QVariantList entries READ entries NOTIFY changed)
    /// The suffix of the files to list. Game modules and tables are listed with snapshots.
    Q_PROPERTY(QString suffix MEMBER suffix_ NOTIFY changed)

public:
    using QObject::QObject;

    QString folder() const { return folder_; }
    QVariantList entries() const { return entries_; }

    /// The full path that a name, a path or a path from "~" stands for.
    Q_INVOKABLE QString pathOf(const QString& name) const;
    Q_INVOKABLE bool exists(const QString& name) const;
    /// Lists that folder. Returns false, and stays, if it is none.
    Q_INVOKABLE bool enter(const QString& name);

Q_SIGNALS:
    void changed();

private:
    QString folder_ = fullPathText(".");
    QString suffix_ = ".oecs";
    QVariantList entries_;
};
