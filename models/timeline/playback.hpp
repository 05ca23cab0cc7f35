#pragma once

#include "history_reading.hpp"

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>
#include <QtQml/qqmlregistration.h>

namespace oecs {
class Session;
}

class LightParts;
class Notices;
class OpenWorld;

/// Shows the recorded ticks one after another, each for as long as its dt, forwards or backwards. It only moves the
/// moment shown, so it needs none of the game's code and starts no branch. Any other move or change ends it.
class Playback : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Use Transport.playback")
    Q_PROPERTY(bool playing READ isPlaying NOTIFY playingChanged)
    /// Whether it is playing, and towards the start.
    Q_PROPERTY(bool backwards READ isBackwards NOTIFY playingChanged)
    /// Seconds of the game in a second of the clock, from 0.1 to 16.
    Q_PROPERTY(double speed READ speed WRITE setSpeed NOTIFY speedChanged)
    /// The range that is played over and over, such as "ticks 20 to 90"; "" if there is none.
    Q_PROPERTY(QString loopText READ loopText NOTIFY loopChanged)

public:
    Playback(OpenWorld& world, Notices& notices, LightParts& lightParts);

    bool isPlaying() const { return beat_.isActive(); }
    bool isBackwards() const { return isPlaying() && backwards_; }
    double speed() const { return speed_; }
    void setSpeed(double speed);
    std::optional<MomentSpan> loop() const { return loop_; }
    QString loopText() const { return loopText_; }

    /// Plays from the moment shown or, if there is nothing ahead of that, from the other end of the loop or history.
    void start(bool backwards);
    void stop();
    /// Plays on as if that much time had passed on the clock.
    void advance(double seconds);

    /// Loops between two moments, given in either order.
    Q_INVOKABLE void setLoop(double one, double other);
    /// Makes the moment shown one end of the loop. The other stays if it can, and is otherwise that of the history.
    Q_INVOKABLE void loopFromHere();
    Q_INVOKABLE void loopToHere();
    Q_INVOKABLE void clearLoop() { changeLoop({}); }

Q_SIGNALS:
    void playingChanged();
    void speedChanged();
    void loopChanged();

private:
    MomentSpan range() const;
    /// Walks over the ticks that are due, and returns the moment after the last of them. A group that has not ticked
    /// for a while is owed no more than `mostOwed` seconds.
    oecs::Moment due(const oecs::History& history, oecs::Moment moment, double mostOwed);
    /// Shows that moment or else waits for it, and has the light segment that will be played next run meanwhile.
    void show(oecs::Session& session, oecs::Moment moment);
    /// An empty span clears the loop.
    void changeLoop(MomentSpan span);
    void followHistory();

    OpenWorld& world_;
    Notices& notices_;
    LightParts& lightParts_;
    QTimer beat_;
    QElapsedTimer clock_;
    bool backwards_ = false;
    double speed_ = 1;
    /// The seconds of the game that are due since playback started.
    double elapsed_ = 0;
    /// How many of them each group's ticks have covered. A game may have several groups that tick through the same
    /// time.
    std::map<std::string, double> played_;
    /// The moment at which playback last left the world.
    oecs::Moment shown_ = 0;
    /// The moment that is due, while the clock waits for its light segment to be run again.
    std::optional<oecs::Moment> awaited_;
    std::uint64_t generation_ = 0;
    std::optional<MomentSpan> loop_;
    QString loopText_;
};
