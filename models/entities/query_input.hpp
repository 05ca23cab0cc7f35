#pragma once

#include <models/shell/panel_model.hpp>

#include <QVariantList>

/// Checks and completes query text as it is typed, for QueryField. A word that names no component searches labels,
/// so read `query` with `oecs::UnknownNames::SearchLabels`.
class QueryInput : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(QString text READ text WRITE setText NOTIFY checked)
    /// The last text that was right, trimmed.
    Q_PROPERTY(QString query READ query NOTIFY queryChanged)
    /// What is wrong with `text`, or "", and the characters at fault.
    Q_PROPERTY(QString error READ error NOTIFY checked)
    Q_PROPERTY(int errorStart READ errorStart NOTIFY checked)
    Q_PROPERTY(int errorEnd READ errorEnd NOTIFY checked)
    /// Each completion is {text, detail}, and replaces the characters from `completionStart` up to the cursor.
    Q_PROPERTY(QVariantList completions READ completions NOTIFY completionsChanged)
    Q_PROPERTY(int completionStart READ completionStart NOTIFY completionsChanged)

public:
    QString text() const { return text_; }
    void setText(const QString& text);
    QString query() const { return query_; }
    QString error() const { return error_; }
    int errorStart() const { return errorStart_; }
    int errorEnd() const { return errorEnd_; }
    QVariantList completions() const { return completions_; }
    int completionStart() const { return completionStart_; }

    Q_INVOKABLE void suggest(int cursor);
    Q_INVOKABLE void hideCompletions();

Q_SIGNALS:
    void checked();
    void queryChanged();
    void completionsChanged();

private:
    void bind() override { check({}); }
    void followTypes() override { check(query_); }
    void check(QString fallback);

    QString text_;
    QString query_;
    QString error_;
    int errorStart_ = 0;
    int errorEnd_ = 0;
    QVariantList completions_;
    int completionStart_ = 0;
};
