#pragma once

#include <oecs/types/entity.hpp>

#include <QObject>
#include <QTimer>
#include <QtQml/qqmlregistration.h>

#include <functional>
#include <memory>
#include <vector>

namespace oecs {
class Labeller;
class Session;
class Type;
} // namespace oecs

class Document;
class LongWork;
class Notices;
class Preferences;
class Selection;
class Transport;

/// The root of the models: the open session, the few things that every panel shares, and the beat of frames.
/// Each panel makes its own model and gives it this.
class Inspector : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The program makes it")
    Q_MOC_INCLUDE("document.hpp")
    Q_MOC_INCLUDE("long_work.hpp")
    Q_MOC_INCLUDE("notices.hpp")
    Q_MOC_INCLUDE("preferences.hpp")
    Q_MOC_INCLUDE("selection.hpp")
    Q_MOC_INCLUDE("transport.hpp")
    Q_PROPERTY(Preferences* preferences READ preferences CONSTANT)
    Q_PROPERTY(Notices* notices READ notices CONSTANT)
    Q_PROPERTY(Document* document READ document CONSTANT)
    Q_PROPERTY(Transport* transport READ transport CONSTANT)
    Q_PROPERTY(Selection* selection READ selection CONSTANT)
    Q_PROPERTY(LongWork* work READ work CONSTANT)

public:
    /// With no `settingsFile`, nothing is remembered.
    explicit Inspector(const QString& settingsFile = {}, QObject* parent = nullptr);
    ~Inspector() override;

    Preferences* preferences() const { return preferences_; }
    Notices* notices() const { return notices_; }
    Document* document() const { return document_; }
    Transport* transport() const { return transport_; }
    Selection* selection() const { return selection_; }
    LongWork* work() const { return work_; }

    /// Null while the start page shows.
    oecs::Session* session() const { return session_.get(); }
    /// The old session lives until every model has let go of it.
    void setSession(std::unique_ptr<oecs::Session> session);

    QString label(oecs::Entity entity) const;

    /// The one way in which models change the world: runs `action`, and asks for a frame.
    /// Returns the message of what it threw, or "". It is refused while long work holds the world.
    QString attempt(const std::function<void(oecs::Session&)>& action);
    /// The same, but a failure is shown as a notice. Returns whether there was none.
    bool perform(const std::function<void(oecs::Session&)>& action);

    /// Asks for a frame. Any number of requests make one.
    void requestFrame();
    /// Brings every active model up to date now.
    void deliverFrame();

Q_SIGNALS:
    /// The last moment at which session() is the old one, or null.
    void sessionEnding();
    void sessionChanged();
    /// Comes before a frame in which the world has more types, or other versions of them, as after a reload.
    void typesChanged();
    /// The world may have changed since the last one. None comes while it is left alone.
    void frame();

private:
    void announceProblems();
    bool noteTypes();

    std::unique_ptr<oecs::Session> session_;
    std::unique_ptr<oecs::Labeller> labeller_;
    std::vector<std::shared_ptr<const oecs::Type>> types_;
    quint64 problemsSeen_ = 0;
    QTimer frameTimer_;
    Preferences* preferences_;
    Notices* notices_;
    Document* document_;
    Transport* transport_;
    Selection* selection_;
    LongWork* work_;
};
