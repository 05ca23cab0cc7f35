#pragma once

#include "clipboard.hpp"
#include "document.hpp"
#include "exclusive_work.hpp"
#include "game_memory.hpp"
#include "notices.hpp"
#include "open_world.hpp"
#include "preferences.hpp"
#include "remote_game.hpp"
#include "selection.hpp"
#include "transport.hpp"
#include <models/timeline/light_parts.hpp>
#include <models/timeline/time_travel.hpp>
#include <models/values/last_writers.hpp>

/// The root of the models: the open world, and the few parts that every panel shares. Each panel makes its own model
/// and gives it the Inspector. A part knows nothing of the Inspector, and is given only those parts that it needs.
class Inspector : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The program makes it")
    Q_PROPERTY(Preferences* preferences READ preferences CONSTANT)
    Q_PROPERTY(Notices* notices READ notices CONSTANT)
    Q_PROPERTY(GameMemory* memory READ memory CONSTANT)
    Q_PROPERTY(Clipboard* clipboard READ clipboard CONSTANT)
    Q_PROPERTY(Document* document READ document CONSTANT)
    Q_PROPERTY(Selection* selection READ selection CONSTANT)
    Q_PROPERTY(ExclusiveWork* work READ work CONSTANT)
    Q_PROPERTY(LightParts* lightParts READ lightParts CONSTANT)
    Q_PROPERTY(TimeTravel* travel READ travel CONSTANT)
    Q_PROPERTY(RemoteGame* remote READ remote CONSTANT)
    Q_PROPERTY(Transport* transport READ transport CONSTANT)
    Q_PROPERTY(LastWriters* writers READ writers CONSTANT)
    Q_PROPERTY(bool isMirror READ isMirror NOTIFY frame)

public:
    /// With no `settingsFile`, nothing is remembered.
    explicit Inspector(const QString& settingsFile = {});
    ~Inspector() override;

    Preferences* preferences() const { return &preferences_; }
    Notices* notices() const { return &notices_; }
    GameMemory* memory() const { return &memory_; }
    Clipboard* clipboard() const { return &clipboard_; }
    Document* document() const { return &document_; }
    Selection* selection() const { return &selection_; }
    ExclusiveWork* work() const { return &work_; }
    LightParts* lightParts() const { return &lightParts_; }
    TimeTravel* travel() const { return &travel_; }
    RemoteGame* remote() const { return &remote_; }
    Transport* transport() const { return &transport_; }
    LastWriters* writers() const { return &writers_; }
    /// For a panel that makes a part of its own, such as a second Selection.
    OpenWorld& openWorld() { return world_; }

    // These functions and the signals below are those of the OpenWorld, whose header describes them.
    oecs::Session* session() const { return world_.session(); }
    void setSession(std::unique_ptr<oecs::Session> session);
    QString label(oecs::Entity entity) const { return world_.label(entity); }
    QString attempt(const OpenWorld::Action& action) { return world_.attempt(action); }
    bool perform(const OpenWorld::Action& action) { return world_.perform(action); }
    bool isMirror() const { return world_.isMirror(); }
    bool isHeld() const { return world_.isHeld(); }
    void requestFrame() { world_.requestFrame(); }
    void deliverFrame() { world_.deliverFrame(); }

Q_SIGNALS:
    void sessionEnding();
    void sessionChanged();
    void typesChanged();
    void frame();

private:
    // The parts hear of a frame in this order, and before the panels. So a breakpoint's notice replaces a branch's.
    mutable Preferences preferences_;
    mutable Notices notices_;
    OpenWorld world_{notices_};
    mutable GameMemory memory_{world_, preferences_};
    mutable Clipboard clipboard_{notices_};
    mutable Document document_{world_, notices_, preferences_};
    mutable Selection selection_{world_};
    mutable ExclusiveWork work_{world_};
    mutable LightParts lightParts_{world_, notices_};
    mutable TimeTravel travel_{world_, notices_, work_, lightParts_};
    mutable RemoteGame remote_{world_, notices_};
    mutable Transport transport_{world_, notices_, selection_, remote_, lightParts_};
    mutable LastWriters writers_{world_, selection_, transport_};
};
