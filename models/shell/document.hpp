#pragma once

#include "job.hpp"

#include <QVariantList>

#include <atomic>
#include <memory>
#include <optional>

namespace oecs {
class Session;
}

class Notices;
class OpenWorld;
class Preferences;

/// Where the open world came from and where it is saved. A failure becomes a notice, and the open world stays.
class Document : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.document")
    /// What can be opened, each as {title, detail, source}.
    Q_PROPERTY(QVariantList games READ games CONSTANT)
    Q_PROPERTY(QVariantList samples READ samples CONSTANT)
    Q_PROPERTY(QVariantList recent READ recent NOTIFY recentChanged)
    /// The name of what is being opened, or "".
    Q_PROPERTY(QString opening READ opening NOTIFY openingChanged)
    /// The name of the file that is being written, or "".
    Q_PROPERTY(QString saving READ saving NOTIFY savingChanged)
    /// How much of the opening or saving is done, from 0 to 1.
    Q_PROPERTY(double progress READ progress NOTIFY progressChanged)
    Q_PROPERTY(bool isOpen READ isOpen NOTIFY changed)
    Q_PROPERTY(QString title READ title NOTIFY changed)
    Q_PROPERTY(bool hasFile READ hasFile NOTIFY changed)
    /// Whether the open world has edits by hand that are in no file.
    Q_PROPERTY(bool modified READ isModified NOTIFY changed)
    /// Whether the open world came from a file whose game was not found, and could be.
    Q_PROPERTY(bool lacksGame READ lacksGame NOTIFY changed)
    /// What undo() and redo() would do, or "".
    Q_PROPERTY(QString undoText READ undoText NOTIFY changed)
    Q_PROPERTY(QString redoText READ redoText NOTIFY changed)

public:
    struct Request {
        /// A game's name, the path of a module or snapshot, or the `source` of a sample.
        QString source;
        QString game{};
        std::optional<quint64> seed{};
        /// Whether `source` is a running game, as `oecs::attach` takes one.
        bool attach = false;
        /// A folder of scripts to watch instead of the game's own. They are compiled before the world is shown.
        QString scripts{};
    };

    Document(OpenWorld& world, Notices& notices, Preferences& preferences);
    ~Document() override { reading_.cancel(); }

    QVariantList games() const;
    QVariantList samples() const;
    QVariantList recent() const;
    QString opening() const { return opening_; }
    QString saving() const { return saving_.section('/', -1); }
    double progress() const { return progress_; }
    bool isOpen() const;
    QString title() const { return title_; }
    bool hasFile() const { return !file_.isEmpty(); }
    bool isModified() const;
    bool lacksGame() const;
    QString undoText() const;
    QString redoText() const;

    /// Opens a source before returning, and returns whether that worked.
    bool openNow(const Request& request);
    /// Opens a source on another thread, so that the window goes on answering.
    Q_INVOKABLE void open(const QString& source);
    /// Opens a source on another thread and, unless that is cancelled, tells `then` whether it worked.
    void open(const Request& request, const std::function<void(bool)>& then);
    /// Opens the same file again, to go on with this game or module.
    Q_INVOKABLE void reopenWith(const QString& game);
    /// Shows a world that came from no file.
    void start(std::unique_ptr<oecs::Session> session, const QString& title);
    /// Whether the source is a table. Opening one starts the request's game, if any, and signals tableOffered().
    Q_INVOKABLE bool isTable(const QString& source) const;
    Q_INVOKABLE void cancelOpening();
    Q_INVOKABLE void close();
    /// These take the world as it is now, and write it on another thread; saveEnded() follows.
    /// If the file holds what would be lost, only saveWouldLose() follows, unless `anyway`.
    Q_INVOKABLE void save() { saveAs(file_); }
    Q_INVOKABLE void saveAs(const QString& path, bool anyway = false);
    Q_INVOKABLE void cancelSaving() { savesCancelled_ = savesBegun_; }
    Q_INVOKABLE void undo();
    Q_INVOKABLE void redo();

Q_SIGNALS:
    void recentChanged();
    void openingChanged();
    void savingChanged();
    void saveEnded(bool saved);
    void saveWouldLose(const QString& path, const QString& why);
    void tableOffered(const QString& path);
    void progressChanged();
    void changed();

private:
    struct Outcome;

    static Outcome read(const Request& request, const Job::Progress& progress);
    bool offerTable(const Request& request);
    void setProgress(double done);
    bool adopt(const Request& request, Outcome& outcome);
    void useFile(const QString& path);

    OpenWorld& world_;
    Notices& notices_;
    Preferences& preferences_;
    QString title_;
    QString file_;
    /// What the open world was read from, if anything.
    QString source_;
    QString opening_;
    /// The path of the file that is being written.
    QString saving_;
    int savesBegun_ = 0;
    std::atomic<int> savesCancelled_ = 0;
    int sessionNumber_ = 0;
    double progress_ = 0;
    QFuture<void> reading_;
    /// The pool has one thread, so that files are read and written in the order asked for.
    QThreadPool worker_;
};
