#include "console.hpp"

#include "conversions.hpp"

#include <oecs/core/world.hpp>
#include <oecs/debug/console.hpp>
#include <oecs/debug/session.hpp>

#include <QRegularExpression>

namespace {

constexpr std::chrono::milliseconds slice{12};
constexpr const char* historyKey = "console/history";

QString waiting(const QString& line) {
    return Console::tr("%1 waits for the next tick, or F8").arg(line);
}

/// The moment that a `goto` line leads to, if it is one and the history has its tick.
std::optional<oecs::Moment> destinationOf(const QString& line, const oecs::History& history) {
    static const QRegularExpression goTo(R"(^\s*goto\s+(\d{1,19})\s*$)");
    const QRegularExpressionMatch match = goTo.match(line);
    return match.hasMatch() ? history.end_of_tick(match.captured(1).toULongLong()) : std::nullopt;
}

} // namespace

Console::Console() {
    connect(&ticking_, &Job::changed, this, &Console::busyChanged);
}

Console::~Console() = default;

void Console::bind() {
    ticking_.cancel();
    console_ = session() ? std::make_unique<oecs::Console>(*session()) : nullptr;
    hideCompletions();
    exchanges_.clear();
    dismiss();
}

void Console::catchUp() {
    if (reply_.endsWith(waiting(QString())) && session() && session()->world().commands().empty()) {
        answer({}, false);
    }
}

void Console::dismiss() {
    reply_.clear();
    Q_EMIT replied();
}

QString Console::scrollback() const {
    QStringList lines;
    for (const auto& [line, answer] : exchanges_) {
        lines << "> " + line;
        if (!answer.isEmpty() && answer != line) {
            lines << answer.trimmed();
        }
    }
    return lines.join('\n');
}

QString Console::help() {
    QStringList lines = toQt(oecs::Console::help()).split('\n', Qt::SkipEmptyParts);
    for (QString& line : lines) {
        line = line.trimmed();
    }
    return lines.join('\n');
}

bool Console::run(const QString& line) {
    constexpr int longestHistory = 200;
    hideCompletions();
    if (!console_ || line.trimmed().isEmpty()) {
        return true;
    }
    inspector()->preferences()->putFirst(historyKey, line, longestHistory);
    stepsBack_ = 0;
    exchanges_ = exchanges_.mid(std::max<qsizetype>(0, exchanges_.size() + 1 - longestHistory))
                 << Exchange{line.trimmed()};

    const oecs::CommandQueue& queue = session()->world().commands();
    const size_t pending = queue.size();
    const quint64 revision = session()->revision();
    oecs::ConsoleResult result;
    const QString error = inspector()->attempt([&](oecs::Session& open) {
        if (const std::optional<oecs::Moment> moment = destinationOf(line, open.history());
            moment && !inspector()->lightParts()->canShow(*moment)) {
            inspector()->travel()->goTo(static_cast<double>(*moment));
        } else {
            result = console_->run(line.toStdString(), slice);
        }
    });
    if (!error.isEmpty() || !result.failure.empty()) {
        answer(error + toQt(result.failure), true);
        return error.isEmpty();
    }
    if (result.entity) {
        inspector()->selection()->setEntity(result.entity);
    }
    line_ = queue.size() > pending ? waiting(line.trimmed()) : line.trimmed();
    if (console_->ticks_left() > 0) {
        ticking_.start(runTicksLeft());
    }
    if (session()->revision() != revision) {
        noteStop();
    }
    answer(result.output.empty() ? line_ : toQt(result.output), false);
    return true;
}

SlicedWork Console::runTicksLeft() {
    while (console_->ticks_left() > 0) {
        const bool resumed = inspector()->perform([this](oecs::Session&) { console_->resume(slice); });
        if (!resumed) {
            console_->cancel();
        }
        noteStop();
        answer(console_->ticks_left() > 0 ? tr("%1 ticks to go").arg(console_->ticks_left()) : line_, !resumed);
        co_yield console_->ticks_left() > 0 ? SlicedWork::stride : 0;
    }
}

void Console::noteStop() {
    if (session()->stopping_hit()) {
        line_ = tr("%1 stopped at a breakpoint").arg(line_);
    }
}

void Console::cancel() {
    if (isBusy()) {
        ticking_.cancel();
        answer(tr("Stopped with %1 ticks to go").arg(console_->ticks_left()), false);
        console_->cancel();
    }
}

bool Console::runAll(Inspector& inspector, const QStringList& lines) {
    std::optional<oecs::Console> console;
    // `action` returns why an `expect` failed, which does not stop the other lines.
    const auto forEachLine = [&](const auto& action) {
        return std::ranges::all_of(lines, [&](const QString& line) {
            std::string failure;
            const QString error = inspector.attempt([&](oecs::Session& session) {
                failure = action(console ? *console : console.emplace(session), line.toStdString());
            });
            if (!error.isEmpty() || !failure.empty()) {
                inspector.notices()->show(Notices::Error, line + ": " + error + toQt(failure));
            }
            return error.isEmpty();
        });
    };
    return forEachLine([](oecs::Console& open, const std::string& line) {
               open.check(line);
               return std::string();
           }) &&
           forEachLine([](oecs::Console& open, const std::string& line) { return open.run(line).failure; });
}

void Console::suggest(const QString& start) {
    completions_.clear();
    if (console_ && !start.isEmpty()) {
        const std::string typed = start.toStdString();
        const oecs::Completions found = console_->complete(typed, typed.size());
        stem_ = toQt(std::string_view(typed).substr(0, found.start));
        for (const oecs::Completion& completion : found.items) {
            if (stem_ + toQt(completion.text) != start) {
                completions_ << QVariantMap{{"text", toQt(completion.text)}, {"detail", toQt(completion.detail)}};
            }
        }
    }
    Q_EMIT completionsChanged();
}

QString Console::completed(int index) const {
    return stem_ + completions_.value(index).toMap().value("text").toString();
}

void Console::hideCompletions() {
    completions_.clear();
    Q_EMIT completionsChanged();
}

QString Console::earlier(const QString& shown) {
    const QStringList lines = history();
    if (stepsBack_ == 0) {
        typed_ = shown;
    }
    return stepsBack_ < lines.size() ? lines[stepsBack_++] : shown;
}

QString Console::later(const QString& shown) {
    if (stepsBack_ == 0) {
        return shown;
    }
    --stepsBack_;
    return history().value(stepsBack_ - 1, typed_);
}

void Console::answer(const QString& reply, bool failed) {
    constexpr int longest = 1000;
    constexpr int longestKept = 10'000;
    reply_ = reply.left(longest);
    if (!exchanges_.isEmpty()) {
        exchanges_.last().answer = reply.left(longestKept);
    }
    failed_ = failed;
    Q_EMIT replied();
}

QStringList Console::history() const {
    return inspector() ? inspector()->preferences()->value(historyKey).toStringList() : QStringList();
}
