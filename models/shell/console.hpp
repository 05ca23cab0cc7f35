#pragma once

#include "job.hpp"
#include "panel_model.hpp"

#include <QStringList>

namespace oecs {
class Console;
} // namespace oecs

/// Runs console lines, and helps to type them.
class Console : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    /// What the last line answered, or why it `failed`.
    Q_PROPERTY(QString reply READ reply NOTIFY replied)
    Q_PROPERTY(bool failed READ hasFailed NOTIFY replied)
    /// Whether the last line has ticks left to run, which it does between frames.
    Q_PROPERTY(bool busy READ isBusy NOTIFY busyChanged)
    /// What suggest() found, each as {text, detail}.
    Q_PROPERTY(QVariantList completions READ completions NOTIFY completionsChanged)
    /// The latest lines that were run in this world, each after "> " and followed by its answer.
    Q_PROPERTY(QString scrollback READ scrollback NOTIFY replied)
    Q_PROPERTY(QString help READ help CONSTANT)

public:
    Console();
    ~Console() override;

    QString reply() const { return reply_; }
    bool hasFailed() const { return failed_; }
    bool isBusy() const { return ticking_.isBusy(); }
    QVariantList completions() const { return completions_; }
    QString scrollback() const;
    static QString help();

    /// Runs a line, and returns whether it was accepted.
    Q_INVOKABLE bool run(const QString& line);
    Q_INVOKABLE void cancel();
    /// Takes the reply away. It stays in the scrollback.
    Q_INVOKABLE void dismiss();

    /// Runs lines given on the command line, up to the first that is refused, which becomes a notice.
    static bool runAll(Inspector& inspector, const QStringList& lines);

    /// Fills `completions` with what could stand at the end of `start`.
    Q_INVOKABLE void suggest(const QString& start);
    /// The `start` last given to suggest(), with that completion in place.
    Q_INVOKABLE QString completed(int index) const;
    Q_INVOKABLE void hideCompletions();

    /// Walk through the lines run before, also in earlier runs of the program. Past the newest comes back what was
    /// being typed. Each takes the text now shown and returns the text to show.
    Q_INVOKABLE QString earlier(const QString& shown);
    Q_INVOKABLE QString later(const QString& shown);

Q_SIGNALS:
    void replied();
    void busyChanged();
    void completionsChanged();

private:
    void catchUp() override;
    void bind() override;
    SlicedWork runTicksLeft();
    void noteStop();
    void answer(const QString& reply, bool failed);
    QStringList history() const;

    std::unique_ptr<oecs::Console> console_;
    QString line_;
    Job ticking_{this};
    struct Exchange {
        QString line;
        QString answer{};
    };
    QList<Exchange> exchanges_;
    QString reply_;
    bool failed_ = false;
    QVariantList completions_;
    QString stem_;
    /// How far back in the history the line is; 0 is the one being typed, which waits in `typed_`.
    int stepsBack_ = 0;
    QString typed_;
};
