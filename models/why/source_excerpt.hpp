#pragma once

#include <QObject>
#include <QStringList>
#include <QtQml/qqmlregistration.h>

/// The lines of a source file around one of them.
class SourceExcerpt : public QObject {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(QString file MEMBER file_ NOTIFY wanted)
    /// The line in question, from 1, and how many to give on each side of it.
    Q_PROPERTY(int line MEMBER line_ NOTIFY wanted)
    Q_PROPERTY(int around MEMBER around_ NOTIFY wanted)
    /// The lines, without the indentation that they share. There are none if the file cannot be read, or is too short.
    Q_PROPERTY(QStringList lines READ lines NOTIFY changed)
    Q_PROPERTY(int firstLine READ firstLine NOTIFY changed)

public:
    explicit SourceExcerpt(QObject* parent = nullptr);

    QStringList lines() const { return lines_; }
    int firstLine() const { return std::max(1, line_ - around_); }

Q_SIGNALS:
    void wanted();
    void changed();

private:
    void read();

    QString file_;
    int line_ = 0;
    int around_ = 3;
    QStringList lines_;
};
