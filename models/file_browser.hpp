#pragma once

#include <QDir>
#include <QObject>
#include <QVariantList>
#include <QtQml/qqmlregistration.h>

/// The folder that the file dialog shows.
class FileBrowser : public QObject {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(QString folder READ folder NOTIFY changed)
    /// Its folders and then the files that can be opened, each as {name, isFolder}.
    Q_PROPERTY(QVariantList entries READ entries NOTIFY changed)
    /// Of the files to list. Game modules and tables are listed with snapshots.
    Q_PROPERTY(QString suffix MEMBER suffix_ NOTIFY changed)

public:
    using QObject::QObject;

    QString folder() const { return folder_.absolutePath(); }
    QVariantList entries() const { return entries_; }

    /// The full path that a name, a path or a path from "~" stands for.
    Q_INVOKABLE QString pathOf(const QString& name) const {
        const bool fromHome = name == "~" || name.startsWith("~/");
        return QDir::cleanPath(fromHome ? QDir::homePath() + name.mid(1) : folder_.absoluteFilePath(name));
    }

    Q_INVOKABLE bool exists(const QString& name) const { return QFileInfo::exists(pathOf(name)); }

    /// Lists that folder. Returns false, and stays, if it is none.
    Q_INVOKABLE bool enter(const QString& name) {
        constexpr int mostListed = 10'000;
        if (!QFileInfo(pathOf(name)).isDir()) {
            return false;
        }
        folder_.setPath(pathOf(name));
        entries_.clear();
        const QStringList patterns = suffix_ == ".oecs"
                                         ? QStringList{"*.oecs", "*.oecsrec", "*.so", "*.csv", "*.tsv", "*.bytes"}
                                         : QStringList{'*' + suffix_};
        const QFileInfoList found = folder_.entryInfoList(patterns, QDir::AllDirs | QDir::Files | QDir::NoDotAndDotDot,
                                                          QDir::DirsFirst | QDir::IgnoreCase);
        for (const QFileInfo& file : found.mid(0, mostListed)) {
            entries_ << QVariantMap{{"name", file.fileName()}, {"isFolder", file.isDir()}};
        }
        Q_EMIT changed();
        return true;
    }

Q_SIGNALS:
    void changed();

private:
    QDir folder_;
    QString suffix_ = ".oecs";
    QVariantList entries_;
};
