#pragma once

#include <QObject>
#include <QVariantList>
#include <QtQml/qqmlregistration.h>

/// The histories that programs have left on the disk by crashing. Each opens as a recording.
class LeftHistories : public QObject {
    Q_OBJECT
    QML_ELEMENT
    /// Each as {title, detail, source}, newest first, as refresh() last found them.
    Q_PROPERTY(QVariantList sources MEMBER sources_ NOTIFY changed)

public:
    using QObject::QObject;

    Q_INVOKABLE void refresh();
    /// Deletes that history's file. Returns why it could not, or "".
    Q_INVOKABLE QString discard(const QString& source);

Q_SIGNALS:
    void changed();

private:
    QVariantList sources_;
};
