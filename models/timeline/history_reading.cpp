#include "history_reading.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/history/timeline.hpp>

#include <QRegularExpression>

using oecs::Moment;
using oecs::StepKind;

namespace {

constexpr size_t longestChain = 6;

/// The step and those that set it off, nearest first.
std::vector<Moment> stepsBehind(const oecs::History& history, Moment step) {
    std::vector<Moment> chain{step};
    while (chain.size() < longestChain) {
        const std::optional<Moment> cause = history.step(chain.back()).cause;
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
    const oecs::Step* step;
};

std::vector<Link> linksOf(const oecs::History& history, Moment step) {
    std::vector<Link> links;
    for (const Moment number : stepsBehind(history, step)) {
        const oecs::Step& link = history.step(number);
        const bool sent = !links.empty() && links.back().step->kind == StepKind::Command;
        links.push_back({sent ? links.back().step->sender : link.writer, &link});
    }
    if (links.back().step->kind == StepKind::Command) {
        links.push_back({links.back().step->sender, nullptr});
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

void visitWritesFrom(const oecs::History& history, Moment from, oecs::Entity entity, std::string_view type,
                     const std::function<bool(const oecs::Write&)>& visit) {
    // visit_writes looks through the whole history for a type that the entity lacks, while write() walks back from
    // the end for each value. So each suits one end of the scale.
    constexpr Moment fewSteps = 512;
    if (history.last() - from > fewSteps) {
        history.visit_writes(entity, type,
                             [&](const oecs::Write& write) { return write.step >= from && visit(write); });
        return;
    }
    for (Moment step = history.last(); step-- > from;) {
        const std::vector<oecs::WriteGroup>& groups = history.step(step).writes;
        for (size_t group = groups.size(); group-- > 0;) {
            const bool wanted = type.empty() || (groups[group].type && groups[group].type->name() == type);
            if (const auto index = wanted ? history.index_of(step, group, entity.id()) : std::nullopt) {
                if (const oecs::Write write = history.write(step, group, *index);
                    write.entity == entity && !visit(write)) {
                    return;
                }
            }
        }
    }
}

QString causeChain(const oecs::History& history, Moment step) {
    QStringList parts{QObject::tr("tick %1").arg(history.step(step).tick)};
    for (const Link& link : linksOf(history, step)) {
        parts << nameOf(link);
    }
    return parts.join(" · ");
}

QString causeSentence(const oecs::World& world, const oecs::History& history, Moment step) {
    QString sentence = QObject::tr("Written in tick %1 ").arg(history.step(step).tick);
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
        const oecs::Step& link = history.step(number);
        if (link.kind == StepKind::Command && !link.continues && link.command) {
            return number;
        }
    }
    return std::nullopt;
}

std::uint64_t tickShownAt(const oecs::History& history, Moment moment) {
    return moment > history.first() ? history.step(moment - 1).tick
                                    : history.tick_at(moment) + (history.next_system_at(moment).empty() ? 0 : 1);
}

QString momentText(const oecs::History& history, Moment moment) {
    if (moment == history.first() || history.step(moment - 1).kind == StepKind::TickEnd) {
        return QObject::tr("tick %1").arg(history.tick_at(moment));
    }
    const oecs::Step& step = history.step(moment - 1);
    return QObject::tr("tick %1, after %2").arg(step.tick).arg(toQt(oecs::writer_text(step)));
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
        throw oecs::Error{QObject::tr("tick %1 is not in the history, which holds ticks %2 to %3")
                              .arg(tick.captured(1))
                              .arg(history.tick_at(history.first()))
                              .arg(history.tick_at(history.last()))
                              .toStdString()};
    }
    return end;
}
