#pragma once

#include "why_tree.hpp"
#include <models/shell/job.hpp>
#include <models/shell/row_model.hpp>
#include <models/timeline/history_reading.hpp>

#include <oecs/why/why.hpp>

/// The answer to "why is this value so?", as the open rows of a tree. Each row is a write, and those below it are the
/// inputs that decided it. Steps are traced on another thread, from a copy of the history, while the window goes on.
class WhyModel : public RowModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(Job* job READ job CONSTANT)
    /// What was asked about, such as "Health.hp of Settler", or "".
    Q_PROPERTY(QString question READ question NOTIFY questionChanged)
    /// Why the question has no answer, or "".
    Q_PROPERTY(QString problem READ problem NOTIFY questionChanged)
    /// Whether the rows are the trail of a NaN, from the write that was asked about to its origin.
    Q_PROPERTY(bool isTrail READ isTrail NOTIFY questionChanged)
    /// The row whose details are shown, or -1.
    Q_PROPERTY(int chosen READ chosen NOTIFY chosenChanged)
    /// The chosen row's details: {note, isTrouble, lacksCode, canDebug, isNaN, loops: [{entity, label}],
    /// stack: [{text, file, line}], frame}.
    Q_PROPERTY(QVariantMap details READ details NOTIFY chosenChanged)

public:
    explicit WhyModel(QObject* parent = nullptr);

    Job* job() { return &job_; }
    QString question() const { return question_; }
    QString problem() const { return problem_; }
    bool isTrail() const { return isTrail_; }
    int chosen() const;
    QVariantMap details() const;

    /// Asks about the write that a step made to `path`, such as "Health.hp", or with "" about the entity's creation or
    /// destruction. With a step of -1, it is the last write before the moment shown. A NaN is followed to its origin.
    Q_INVOKABLE void ask(const QString& entity, const QString& path, double step);
    /// Makes the trail of the chosen row's NaN the answer.
    Q_INVOKABLE void followNaN();
    /// Chooses a row, shows the moment just after its write, and selects its entity.
    Q_INVOKABLE void visit(int row);
    Q_INVOKABLE void setOpen(int row, bool open);
    /// The row that holds this one, or -1.
    Q_INVOKABLE int parentRow(int row) const;
    /// Stops the tracing under way. Rows that were waiting for it close.
    Q_INVOKABLE void cancel();
    /// Opens gdb at the chosen row's write in a terminal, or only copies the command that does so.
    Q_INVOKABLE void debug(bool onlyCopy);
    /// Names the module of a game whose code the window does not have, and asks again. It is remembered for that game.
    Q_INVOKABLE void useModule(const QString& path);

Q_SIGNALS:
    void questionChanged();
    void chosenChanged();

protected:
    int bind() override;
    void unbind() override { job_.cancel(); }
    void catchUp() override;
    void noteFrame() override;
    Row format(int row) const override;

private:
    using Question = std::function<oecs::Cause(const oecs::Why&)>;
    using Task = std::function<Job::Finish(const oecs::Why&)>;

    WhyNode* nodeAt(int row) const;
    oecs::GameCode gameCode() const;
    /// Replaces the answer with that to a question about `history_`.
    void begin(const Question& question);
    /// Runs a task on the job's thread, in place of any other.
    void start(const Task& task);
    /// Starts what the rows most need next: the inputs of one that has been opened, or else the lines of code of some.
    void traceNext();
    void showAnswers(std::vector<oecs::WhyAnswer> answers, bool isTrail);
    /// Brings the rows into line with the tree.
    void listRows();
    void choose(const WhyNode* node);

    QString question_;
    QString problem_;
    bool isTrail_ = false;
    Question asked_;
    /// Only the job's thread reads this copy.
    std::shared_ptr<const oecs::History> history_;
    /// The steps from here on belong to a run that the session has left.
    oecs::Moment sharedUntil_ = 0;
    HistoryBookmark bookmark_;
    /// The root is no row; its children are those of the first level.
    WhyNode root_;
    std::vector<WhyNode*> rows_;
    const WhyNode* chosen_ = nullptr;
    /// Whether the job only looks for lines of code, and so gives way to anything else.
    bool isLocating_ = false;
    bool isCancelled_ = false;
    /// It comes last, so that its thread has ended before the rest goes.
    Job job_{this};
};
