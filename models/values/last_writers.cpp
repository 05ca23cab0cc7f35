#include "last_writers.hpp"

#include <models/shell/conversions.hpp>
#include <models/shell/open_world.hpp>
#include <models/shell/selection.hpp>
#include <models/shell/transport.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

LastWriters::LastWriters(OpenWorld& world, Selection& selection, Transport& transport)
    : world_(world), selection_(selection), transport_(transport) {
    searchOn_.setSingleShot(true);
    connect(&searchOn_, &QTimer::timeout, this, [this] {
        slice_ = {};
        announce();
    });
    connect(&world, &OpenWorld::frame, this, &LastWriters::refresh);
    connect(&world, &OpenWorld::sessionChanged, this, [this] {
        components_.clear();
        entity_ = oecs::Entity::null;
    });
}

void LastWriters::refresh() {
    if (!world_.session()) {
        return;
    }
    const oecs::Timeline& timeline = world_.session()->timeline();
    const std::tuple now{selection_.entity(), timeline.moment(), timeline.generation()};
    if (now == std::tie(entity_, moment_, generation_)) {
        return;
    }
    if (entity_ != selection_.entity()) {
        components_.clear();
    } else if (transport_.isRunning() && !quiet_.hasExpired()) {
        return;
    }
    // During play, text that changed with every frame could not be read.
    quiet_.setRemainingTime(250);
    std::tie(entity_, moment_, generation_) = now;
    announce();
}

void LastWriters::announce() {
    revision_ = revision_ % std::numeric_limits<int>::max() + 1;
    Q_EMIT changed();
}

std::optional<LastWriteSearch::Found> LastWriters::lastWriteTo(const QString& path) {
    oecs::Session* session = world_.session();
    if (!session || !entity_ || entity_ != selection_.entity()) {
        return {};
    }
    TypePath split;
    try {
        split = splitPath(session->world(), path);
    } catch (const oecs::Error&) {
        return {};
    }
    const std::string& type = session->world().schema().type(split.type).name();
    // All the questions of one round share one slice.
    if (!searchOn_.isActive() && slice_.hasExpired()) {
        slice_.setRemainingTime(8);
    }
    LastWriteSearch::Answer answer;
    LastWriteSearch& search = components_.try_emplace(type, entity_, type).first->second;
    failureOf([&] { answer = search.find(session->timeline(), split.within, slice_); });
    if (answer.isPending && !searchOn_.isActive()) {
        searchOn_.start(transport_.isRunning() ? 250 : 0);
    }
    return answer.write;
}

QString LastWriters::of(const QString& path) {
    QString chain;
    if (const auto last = lastWriteTo(path)) {
        failureOf([&] { chain = causeChain(world_.session()->history(), last->step); });
    }
    return chain;
}

bool LastWriters::isUnmarked(const QString& path) {
    const auto last = lastWriteTo(path);
    return last && !last->marked;
}
