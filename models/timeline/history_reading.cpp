#include "history_reading.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/debug/segment_rerun.hpp>
#include <oecs/history/timeline.hpp>

#include <QDeadlineTimer>
#include <QRegularExpression>

using oecs::Moment;
using oecs::StepKind;

namespace {

constexpr size_t longestChain = 6;

/// The step and those that set it off, nearest first.
std::vector<Moment> stepsBehind(const oecs::History& history, Moment step) {
    std::vector<Moment> chain{step};
    while (chain.size() < longestChain) {
        const std::optional<Moment> cause = history.outline(chain.back()).cause;
        if (!cause || *cause < history.first() || *cause >= chain.back()) {
            break;
        }
        chain.push_back(*cause);
    }
    return chain;
}

/// Each link of the chain. A command knows its sender even if the step that enqueued it is no longer kept.
struct Link {
    oecs::Writer writer;
    std::optional<oecs::Step> step;
};

std::vector<Link> linksOf(const oecs::History& history, Moment step) {
    std::vector<Link> links;
    for (const Moment number : stepsBehind(history, step)) {
        const oecs::Step link = history.outline(number);
        const bool sent = !links.empty() && links.back().step->kind == StepKind::Command;
        links.push_back({sent ? links.back().step->sender : link.writer, link});
    }
    if (links.back().step->kind == StepKind::Command) {
        links.push_back({links.back().step->sender, std::nullopt});
    }
    return links;
}

QString nameOf(const Link& link) {
    return link.step && link.step->kind == StepKind::Load ? toQt(oecs::writer_text(*link.step))
                                                          : toQt(link.writer.name());
}

QString phraseOf(const oecs::World& world, const Link& link) {
    constexpr size_t longestCommand = 120;
    const QString name = nameOf(link);
    switch (link.writer.kind()) {
    case oecs::WriterKind::System:
        return QObject::tr("by the system %1").arg(name);
    case oecs::WriterKind::Command:
        return QObject::tr("by the command %1")
            .arg(link.step && link.step->command ? toQt(oecs::command_line(world, link.step->command, longestCommand))
                                                 : name);
    case oecs::WriterKind::Subscriber:
        return QObject::tr("by the subscriber %1").arg(name);
    case oecs::WriterKind::Edit:
        return QObject::tr("by hand, in the %1").arg(name);
    case oecs::WriterKind::Outside:
        break;
    }
    return link.step && link.step->kind == StepKind::Load ? QObject::tr("by a load")
                                                          : QObject::tr("from outside a tick (%1)").arg(name);
}

} // namespace

QString failureOf(const std::function<void()>& reading) {
    try {
        reading();
        return {};
    } catch (const oecs::Error& error) {
        return QString::fromUtf8(error.what());
    }
}

Moment stepLeadingTo(const oecs::History& history, Moment moment) {
    return moment > history.first() ? moment - 1 : moment;
}

MomentSpan detailAround(const oecs::History& history, Moment moment) {
    const std::vector<std::pair<Moment, Moment>> lightParts = history.light_parts();
    MomentSpan remade{moment, moment};
    if (const Moment step = stepLeadingTo(history, moment); !lightParts.empty() &&
                                                            (history.can_remake() || history.needs_code(moment)) &&
                                                            !oecs::SegmentRerun::is_needed(history, step)) {
        remade = {history.segment_start(step), history.segment_end(step)};
    }
    MomentSpan detail{history.first(), history.last()};
    for (const auto& [from, to] : lightParts) {
        detail.from = from < remade.from ? std::min(to, remade.from) : detail.from;
        detail.to = to > remade.to ? std::min(detail.to, std::max(from, remade.to)) : detail.to;
    }
    return detail;
}

quint64 lastSharedMoment(const oecs::Timeline& timeline, quint64 generation) {
    if (generation == timeline.generation()) {
        return timeline.history().last();
    }
    // A history becomes the branch that has the number of the generation which replaced it.
    const auto left = std::ranges::find(timeline.branches(), generation + 1, &oecs::Branch::number);
    return left == timeline.branches().end() ? 0 : left->fork;
}

Moment HistoryBookmark::advance(const oecs::Timeline& timeline) {
    const oecs::History& history = timeline.history();
    const Moment shared = lastSharedMoment(timeline, std::exchange(generation_, timeline.generation()));
    const Moment from = std::min(std::exchange(read_, history.last()), shared);
    return std::clamp(from, history.first(), history.last());
}

MomentSpan stretchBefore(const oecs::History& history, MomentSpan steps) {
    return {std::max(steps.from, history.segment_start(steps.to - 1)), steps.to};
}

