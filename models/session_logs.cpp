#include "session_logs.hpp"

#include "change_journal.hpp"
#include "presentation.hpp"

#include <oecs/core/world.hpp>
#include <oecs/debug/labels.hpp>
#include <oecs/debug/session.hpp>

#include <QLocale>

ChangeLogModel::ChangeLogModel(QObject* parent)
    : LogModel({"tick", "writer", "sign", "subject", "label", "detail", "entity"}, 6, parent) {}

ChangeLogModel::~ChangeLogModel() = default;

int ChangeLogModel::bind() {
    journal_ = session() ? std::make_unique<ChangeJournal>(session()->world()) : nullptr;
    return LogModel::bind();
}

LogModel::Extent ChangeLogModel::extent() const {
    const auto& log = journal_->log();
    return {log.first_serial(), log.end_serial(), log.end_serial()};
}

QVariantList ChangeLogModel::line(quint64 number) const {
    using oecs::ChangeKind;
    const ChangeJournal::Entry& entry = *journal_->log().find(number);
    const bool added = entry.kind == ChangeKind::EntityAdded || entry.kind == ChangeKind::ComponentAdded;
    const QString type = entry.type ? toQt(session()->world().schema().display_name(entry.type)) : tr("entity");
    const QString values = entry.before.empty() ? toQt(entry.after) : toQt(entry.before + " → " + entry.after);
    return {QString::number(entry.tick),
            toQt(entry.writer.name()),
            QString(entry.kind == ChangeKind::ComponentModified ? "~"
                    : added                                     ? "+"
                                                                : "−"),
            entry.field.empty() ? type : type + '.' + toQt(entry.field),
            entry.entity ? inspector()->label(entry.entity)
                         : tr("%1 entities").arg(QLocale(QLocale::English).toString(qulonglong{entry.count})),
            entry.target ? "→ " + inspector()->label(entry.target) : values,
            toQt(entry.entity)};
}

CommandLogModel::CommandLogModel(QObject* parent)
    : LogModel({"tick", "sender", "status", "command", "reason"}, 5, parent) {}

int CommandLogModel::bind() {
    firstPending_ = 0;
    return LogModel::bind();
}

LogModel::Extent CommandLogModel::extent() const {
    const auto& log = session()->commands();
    firstPending_ = std::max<quint64>(firstPending_, log.first_serial());
    while (firstPending_ < log.end_serial() && log.find(firstPending_)->state != oecs::CommandState::Pending) {
        ++firstPending_;
    }
    return {log.first_serial(), firstPending_, log.end_serial()};
}

QVariantList CommandLogModel::line(quint64 number) const {
    constexpr size_t longestLine = 400;
    constexpr std::array states{"pending", "done", "failed", "removed"};
    const oecs::CommandEntry& entry = *session()->commands().find(number);
    const QString command = entry.value ? toQt(oecs::command_line(session()->world(), entry.value, longestLine))
                                        : toQt(entry.edit).left(longestLine);
    return {QString::number(entry.tick), toQt(entry.sender), states.at(static_cast<size_t>(entry.state)), command,
            toQt(entry.error)};
}
