#pragma once

#include <models/shell/inspector.hpp>

#include <QPointer>
#include <QStringList>

/// The query that the entity list, the table and Matches share, and those saved for the open game.
class Search : public QObject {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(Inspector* inspector READ inspector WRITE setInspector NOTIFY inspectorChanged)
    /// Query text in which a word that names no component searches labels. Another world starts with none.
    Q_PROPERTY(QString query READ query WRITE setQuery NOTIFY queryChanged)
    Q_PROPERTY(QStringList saved READ saved NOTIFY savedChanged)

public:
    using QObject::QObject;

    Inspector* inspector() const { return inspector_; }
    void setInspector(Inspector* inspector);
    QString query() const { return query_; }
    void setQuery(const QString& query);
    QStringList saved() const;

    /// Saves the query, or forgets it if it is saved. The oldest goes when there are too many.
    Q_INVOKABLE void toggleSaved();

Q_SIGNALS:
    void inspectorChanged();
    void queryChanged();
    void savedChanged();

private:
    QString savedKey() const;

    QPointer<Inspector> inspector_;
    QString query_;
};