MomentSpan visitSomeWrites(const oecs::History& history, MomentSpan steps, bool oldestFirst, oecs::Entity entity,
                           std::string_view type, const std::function<bool(const oecs::Write&)>& visit) {
    constexpr std::chrono::milliseconds shortestSlice{8};
    const auto start = std::chrono::steady_clock::now();
    QDeadlineTimer slice(QDeadlineTimer::Forever);
    std::optional<Moment> reached;
    bool wantsMore = true;
    const auto visitWhileWanted = [&](const oecs::Write& write) {
        if (!reached) {
            // The next call has to find its place again, so this one goes on for at least as long as that took.
            slice = QDeadlineTimer(shortestSlice + (std::chrono::steady_clock::now() - start));
        } else if (write.step != *reached && (!wantsMore || slice.hasExpired())) {
            oldestFirst ? steps.to = write.step : steps.from = write.step + 1;
            return false;
        }
        reached = write.step;
        wantsMore = visit(write) && wantsMore;
        return true;
    };
    history.visit_writes(entity, type, visitWhileWanted,
                         {.from = steps.from, .to = steps.to, .oldest_first = oldestFirst});
    return steps;
}

QString causeChain(const oecs::History& history, Moment step) {
    QStringList parts{QObject::tr("tick %1").arg(history.outline(step).tick)};
    for (const Link& link : linksOf(history, step)) {
        parts << nameOf(link);
    }
    return parts.join(" · ");
}

QString causeSentence(const oecs::World& world, const oecs::History& history, Moment step) {
    QString sentence = QObject::tr("Written in tick %1 ").arg(history.outline(step).tick);
    for (const Link& link : linksOf(history, step)) {
        sentence += phraseOf(world, link);
        if (link.step && link.step->kind == StepKind::Command) {
            sentence += QObject::tr(", enqueued ");
        } else if (link.step && link.step->cause && *link.step->cause >= history.first()) {
            sentence += QObject::tr(", after a write ");
        }
    }
    return sentence.trimmed();
}

std::optional<Moment> commandBehind(const oecs::History& history, Moment step) {
    for (const Moment number : stepsBehind(history, step)) {
        const oecs::Step link = history.outline(number);
        if (link.kind == StepKind::Command && !link.continues && link.command) {
            return number;
        }
    }
    return std::nullopt;
}

oecs::Step callOf(const oecs::History& history, MomentSpan steps) {
    oecs::Step call;
    history.visit_outlines(steps.from, steps.to, [&](Moment, const oecs::Step& step) {
        const bool runsSystems = step.kind == StepKind::Call && step.call <= oecs::CallKind::OneSystem;
        if (runsSystems) {
            call = step;
        }
        return !runsSystems;
    });
    return call;
}

std::uint64_t tickShownAt(const oecs::History& history, Moment moment) {
    return moment > history.first() ? history.outline(moment - 1).tick
                                    : history.tick_at(moment) + (history.next_system_at(moment).empty() ? 0 : 1);
}

Moment firstMomentAt(const oecs::History& history, MomentSpan run, std::uint64_t tick) {
    while (run.from < run.to) {
        const Moment middle = run.from + run.length() / 2;
        history.tick_at(middle) < tick ? run.from = middle + 1 : run.to = middle;
    }
    return run.from;
}

QString momentText(const oecs::History& history, Moment moment) {
    QString text = QObject::tr("a tick that cannot be read");
    failureOf([&] {
        const oecs::Step step =
            moment == history.first() ? oecs::Step{.kind = StepKind::TickEnd} : history.outline(moment - 1);
        text = step.kind == StepKind::TickEnd
                   ? QObject::tr("tick %1").arg(history.tick_at(moment))
                   : QObject::tr("tick %1, after %2").arg(step.tick).arg(toQt(oecs::writer_text(step)));
    });
    return text;
}

QString ticksText(const oecs::History& history, MomentSpan span) {
    return QObject::tr("ticks %1 to %2").arg(tickShownAt(history, span.from)).arg(tickShownAt(history, span.to));
}

std::optional<Moment> namedMoment(const oecs::Timeline& timeline, const QString& text) {
    const QString words = text.simplified().toLower();
    const oecs::History& history = timeline.history();
    const std::map<QString, Moment> named{{"shown", timeline.moment()},
                                          {"previous tick", history.previous_tick(timeline.moment())},
                                          {"start", history.first()},
                                          {"present", history.last()}};
    if (const auto found = named.find(words); found != named.end()) {
        return found->second;
    }
    const QRegularExpressionMatch tick = QRegularExpression("^(?:tick )?(\\d{1,19})$").match(words);
    if (!tick.hasMatch()) {
        return std::nullopt;
    }
    const std::optional<Moment> end = history.end_of_tick(tick.captured(1).toULongLong());
    if (!end) {
        throw oecs::Error{QObject::tr("tick %1 is not in the history, which holds %2")
                              .arg(tick.captured(1), ticksText(history, {history.first(), history.last()}))
                              .toStdString()};
    }
    return end;
}
