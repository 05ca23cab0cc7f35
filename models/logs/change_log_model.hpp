#pragma once

#include "log_model.hpp"

#include <QStringList>

/// The writes around the moment shown, marked or not, oldest first, with a line for each field that changed. Many
/// writes of one kind make one line, which opens. More are read when a view comes near either end.
///
/// Roles: `tick`, `writer`, `sign` (+, − or ~), `subject`, `label`, `detail` and `flag` ("unmarked" or ""), which are
/// filtered and copied; `entity`; `target`, where a relationship points; `future`, for what came after the moment
/// shown; `step`; and `fold`, which is "closed", "open", "part" or "".
class ChangeLogModel : public LogModel {
    Q_OBJECT
    QML_ELEMENT
    /// Each of these keeps only some writes, unless it is 0 or "". `kind` is a place in `kinds`.
    Q_PROPERTY(int kind MEMBER kind_ NOTIFY narrowed)
    Q_PROPERTY(QString type MEMBER type_ NOTIFY narrowed)
    Q_PROPERTY(QString writer MEMBER writer_ NOTIFY narrowed)
    Q_PROPERTY(QString entity MEMBER entity_ NOTIFY narrowed)
    /// Keeps the writes to entities that match it as their lines are listed.
    Q_PROPERTY(QString query MEMBER query_ NOTIFY narrowed)
    /// Why `type`, `entity` or `query` is ignored, or "".
    Q_PROPERTY(QString error READ error NOTIFY choicesChanged)
    /// Which ticks are listed, such as "ticks 20 to 90"; "" if all are.
    Q_PROPERTY(QString listed MEMBER listed_ NOTIFY readingChanged)
    /// Whether more lines are being looked for.
    Q_PROPERTY(bool searching MEMBER searching_ NOTIFY readingChanged)
    /// Why the history could not be read on, or "".
    Q_PROPERTY(QString problem MEMBER problem_ NOTIFY readingChanged)
    Q_PROPERTY(QStringList kinds READ kinds CONSTANT)
    Q_PROPERTY(QStringList types READ types NOTIFY choicesChanged)
    Q_PROPERTY(QStringList writers READ writers NOTIFY choicesChanged)

public:
    explicit ChangeLogModel(QObject* parent = nullptr);
    ~ChangeLogModel() override;

    QString error() const { return error_; }
    QStringList kinds() const;
    QStringList types() const { return types_; }
    QStringList writers() const { return writers_; }

    void reachEnd(bool top) override;

Q_SIGNALS:
    void readingChanged();
    void narrowed();
    void choicesChanged();

private:
    struct Reading;

    int bind() override;
    void unbind() override;
    void followTypes() override;
    void catchUp() override;
    Extent extent() const override;
    std::optional<quint64> stepOf(quint64 number) const override;
    Roles line(quint64 number) const override { return part(number, -1); }
    int openParts(quint64 number) override;
    Roles part(quint64 number, int index) const override;
    void clearing() override;

    /// Whether the history still has the step of a line. It may have changed since catchUp().
    bool isKept(quint64 number) const;
    void readAgain();
    void listChoices();
    void tellOfReading(bool searching);

    int kind_ = 0;
    QString type_;
    QString writer_;
    QString entity_;
    QString query_;
    QString error_;
    QString listed_;
    bool searching_ = false;
    QString problem_;
    QStringList types_;
    QStringList writers_;
    size_t typesKnown_ = 0;
    size_t writersKnown_ = 0;
    /// The steps before this one have been cleared away.
    quint64 from_ = 0;
    std::unique_ptr<Reading> reading_;
};
