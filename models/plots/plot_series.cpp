#include "plot_series.hpp"

#include <models/timeline/history_reading.hpp>

#include <oecs/control/text_query.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/schema/field_path.hpp>

#include <algorithm>

namespace {

bool endsTick(const oecs::History& history, oecs::Moment moment) {
    if (moment == history.first()) {
        return history.next_system_at(moment).empty();
    }
    const oecs::StepKind kind = history.step(moment - 1).kind;
    return kind == oecs::StepKind::TickEnd || kind == oecs::StepKind::Load;
}

} // namespace

oecs::ValueView PlotSeries::component(const oecs::World& world) const {
    const oecs::TypeId type = world.schema().find(type_);
    return type ? world.try_read(entity_, type) : oecs::ValueView{};
}

oecs::ValueView PlotSeries::fieldIn(oecs::ValueView component) const {
    try {
        oecs::ValueView field = component ? oecs::FieldPath(component.type(), field_).find(component) : component;
        if (field && field.kind() == oecs::Kind::Optional) {
            field = field.size() == 0 ? oecs::ValueView{} : field.element(0);
        }
        return field && oecs::is_number(field.kind()) ? field : oecs::ValueView{};
    } catch (const oecs::Error&) {
        return {}; // another version of the type lacks it
    }
}

std::optional<double> PlotSeries::valueIn(oecs::ValueView component) const {
    const oecs::ValueView field = fieldIn(component);
    return field ? std::optional(field.as_double()) : std::nullopt;
}

std::string PlotSeries::now(const oecs::Session& session) const {
    if (!entity_) {
        return latest_ ? std::to_string(static_cast<std::uint64_t>(*latest_)) : "";
    }
    return oecs::preview(fieldIn(component(session.world())));
}

void PlotSeries::update(const oecs::Session& session) {
    if (!session.is_recording()) {
        return;
    }
    if (generation_ != session.timeline().generation()) {
        const oecs::Moment shared = lastSharedMoment(session.timeline(), generation_);
        std::erase_if(samples_, [shared](const Sample& sample) { return sample.moment > shared; });
        generation_ = session.timeline().generation();
        readTo_.reset();
    }
    // Each old value is followed back from the end, so a long stretch is cheaper in one walk.
    constexpr oecs::Moment fewSteps = 500;
    const oecs::History& history = session.history();
    if (!entity_) {
        count(session);
    } else if (readTo_ && *readTo_ >= history.first() && history.last() - *readTo_ <= fewSteps) {
        readForwards(history);
    } else {
        readBackwards(session);
    }
}

void PlotSeries::count(const oecs::Session& session) {
    if (std::exchange(countedAt_, session.revision()) == session.revision()) {
        return;
    }
    try {
        latest_ = oecs::TextQuery(session.world(), query_, oecs::UnknownNames::SearchLabels).count();
    } catch (const oecs::Error&) {
        latest_.reset(); // an entity that the text names is gone
    }
    if (samples_.empty() || endsTick(session.history(), session.moment())) {
        add({session.moment(), session.world().tick(), latest_});
    }
}

void PlotSeries::readForwards(const oecs::History& history) {
    for (oecs::Moment number = readTo_.value_or(history.first()); number < history.last(); ++number) {
        const std::vector<oecs::WriteGroup>& groups = history.step(number).writes;
        for (std::size_t group = 0; group < groups.size(); ++group) {
            const bool fits = groups[group].type != nullptr && groups[group].type->name() == type_;
            if (const auto index = fits ? history.index_of(number, group, entity_.id()) : std::nullopt) {
                const oecs::Write write = history.write(number, group, *index);
                latest_ = write.entity == entity_ ? valueIn(write.after) : latest_;
            }
        }
        if (endsTick(history, number + 1)) {
            add({number + 1, history.tick_at(number + 1), latest_});
        }
    }
    readTo_ = history.last();
}

void PlotSeries::readBackwards(const oecs::Session& session) {
    const oecs::History& history = session.history();
    std::vector<Sample> found;
    for (oecs::Moment moment = history.last() + 1; moment-- > history.first() && found.size() < capacity;) {
        if (endsTick(history, moment)) {
            found.push_back({moment, history.tick_at(moment)});
        }
    }
    // With no write at all, every moment has the value that the world shows.
    std::optional<double> value = valueIn(component(session.world()));
    latest_ = value;
    bool newest = true;
    auto next = found.begin();
    history.visit_writes(entity_, type_, [&](const oecs::Write& write) {
        value = valueIn(write.after);
        latest_ = std::exchange(newest, false) ? value : latest_;
        for (; next != found.end() && next->moment > write.step; ++next) {
            next->value = value;
        }
        value = valueIn(write.before);
        return next != found.end();
    });
    std::for_each(next, found.end(), [&](Sample& sample) { sample.value = value; });
    std::for_each(found.rbegin(), found.rend(), [this](const Sample& sample) { add(sample); });
    readTo_ = history.last();
}

void PlotSeries::add(const Sample& sample) {
    const auto place = std::ranges::lower_bound(samples_, sample.tick, {}, &Sample::tick);
    if (place != samples_.end() && place->tick == sample.tick) {
        *place = sample;
    } else {
        samples_.insert(place, sample);
    }
    if (samples_.size() > capacity) {
        samples_.pop_front();
    }
}
