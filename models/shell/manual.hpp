#pragma once

#include <QColor>
#include <QQuickTextDocument>
#include <QtQml/qqmlregistration.h>

/// The pages of the manual, which are built into the program.
class Manual : public QObject {
    Q_OBJECT
    QML_ELEMENT
    /// Each page as {file, title}, in the order of their titles.
    Q_PROPERTY(QVariantList pages READ pages CONSTANT)

public:
    using QObject::QObject;

    QVariantList pages() const;

    /// Fills `target` with the page that a link such as "engine.md#levels" leads to, without its pictures. Returns the
    /// position of the link's heading, or -1, with `target` unchanged, if the manual has no such page.
    Q_INVOKABLE int show(QQuickTextDocument* target, const QString& link, const QColor& linkColour,
                         const QString& codeFamily) const;
};
