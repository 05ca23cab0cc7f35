#pragma once

#include <models/timeline/last_write_search.hpp>

#include <QDeadlineTimer>
#include <QObject>
#include <QTimer>
#include <QtQml/qqmlregistration.h>

#include <map>

class OpenWorld;
class Selection;
class Transport;

/// Who last wrote each part of the selected entity, as of the moment shown. A write that lies far back is searched
/// for in slices of time, and has no answer until it is found.
class LastWriters : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Inspector.writers")
    /// A number that rises whenever an answer may have changed.
    Q_PROPERTY(int revision READ revision NOTIFY changed)

public:
    LastWriters(OpenWorld& world, Selection& selection, Transport& transport);

    int revision() const { return revision_; }
    /// Says who last wrote "Chips" or "Chips.amount", as in "tick 211 · Hit · console"; "" if no write to it is kept.
    Q_INVOKABLE QString of(const QString& path);
    /// Whether the last write to that part was made through a reference, and not marked in the same step.
    Q_INVOKABLE bool isUnmarked(const QString& path);

Q_SIGNALS:
    void changed();

private:
    void refresh();
    void announce();
    std::optional<LastWriteSearch::Found> lastWriteTo(const QString& path);

    OpenWorld& world_;
    Selection& selection_;
    Transport& transport_;
    int revision_ = 0;
    QDeadlineTimer quiet_;
    oecs::Entity entity_;
    oecs::Moment moment_ = 0;
    std::uint64_t generation_ = 0;
    std::map<std::string, LastWriteSearch> components_;
    QDeadlineTimer slice_;
    /// This has the questions asked again while a search is unfinished.
    QTimer searchOn_;
};
