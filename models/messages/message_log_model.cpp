#include "message_log_model.hpp"

#include <models/shell/conversions.hpp>

#include <oecs/debug/session.hpp>

#include <QLocale>

MessageLogModel::MessageLogModel(QObject* parent)
    : RowModel({"tick", "future", "writer", "category", "entity", "label", "message", "warns"}, parent) {
    connect(this, &MessageLogModel::filterChanged, this, [this] {
        resizeTo(0);
        startAgain();
        Q_EMIT countChanged();
        refresh();
    });
}

int MessageLogModel::bind() {
    disconnect(selectionWatch_);
    if (inspector()) {
        selectionWatch_ = connect(inspector()->selection(), &Selection::entitiesChanged, this, [this] {
            if (onlySelected_) {
                Q_EMIT filterChanged();
            }
        });
    }
    met_.clear();
    startAgain();
    return 0;
}

void MessageLogModel::startAgain() {
    words_ = filter_.split(' ', Qt::SkipEmptyParts);
    window_ = MessageWindow([this](const oecs::Drawing& message) { return passes(message); });
    Q_EMIT restarted();
}

bool MessageLogModel::passes(const oecs::Drawing& message) {
    constexpr qsizetype mostCategories = 200;
    const QString category = toQt(message.category);
    if (met_.size() < mostCategories && !met_.contains(category)) {
        met_ << category;
    }
    if (hidden_.contains(category) || (onlySelected_ && !inspector()->selection()->contains(message.entity))) {
        return false;
    }
    const QString all =
        words_.isEmpty() ? QString() : toQt(message.text) + ' ' + category + ' ' + toQt(message.writer.name());
    return std::ranges::all_of(words_, [&](const QString& word) { return all.contains(word, Qt::CaseInsensitive); });
}

QString MessageLogModel::whatIsMissing() const {
    const oecs::History& history = session()->history();
    std::vector<std::pair<oecs::Moment, oecs::Moment>> light = history.light_parts();
    const MomentSpan remade = window_.remade();
    const oecs::Moment end = remade.length() > 0 ? remade.from : session()->moment();
    std::erase_if(light, [&](const auto& part) {
        return part.first >= end || (window_.isFull() && part.second <= window_.start());
    });
    QStringList sentences;
    if (!light.empty() && history.can_remake()) {
        sentences << tr("Light ticks up to %1 are not listed. Go back to them for their messages.")
                         .arg(history.tick_at(std::min(light.back().second, end)));
    } else if (!light.empty()) {
        sentences << (light.size() == 1
                          ? tr("The history is light from tick %1 to %2, and keeps no messages there.")
                          : tr("Parts of the history from tick %1 to %2 are light, and keep no messages."))
                         .arg(history.tick_at(std::max(light.front().first, history.first())))
                         .arg(history.tick_at(light.back().second));
    }
    if (window_.isFull()) {
        sentences << tr("These are the latest %1. Filter, or go back in time, for older ones.")
                         .arg(QLocale(QLocale::English).toString(count()));
    }
    return sentences.join(' ');
}

void MessageLogModel::catchUp() {
    QString note = tr("Messages are kept only while the game is recorded.");
    if (session()->is_recording()) {
        const size_t dropped = window_.follow(session()->timeline(), QDeadlineTimer(4));
        resizeTo(static_cast<int>(window_.size()));
        if (dropped > 0) {
            Q_EMIT oldestDropped(static_cast<int>(dropped));
        }
        note = whatIsMissing();
    }
    if (window_.isReading()) {
        inspector()->requestFrame();
    }
    if (note != note_ || busy_ != window_.isReading()) {
        note_ = note;
        busy_ = window_.isReading();
        Q_EMIT noteChanged();
    }
    QStringList categories = met_ + hidden_;
    categories.removeDuplicates();
    categories.sort(Qt::CaseInsensitive);
    if (std::exchange(categories_, categories) != categories) {
        Q_EMIT categoriesChanged();
    }
}

RowModel::Row MessageLogModel::format(int row) const {
    if (static_cast<size_t>(row) >= window_.size()) {
        return {};
    }
    const oecs::Drawing& message = window_[static_cast<size_t>(row)];
    return {.key = QString::number(message.step),
            .roles = {{"tick", QString::number(message.tick)},
                      {"future", false},
                      {"writer", toQt(message.writer.name())},
                      {"category", toQt(message.category)},
                      {"entity", toQt(message.entity)},
                      {"label", message.entity ? inspector()->label(message.entity) : QString()},
                      {"message", toQt(message.text)},
                      {"warns", message.kind == oecs::DrawingKind::Warning}}};
}

void MessageLogModel::visit(int row) {
    if (static_cast<size_t>(row) < window_.size()) {
        inspector()->travel()->goTo(static_cast<double>(window_[static_cast<size_t>(row)].step + 1));
    }
}
