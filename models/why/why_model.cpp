#include "why_model.hpp"

#include "debug_command.hpp"
#include <models/shell/clipboard.hpp>
#include <models/shell/conversions.hpp>
#include <models/shell/game_memory.hpp>

#include <oecs/core/world.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/timeline.hpp>

namespace {

constexpr const char* moduleKey = "whyModule";
constexpr size_t mostLocatedAtOnce = 4;

} // namespace

WhyModel::WhyModel(QObject* parent)
    : RowModel({"level", "canOpen", "isOpen", "isWaiting", "isFold", "isMinor", "isTrouble", "badge", "subject",
                "values", "entity", "label", "origin", "place", "file", "fileLine", "whole"},
               parent) {
    connect(&job_, &Job::failed, this, [this](const QString& why) {
        cancel();
        if (rows_.empty()) {
            problem_ = why;
            Q_EMIT questionChanged();
        } else {
            inspector()->notices()->show(Notices::Error, why);
        }
    });
}

int WhyModel::bind() {
    job_.cancel();
    rows_.clear();
    root_ = {.isOpen = true, .level = -1};
    history_.reset();
    asked_ = {};
    question_.clear();
    problem_.clear();
    isTrail_ = false;
    choose(nullptr);
    Q_EMIT questionChanged();
    return 0;
}

void WhyModel::noteFrame() {
    if (history_) {
        sharedUntil_ = std::min(sharedUntil_, bookmark_.advance(session()->timeline()));
    }
}

void WhyModel::catchUp() {
    traceNext();
}

WhyNode* WhyModel::nodeAt(int row) const {
    return row >= 0 && row < std::ssize(rows_) ? rows_[static_cast<size_t>(row)] : nullptr;
}

int WhyModel::chosen() const {
    const auto found = std::ranges::find(rows_, chosen_);
    return found == rows_.end() ? -1 : static_cast<int>(found - rows_.begin());
}

int WhyModel::parentRow(int row) const {
    const auto found = std::ranges::find(rows_, nodeAt(row) ? nodeAt(row)->parent : nullptr);
    return found == rows_.end() ? -1 : static_cast<int>(found - rows_.begin());
}

void WhyModel::choose(const WhyNode* node) {
    chosen_ = node;
    Q_EMIT chosenChanged();
}

oecs::GameCode WhyModel::gameCode() const {
    oecs::GameCode code = oecs::game_code_of(*session());
    if (!session()->game()) {
        code.module = inspector()->memory()->value(moduleKey).toString().toStdString();
    }
    return code;
}

void WhyModel::useModule(const QString& path) {
    inspector()->memory()->setValue(moduleKey, path);
    if (asked_) {
        begin(Question(asked_));
    }
}

void WhyModel::ask(const QString& entity, const QString& path, double step) {
    if (!session()) {
        return;
    }
    restart();
    problem_ = failureOf([&] {
        const oecs::World& world = session()->world();
        const oecs::Entity owner = toEntity(world, entity);
        const TypePath split = path.isEmpty() ? TypePath{} : splitPath(world, path);
        const std::string type = split.type ? world.schema().type(split.type).name() : "";
        const oecs::Moment before = step < 0 ? session()->moment() : toMoment(step) + 1;
        question_ = path.isEmpty() ? inspector()->label(owner) : tr("%1 of %2").arg(path, inspector()->label(owner));
        history_ = std::make_shared<const oecs::History>(session()->history().detached());
        bookmark_.advance(session()->timeline());
        sharedUntil_ = history_->last();
        begin([=](const oecs::Why& why) { return why.last_write(owner, type, split.within, before); });
    });
    Q_EMIT questionChanged();
}

void WhyModel::followNaN() {
    if (chosen_) {
        begin([write = chosen_->answer.write](const oecs::Why&) { return write; });
    }
}

void WhyModel::begin(const Question& question) {
    choose(nullptr);
    removeAt(0, count(), [&] { rows_.clear(); });
    root_.children.clear();
    asked_ = question;
    start([this, question](const oecs::Why& why) -> Job::Finish {
        const oecs::Cause write = question(why);
        const bool isTrail = write.is_nan;
        return [this, isTrail, answers = isTrail ? why.follow_nan(write) : std::vector{why.explain(write)}] {
            showAnswers(answers, isTrail);
        };
    });
    refresh();
}

void WhyModel::showAnswers(std::vector<oecs::WhyAnswer> answers, bool isTrail) {
    for (oecs::WhyAnswer& answer : answers) {
        WhyNode& node = *root_.children.emplace_back(std::make_unique<WhyNode>());
        node.isOpen = !isTrail;
        node.isOrigin = isTrail && answer.is_origin();
        node.known = WhyNode::Known::Place;
        isTrail ? void(node.answer = std::move(answer)) : node.adopt(std::move(answer));
    }
    isTrail_ = isTrail;
    Q_EMIT questionChanged();
    listRows();
    isTrail ? visit(count() - 1) : choose(rows_.front());
}

