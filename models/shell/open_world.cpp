#include "open_world.hpp"

#include "conversions.hpp"
#include "notices.hpp"
#include "wording.hpp"

#include <oecs/control/labels.hpp>
#include <oecs/core/foreign.hpp>
#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>
#include <oecs/host/fault_barrier.hpp>

#include <QRegularExpression>

OpenWorld::OpenWorld(Notices& notices) : notices_(notices) {
    frameTimer_.setSingleShot(true);
    connect(&frameTimer_, &QTimer::timeout, this, &OpenWorld::deliverFrame);
    notices.setWording([this](const QString& message) { return withLabels(inWindowWords(message)); });
}

OpenWorld::~OpenWorld() {
    notices_.setWording({});
}

void OpenWorld::setSession(std::unique_ptr<oecs::Session> session) {
    Q_EMIT sessionEnding();
    session_.swap(session);
    labeller_ = session_ ? std::make_unique<oecs::Labeller>(session_->world()) : nullptr;
    problemsSeen_ = 0;
    noteTypes();
    if (session_) {
        oecs::detail::number_entities_as(session_->world());
    }
    if (session_ && session_->fault_barrier()) {
        session_->fault_barrier()->set_waits_for_stacks(false);
    }
    Q_EMIT sessionChanged();
    deliverFrame();
}

QString OpenWorld::label(oecs::Entity entity) const {
    return labeller_ ? toQt(labeller_->label(entity)) : QString();
}

bool OpenWorld::isMirror() const {
    return session_ && !oecs::detail::foreign_ecs(session_->world()).empty();
}

/// Puts the label of each living entity in the place of its handle, as in "Player (3)".
QString OpenWorld::withLabels(const QString& message) const {
    static const QRegularExpression handle(R"((?<![^\s=(])(?|Entity\(((\d+):v\d+)\)|(?:entity )?((\d+):v\d+)\b))");
    QString result;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : handle.globalMatch(session_ ? message : QString())) {
        try {
            if (const oecs::Entity entity = toEntity(session_->world(), match.captured(1));
                session_->world().is_alive(entity)) {
                const QString name = label(entity);
                const bool hasId = name.endsWith(' ' + match.captured(2));
                result += message.mid(copied, match.capturedStart() - copied) + name;
                result += hasId ? QString() : " (" + match.captured(2) + ')';
                copied = match.capturedEnd();
            }
        } catch (const oecs::Error&) {
            // It only looked like a handle, and stays as it is.
        }
    }
    return result + message.mid(copied);
}

QString OpenWorld::attempt(const Action& action) {
    if (!session_) {
        return tr("No world is open");
    }
    if (isHeld()) {
        return tr("The world is busy: %1").arg(heldBy_);
    }
    requestFrame();
    try {
        action(*session_);
        return {};
    } catch (const std::exception& error) {
        return QString::fromUtf8(error.what());
    }
}

bool OpenWorld::perform(const Action& action) {
    const QString error = attempt(action);
    if (!error.isEmpty()) {
        notices_.show(Notices::Error, error);
    }
    return error.isEmpty();
}

void OpenWorld::requestFrame() {
    if (!frameTimer_.isActive()) {
        frameTimer_.start();
    }
}

void OpenWorld::deliverFrame() {
    frameTimer_.stop();
    if (session_) {
        oecs::detail::number_entities_as(session_->world());
    }
    if (session_ && session_->fault_barrier() && session_->fault_barrier()->is_finding_lines()) {
        requestFrame();
    }
    announceProblems();
    if (noteTypes()) {
        Q_EMIT typesChanged();
    }
    Q_EMIT frame();
}

bool OpenWorld::noteTypes() {
    const size_t count = session_ ? session_->world().schema().size() : 0;
    bool changed = count != types_.size();
    types_.resize(count);
    for (std::uint32_t index = 0; index < count; ++index) {
        if (const oecs::Type& type = session_->world().schema().type(oecs::TypeId(index));
            &type != types_[index].get()) {
            types_[index] = type.share();
            changed = true;
        }
    }
    return changed;
}

void OpenWorld::announceProblems() {
    if (!session_) {
        return;
    }
    constexpr int mostShown = 4;
    const oecs::Log<oecs::Problem>& problems = session_->problems();
    quint64 first = std::max<quint64>(problemsSeen_, problems.first_serial());
    // A branch lists again the problems that it keeps, which are no news.
    while (first < problems.end_serial() && !problems.find(first)->is_news) {
        ++first;
    }
    problemsSeen_ = problems.end_serial();
    if (first == problemsSeen_) {
        return;
    }

    QStringList lines;
    bool onlyCommands = true;
    bool failed = false;
    for (quint64 serial = first; serial < problemsSeen_; ++serial) {
        const oecs::Problem& problem = *problems.find(serial);
        const oecs::ProblemKind kind = problem.kind;
        onlyCommands = onlyCommands && kind == oecs::ProblemKind::Command;
        failed = failed || kind == oecs::ProblemKind::Command || kind == oecs::ProblemKind::System ||
                 kind == oecs::ProblemKind::Subscriber || (kind == oecs::ProblemKind::Script && !problem.is_warning);
        if (lines.size() < mostShown) {
            lines << toQt(oecs::to_string(problem));
        }
    }
    if (problemsSeen_ - first > mostShown) {
        lines << tr("and %1 more").arg(problemsSeen_ - first - mostShown);
    }
    if (onlyCommands) {
        notices_.showBriefly(Notices::Error, lines.join('\n'));
    } else {
        notices_.show(failed ? Notices::Error : Notices::Warning, lines.join('\n'));
    }
}
