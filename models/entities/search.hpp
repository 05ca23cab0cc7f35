#pragma once

#include <models/shell/panel_model.hpp>

#include <QStringList>

/// The query that the entity list, the table and Matches share, and those saved for the open game.
class Search : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    /// Query text in which a word that names no component searches labels. Another world starts with none.
    Q_PROPERTY(QString query READ query WRITE setQuery NOTIFY queryChanged)
    Q_PROPERTY(QStringList saved READ saved NOTIFY savedChanged)

public:
    QString query() const { return query_; }
    void setQuery(const QString& query);
    QStringList saved() const;

    /// Saves the query, or forgets it if it is saved. The oldest goes when there are too many.
    Q_INVOKABLE void toggleSaved();

Q_SIGNALS:
    void queryChanged();
    void savedChanged();

private:
    void unbind() override { setQuery({}); }
    void bind() override { Q_EMIT savedChanged(); }
    QString savedKey() const;

    QString query_;
};
