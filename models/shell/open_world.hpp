#pragma once

#include <oecs/types/entity.hpp>

#include <QObject>
#include <QTimer>

#include <functional>
#include <memory>
#include <vector>

namespace oecs {
class Labeller;
class Session;
class Type;
} // namespace oecs

class Notices;

/// Owns the open session, guards the way in which it is changed, and tells the models when to look at it again.
/// A frame is one round in which every active model catches up with the world.
class OpenWorld : public QObject {
    Q_OBJECT

public:
    using Action = std::function<void(oecs::Session&)>;

    explicit OpenWorld(Notices& notices);
    ~OpenWorld() override;

    /// The open session, or null while the start page shows.
    oecs::Session* session() const { return session_.get(); }
    /// Replaces the session. The old one lives until every model has let go of it.
    void setSession(std::unique_ptr<oecs::Session> session);
    QString label(oecs::Entity entity) const;
    /// Whether the world mirrors a game on another ECS, and so has no commands, events, relationships or scripts.
    bool isMirror() const;

    /// The one way in which models change the world: runs `action`, and asks for a frame.
    /// Returns the message of what it threw, or "". It is refused while the world is held.
    QString attempt(const Action& action);
    /// Does what attempt() does, but shows a failure as a notice. Returns whether there was none.
    bool perform(const Action& action);

    /// While the world is held by the work of that title, models may read it and may not change it. "" lets it go.
    void setHeldBy(const QString& title) { heldBy_ = title; }
    bool isHeld() const { return !heldBy_.isEmpty(); }

    /// Asks for a frame. Any number of requests make one.
    void requestFrame();
    /// Brings every active model up to date now.
    void deliverFrame();

Q_SIGNALS:
    /// This is the last moment at which session() is the old one, or null.
    void sessionEnding();
    void sessionChanged();
    /// This comes before a frame in which the world has more types, or other versions of them, as after a reload.
    void typesChanged();
    /// The world may have changed since the last frame. None comes while the world is left alone.
    void frame();

private:
    QString withLabels(const QString& message) const;
    void announceProblems();
    bool noteTypes();

    Notices& notices_;
    std::unique_ptr<oecs::Session> session_;
    std::unique_ptr<oecs::Labeller> labeller_;
    std::vector<std::shared_ptr<const oecs::Type>> types_;
    quint64 problemsSeen_ = 0;
    QString heldBy_;
    QTimer frameTimer_;
};
