#include "last_writers.hpp"

#include <models/shell/conversions.hpp>
#include <models/shell/open_world.hpp>
#include <models/shell/selection.hpp>
#include <models/shell/transport.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/history/value_diff.hpp>

LastWriters::LastWriters(OpenWorld& world, Selection& selection, Transport& transport)
    : world_(world), selection_(selection), transport_(transport) {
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
    revision_ = revision_ % std::numeric_limits<int>::max() + 1;
    Q_EMIT changed();
}

const LastWriters::Component& LastWriters::caughtUp(const std::string& type) {
    // Past these, a write counts as one to the whole component.
    constexpr size_t mostPartsOfAWrite = 256;
    constexpr size_t mostParts = 4096;
    const oecs::Timeline& timeline = world_.session()->timeline();
    const oecs::History& history = timeline.history();
    Component& component = components_[type];
    const oecs::Moment from = component.bookmark.advance(timeline);
    for (auto& [part, steps] : component.steps) {
        steps.erase(std::ranges::lower_bound(steps, from), steps.end());
        steps.erase(steps.begin(), std::ranges::lower_bound(steps, history.first()));
    }

    std::map<std::string, std::vector<oecs::Moment>> fresh;
    visitWritesFrom(history, from, entity_, type, [&](const oecs::Write& write) {
        const auto parts = oecs::changed_fields(write.before, write.after, mostPartsOfAWrite);
        if (parts.size() == mostPartsOfAWrite || fresh.size() + component.steps.size() > mostParts) {
            fresh[""].push_back(write.step);
            return true;
        }
        for (const oecs::FieldChange& part : parts) {
            fresh[part.field].push_back(write.step);
        }
        return true;
    });
    for (const auto& [part, steps] : fresh) {
        std::deque<oecs::Moment>& all = component.steps[part];
        all.insert(all.end(), steps.rbegin(), steps.rend());
    }
    return component;
}

std::optional<LastWriters::LastWrite> LastWriters::lastWriteTo(const QString& path) {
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
    std::optional<oecs::Moment> latest;
    for (const auto& [part, steps] : caughtUp(type).steps) {
        const auto later = std::ranges::lower_bound(steps, session->timeline().moment());
        if (later != steps.begin() && oecs::detail::fields_overlap(part, split.within)) {
            latest = std::max(latest.value_or(0), *std::prev(later));
        }
    }
    return latest ? std::optional{LastWrite{*latest, type}} : std::nullopt;
}

QString LastWriters::of(const QString& path) {
    const std::optional<LastWrite> last = lastWriteTo(path);
    return last ? causeChain(world_.session()->history(), last->step) : QString();
}

bool LastWriters::isUnmarked(const QString& path) {
    const std::optional<LastWrite> last = lastWriteTo(path);
    if (!last) {
        return false;
    }
    const oecs::History& history = world_.session()->history();
    const std::vector<oecs::WriteGroup>& groups = history.step(last->step).writes;
    const auto unmarked = std::ranges::find_if(groups, [&](const oecs::WriteGroup& group) {
        return !group.marked && group.type && group.type->name() == last->type;
    });
    return unmarked != groups.end() &&
           history.index_of(last->step, static_cast<size_t>(unmarked - groups.begin()), entity_.id());
}