void WhyModel::start(const Task& task) {
    isLocating_ = isCancelled_ = false;
    job_.start([history = history_, code = gameCode(), task](const Job::Progress& progress) {
        return task(oecs::Why{*history, code, progress});
    });
}

void WhyModel::traceNext() {
    if (job_.isBusy() && !isLocating_) {
        return;
    }
    const auto waiting = std::ranges::find_if(rows_, [](const WhyNode* node) {
        return node->isOpen && node->kind != WhyNode::Kind::Fold && node->known != WhyNode::Known::Inputs;
    });
    if (waiting != rows_.end()) {
        WhyNode* const node = *waiting;
        std::optional<oecs::WhyAnswer> reader;
        if (node->kind == WhyNode::Kind::LookedAt) {
            reader = node->parent->parent->answer;
        }
        start([this, node, reader, write = node->answer.write](const oecs::Why& why) -> Job::Finish {
            return [this, node, answer = why.explain(reader ? why.last_write(*reader, write) : write)] {
                node->adopt(answer);
                listRows();
            };
        });
        return;
    }
    std::vector<WhyNode*> nodes;
    std::vector<oecs::Cause> writes;
    for (WhyNode* node : rows_) {
        if (node->kind == WhyNode::Kind::Write && node->known == WhyNode::Known::History &&
            nodes.size() < mostLocatedAtOnce) {
            nodes.push_back(node);
            writes.push_back(node->answer.write);
        }
    }
    if (nodes.empty() || job_.isBusy() || isCancelled_) {
        return;
    }
    start([this, nodes, writes](const oecs::Why& why) -> Job::Finish {
        return [this, nodes, answers = why.explain(writes, oecs::Why::Reach::Place)] {
            for (size_t i = 0; i < nodes.size(); ++i) {
                nodes[i]->answer = answers[i];
                nodes[i]->known = WhyNode::Known::Place;
            }
            listRows();
        };
    });
    isLocating_ = true;
}

void WhyModel::listRows() {
    std::vector<WhyNode*> now;
    root_.listOpenRows(now);
    // Only one stretch of rows comes or goes at a time.
    const auto first = std::ranges::mismatch(rows_, now).in1 - rows_.begin();
    const auto added = static_cast<int>(std::ssize(now) - std::ssize(rows_));
    const auto apply = [&] { rows_ = now; };
    added >= 0 ? insertAt(static_cast<int>(first), added, apply) : removeAt(static_cast<int>(first), -added, apply);
    Q_EMIT chosenChanged();
    refresh();
}

void WhyModel::setOpen(int row, bool open) {
    if (WhyNode* const node = nodeAt(row); node && node->isOpen != open && (node->canOpen() || !open)) {
        node->isOpen = open;
        listRows();
        if (chosen() < 0) {
            choose(node);
        }
    }
}

void WhyModel::cancel() {
    job_.cancel();
    isCancelled_ = true;
    for (WhyNode* node : rows_) {
        node->isOpen = node->isOpen && !node->children.empty();
    }
    refresh();
}

void WhyModel::visit(int row) {
    const WhyNode* const node = nodeAt(row);
    if (!node) {
        return;
    }
    choose(node);
    noteFrame();
    // What has no write of its own is shown as its reader found it.
    const WhyNode* const reader = node->kind == WhyNode::Kind::LookedAt ? node->parent->parent : node->parent;
    const oecs::Cause& write = node->answer.write;
    if (write.step || reader) {
        if (const oecs::Moment moment = write.step ? *write.step + 1 : reader->answer.began; moment <= sharedUntil_) {
            inspector()->travel()->goTo(static_cast<double>(moment));
        } else {
            inspector()->notices()->showBriefly(Notices::Warning,
                                                tr("That moment is in a run that has been left since."));
            return;
        }
    }
    if (write.entity) {
        inspector()->selection()->setEntity(write.entity);
    }
}

void WhyModel::debug(bool onlyCopy) {
    if (!details().value("canDebug").toBool()) {
        return;
    }
    const auto deliver = [this, onlyCopy](const QString& command) {
        if (onlyCopy || !runInTerminal(command)) {
            inspector()->clipboard()->setText(command);
            inspector()->notices()->showBriefly(
                onlyCopy ? Notices::Done : Notices::Warning,
                onlyCopy ? tr("Copied. Paste it into a terminal to open gdb at this write.")
                         : tr("No terminal could be started, so the command is copied. Set TERMINAL to name one."));
        }
        traceNext();
    };
    start([deliver, history = history_, code = gameCode(),
           write = chosen_->answer.write](const oecs::Why&) -> Job::Finish {
        return std::bind_front(deliver, prepareDebugCommand(*history, code, write));
    });
}
