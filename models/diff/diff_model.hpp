#pragma once

#include <models/shell/job.hpp>
#include <models/shell/row_model.hpp>

struct Comparison;

/// The differences between two moments, runs or files. A side that is named by the moment shown follows it, whenever
/// the world is not playing. Roles: `entity`, `label`, `sign` (+ if only B has it, − if only A, else ~), `subject`, `a`
/// and `b`.
class DiffModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(Job* job READ job CONSTANT)
    /// Why the last comparison could not be made, or "".
    Q_PROPERTY(QString error READ error NOTIFY compared)
    /// How many differences there are; "" until something has been compared.
    Q_PROPERTY(QString summary READ summary NOTIFY compared)
    /// What could not be read or compared, as lines of text; "" if everything was.
    Q_PROPERTY(QString caveats READ caveats NOTIFY compared)
    /// The sides A and B, each as {title, moment}. The moment is -1 unless it is one of the open run.
    Q_PROPERTY(QVariantList sides READ sides NOTIFY compared)
    /// Where two runs first part, as {tick, moment, writer, entity, label, change, inputs}; or empty.
    Q_PROPERTY(QVariantMap divergence READ divergence NOTIFY compared)

public:
    explicit DiffModel(QObject* parent = nullptr);
    ~DiffModel() override;

    Job* job() const { return job_; }
    QString error() const { return error_; }
    QString summary() const;
    QString caveats() const;
    QVariantList sides() const;
    QVariantMap divergence() const;

    /// Starts to compare two sides, each named as `chooseSide` reads it.
    Q_INVOKABLE void compare(const QString& a, const QString& b);

Q_SIGNALS:
    void compared();

private:
    int bind() override;
    void catchUp() override;
    Row format(int row) const override;

    void show(std::shared_ptr<Comparison> result, const QString& error);

    Job* job_;
    const oecs::Session* comparedIn_ = nullptr;
    std::uint64_t generation_ = 0;
    std::shared_ptr<Comparison> result_;
    QString error_;
    /// The names of the sides, and the moment that was shown when they were compared, if either depends on that.
    std::array<QString, 2> names_;
    std::optional<quint64> followed_;
};
