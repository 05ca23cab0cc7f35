#pragma once

#include <models/timeline/history_reading.hpp>

#include <QDeadlineTimer>
#include <QObject>
#include <QtQml/qqmlregistration.h>

#include <map>

class OpenWorld;
class Selection;
class Transport;

/// Who last wrote each part of the selected entity, as of the moment shown. A component's history is read when it is
/// first asked about, and after that only what is new.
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
    struct Component {
        HistoryBookmark bookmark;
        /// The steps that changed each part, in order.
        std::map<std::string, std::deque<oecs::Moment>> steps;
    };

    struct LastWrite {
        oecs::Moment step = 0;
        std::string type;
    };

    void refresh();
    std::optional<LastWrite> lastWriteTo(const QString& path);
    const Component& caughtUp(const std::string& type);

    OpenWorld& world_;
    Selection& selection_;
    Transport& transport_;
    int revision_ = 0;
    QDeadlineTimer quiet_;
    oecs::Entity entity_;
    oecs::Moment moment_ = 0;
    std::uint64_t generation_ = 0;
    std::map<std::string, Component> components_;
};
