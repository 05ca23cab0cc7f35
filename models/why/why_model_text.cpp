// What the rows of a WhyModel say.

#include "why_model.hpp"

#include <models/shell/conversions.hpp>

namespace {

QString labelInWhy(oecs::Entity entity, const std::string& label) {
    if (entity == oecs::Entity::singleton) {
        return WhyModel::tr("Singletons");
    }
    const QString id = QString::number(entity.id());
    const QString name = label.empty() ? WhyModel::tr("Entity") : toQt(label);
    return !entity ? QString() : name.endsWith(id) ? name : name + ' ' + id;
}

QString subjectInWhy(const oecs::Cause& write) {
    QString subject = toQt(write.subject());
    switch (write.kind) {
    case oecs::CauseKind::Life:
        return WhyModel::tr("entity");
    case oecs::CauseKind::Event:
        return WhyModel::tr("event %1").arg(subject);
    case oecs::CauseKind::Command:
        return WhyModel::tr("command %1").arg(subject);
    case oecs::CauseKind::Trigger:
        return toQt(write.writer);
    default:
        return subject;
    }
}

bool isTroubleInWhy(const oecs::WhyAnswer& answer) {
    return answer.obstacle > oecs::TraceObstacle::NoCode;
}

} // namespace

RowModel::Row WhyModel::format(int row) const {
    const WhyNode& node = *nodeAt(row);
    const oecs::Cause& write = node.answer.write;
    const oecs::SourceFrame* const place = node.answer.place();
    const bool isFold = node.kind == WhyNode::Kind::Fold;
    QString subject = subjectInWhy(write);
    if (isFold) {
        const size_t seen = node.parent->answer.looked_at_count;
        subject = seen > node.children.size()
                      ? tr("%1 more only looked at; the last %2 are listed").arg(seen).arg(node.children.size())
                      : tr("%1 more only looked at").arg(seen);
    }
    QStringList origin{toQt(write.writer), toQt(oecs::ticks_text(write)).replace('-', QChar(u'–'))};
    origin.removeAll("");
    if (origin.isEmpty() && node.kind == WhyNode::Kind::Write && write.kind <= oecs::CauseKind::Event) {
        origin << tr("from the start");
    }
    const bool isPlain = node.level == 0 || node.kind != WhyNode::Kind::Write;
    const QString influence = isPlain ? QString() : toQt(oecs::influence_text(write.influence));
    return {QString::number(reinterpret_cast<quintptr>(&node)),
            {{"level", node.level},
             {"canOpen", node.canOpen()},
             {"isOpen", node.isOpen},
             {"isWaiting", node.isOpen && !isFold && node.known != WhyNode::Known::Inputs},
             {"isFold", isFold},
             {"isMinor", node.level > 0 && write.influence != oecs::Influence::Value},
             {"isTrouble", isTroubleInWhy(node.answer)},
             {"badge", node.isOrigin ? tr("made from finite numbers") : influence},
             {"subject", subject},
             {"values", isFold ? QString() : toQt(oecs::change_text(write, "→"))},
             {"entity", toQt(write.entity)},
             {"label", labelInWhy(write.entity, write.label)},
             {"origin", origin.join(" · ")},
             {"place", toQt(oecs::place_text(place))},
             {"file", place ? toQt(place->file) : QString()},
             {"fileLine", place ? place->line : 0},
             {"whole", isFold ? subject : toQt(to_string(node.answer))}}};
}

QVariantMap WhyModel::details() const {
    static const WhyNode none;
    const WhyNode& node = chosen_ ? *chosen_ : none;
    const oecs::WhyAnswer& answer = node.answer;
    QVariantList loops;
    for (const oecs::LoopEntity& loop : answer.loops) {
        loops << QVariantMap{{"entity", toQt(loop.entity)}, {"label", labelInWhy(loop.entity, loop.label)}};
    }
    QVariantList stack;
    for (const oecs::SourceFrame& frame : answer.stack) {
        stack << QVariantMap{{"text", toQt(oecs::place_text(&frame) + "  " + frame.function).trimmed()},
                             {"file", toQt(frame.file)},
                             {"line", frame.line}};
    }
    QString note = toQt(answer.note);
    if (node.kind != WhyNode::Kind::Write) {
        note = tr("The step was given this, but wrote the same when it was changed.");
    }
    const bool isOfEntity = answer.write.kind <= oecs::CauseKind::Life;
    return {{"note", note},
            {"isTrouble", isTroubleInWhy(answer)},
            {"lacksCode", answer.obstacle == oecs::TraceObstacle::CodeMissing},
            {"canDebug", isOfEntity && answer.write.step && answer.obstacle == oecs::TraceObstacle::None},
            {"isNaN", node.kind == WhyNode::Kind::Write && answer.write.is_nan && !(isTrail_ && node.level == 0)},
            {"loops", loops},
            {"stack", stack},
            {"frame", answer.place() ? static_cast<int>(answer.own_frame) : 0}};
}
