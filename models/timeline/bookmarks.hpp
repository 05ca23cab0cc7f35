#pragma once

#include "history_reading.hpp"
#include <models/shell/panel_model.hpp>

/// The bookmarks of the open history, and those that were set in other runs of the same game.
///
/// A bookmark is remembered with a checksum of its world. It comes back into a history that reaches the same tick with
/// the same world, and is otherwise only listed, so that its note never stands beside another world than it was for.
class Bookmarks : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    /// Those of this history in order, then the others; each as {moment, place, note}. The others' moment is -1.
    Q_PROPERTY(QVariantList entries READ entries NOTIFY changed)

public:
    QVariantList entries() const { return entries_; }

    /// The note of the bookmark at the moment shown, or "".
    Q_INVOKABLE QString shownNote() const;
    /// Gives the moment shown a bookmark, or its bookmark another note.
    Q_INVOKABLE void mark(const QString& note);
    /// These take a place in entries().
    Q_INVOKABLE void setNote(int entry, const QString& note) { change(entry, note); }
    Q_INVOKABLE void remove(int entry) { change(entry, std::nullopt); }
    /// Goes to the nearest bookmark after or before the moment shown, if there is one.
    Q_INVOKABLE void visitNext(bool forward);

Q_SIGNALS:
    void changed();

private:
    struct Remembered {
        /// The last tick that had ended, and how many steps had followed it.
        quint64 tick = 0;
        quint64 stepsAfter = 0;
        QString checksum{};
        QString note{};
        /// Where it is in this history, if it has been found there.
        std::optional<oecs::Moment> moment{};
        bool isTried = false;
    };

    void bind() override;
    void catchUp() override;

    void change(int entry, const std::optional<QString>& note);
    void setAt(oecs::Moment moment, const std::optional<QString>& note);
    /// Looks for one remembered bookmark whose tick has come, and returns whether there was one to look for.
    bool tryOne();
    void store();
    void list();

    std::vector<Remembered> remembered_;
    quint64 generation_ = 0;
    QVariantList entries_;
    /// The bookmarks of the history when entries_ was made.
    std::vector<oecs::Bookmark> listed_;
};
