#include <oecs/remote/mirror/detail/remote_target.hpp>

#include <oecs/history/replaying/follower.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/remote/report_codec.hpp>
#include <oecs/remote/socket_folder.hpp>

namespace oecs {

std::unique_ptr<Session> attach(std::string_view name, const AttachOptions& options, const Progress& progress) {
    return detail::Mirror::open(find_running_game(name), options, progress);
}

namespace detail {

std::unique_ptr<Session> Mirror::open(const RunningGame& game, const AttachOptions& options,
                                      const oecs::Progress& progress) {
    std::unique_ptr<Session> session{new Session{OpenWorld{}, false}};
    auto made = std::make_unique<Mirror>(*session, options.patience);
    Mirror& mirror = *made;
    session->parts_->link = std::move(made);
    mirror.connect(game, options.pause);
    // A game that ends as soon as its world has come still leaves that to look at.
    while (mirror.state() == State::Connecting && mirror.silence() < options.patience) {
        mirror.wait(std::chrono::milliseconds{50});
        if (progress && !progress(mirror.has_snapshot_ ? 0.5 : 0)) {
            throw Cancelled{};
        }
    }
    if (!mirror.has_snapshot_) {
        throw Error{
            "attach to " + game.id + ": " +
            (mirror.line_ ? "the game does not answer; it must call Agent::poll each frame" : mirror.why_ended_)};
    }
    return session;
}

Mirror::Mirror(Session& session, Duration patience)
    : session_(session), parts_(*session.parts_), patience_(patience), stand_ins_(parts_.open.systems()) {}

void Mirror::connect(const RunningGame& game, bool pause) {
    with_context([&] { return "attach to " + game.id; }, [&] { line_.emplace(game.socket); });
    game_ = game;
    twins_ = game.process != 0 ? running_games() : std::vector<RunningGame>{};
    std::erase_if(twins_, [&](const RunningGame& other) { return other.socket == game.socket; });
    decoder_ = {};
    has_snapshot_ = has_state_ = false;
    pause_request_ = 0;
    why_ended_.clear();
    parts_.open.why_it_cannot_tick.clear();
    reports_.clear();
    left_out_.clear();
    breakpoints_sent_.clear();
    breakpoints_seen_.reset();
    write_message(line_->out(), "attach", [&](MapWriter& body) {
        body.key("protocol").unsigned_integer(protocol_version);
        body.key("pause").boolean(pause);
    });
    send_breakpoints();
    line_->flush();
}

void Mirror::reconnect(const RunningGame& game) {
    if (line_) {
        throw Error{"reconnect: the session is still attached to " + game_.id};
    }
    connect(game, false);
    parts_.travel.leave_stop();
}

std::optional<RunningGame> Mirror::successor() const {
    if (line_) {
        return std::nullopt;
    }
    // One that was named by its path is looked for there.
    if (game_.id == game_.socket.string()) {
        return is_listening(game_.socket) ? std::optional{game_} : std::nullopt;
    }
    std::vector<RunningGame> games = running_games();
    std::erase_if(games, [&](const RunningGame& other) {
        return other.name != game_.name || std::ranges::find(twins_, other) != twins_.end();
    });
    return games.empty() ? std::nullopt : std::optional{games.back()};
}

void Mirror::end(std::string reason) {
    if (line_) {
        ended_ = line_->end();
    }
    line_.reset();
    why_ended_ = std::move(reason);
    parts_.open.why_it_cannot_tick = "this world cannot tick: " + why_ended_;
    if (const auto unanswered = std::exchange(pending_, std::nullopt); unanswered && unanswered->is_awaited) {
        refusal_ = why_ended_;
    }
    unsettled_ = true;
}

Attachment::State Mirror::state() const {
    return !line_ ? State::Ended : !has_state_ ? State::Connecting : paused_ ? State::Paused : State::Running;
}

Attachment::Duration Mirror::silence() const {
    return line_ ? Clock::now() - line_->last_heard() : Duration{};
}

std::string_view Mirror::report(std::string_view topic) const {
    const auto found = reports_.find(topic);
    return found != reports_.end() ? std::string_view{found->second} : std::string_view{};
}

void Mirror::choose_group(std::string_view name) {
    stand_ins_.choose(name);
    ++parts_.runs;
}

Moment Mirror::own_moment(Moment sent) const {
    const History& history = timeline().history();
    return std::clamp(base_ + std::min(sent, history.last()), history.first(), history.last());
}

void Mirror::warn(std::string message) {
    const History& history = timeline().history();
    parts_.journal.problems.add(parts_.journal.stamped(
        Problem{ProblemKind::Load, history.tick_at(history.last()), game_.name, std::move(message)}, true));
}

void Mirror::take_hello(PackValue body) {
    if (const std::uint64_t version = body.at("protocol").as_unsigned(); version < protocol_version) {
        throw Error{"the game speaks version " + std::to_string(version) + " of the protocol"};
    }
    game_.name = text_at(body, "name");
    game_.process = body.at("process").as_signed();
}

void Mirror::take_snapshot(PackValue body, std::size_t bytes) {
    std::optional<Step> keyframe = decoder_.read(body.at("world"), bytes);
    if (!keyframe) {
        throw Error{"a snapshot holds no step"};
    }
    if (!parts_.travel.records()) {
        const auto types = std::make_shared<RecordedTypes>();
        renumber(*keyframe, *decoder_.types(), *types);
        parts_.travel.follow(History{*keyframe, types}, *this);
        has_snapshot_ = true;
        return;
    }
    const bool is_first = !std::exchange(has_snapshot_, true);
    Image world{decoder_.types()};
    world.apply(*keyframe);
    const auto request = body.find("request");
    const bool rewinds = pending_ && pending_->branch && request && request->as_unsigned() == pending_->id;
    if (rewinds) {
        parts_.travel.follow_branch(*std::exchange(pending_->branch, std::nullopt), pending_->fork, pending_->taken);
    }
    const History& history = timeline().history();
    const std::uint64_t tick_before = history.tick_at(history.last());
    const bool is_gap = text_at(body, "reason") == "gap";
    Step step = load_step(history.tip(), world);
    step.writer = is_gap ? gap_writer() : Writer{};
    timeline().append(std::move(step));
    log_step();
    base_ = history.last();
    if (is_gap) {
        ++gaps_;
        warn("the game ran faster than it could be followed, so the history has a gap from tick " +
             std::to_string(tick_before) + " to tick " + std::to_string(world.clock().tick));
    } else if (is_first) {
        // What would undo them went with the game that had them.
        parts_.travel.forget_edits();
    }
}

void Mirror::log_step() {
    const Moment number = timeline().history().last() - 1;
    parts_.journal.note_followed(number);
    if (!(pending_ && pending_->is_edit && timeline().history().step(number).writer.name() == "inspector")) {
        parts_.journal.note_edit(number);
    }
    unsettled_ = true;
}

void Mirror::take_step(Step step) {
    const History& history = timeline().history();
    renumber(step, *decoder_.types(), *history.tip().types());
    step.cause = step.cause && *step.cause < history.last() - base_ ? std::optional{base_ + *step.cause} : std::nullopt;
    history.tip().apply(step);
    timeline().append(std::move(step));
    log_step();
}

void Mirror::take_schema(PackValue body) {
    std::vector<std::uint32_t> numbers;
    for (const PackValue number : body.at("types").items()) {
        const Type& type =
            decoder_.types()->codec(static_cast<std::uint32_t>(number.as_unsigned(~std::uint32_t{0}))).type();
        if (type.role() == Role::Value || type.role() == Role::System) {
            throw Error{type.name() + " is no component, command or event"};
        }
        numbers.push_back(timeline().history().tip().types()->number(type));
    }
    timeline().follower().set_types(std::move(numbers));
    unsettled_ = true;
    // A finding that follows may name one of them.
    timeline().catch_up();
}

void Mirror::take_state(PackValue body) {
    paused_ = pause_request_ != 0 ? paused_ : body.at("paused").as_bool();
    has_state_ = true;
    in_batch_ = false;
    if (body.find("stopped_group")) {
        stopped_group_ = text_at(body, "stopped_group");
    }
}

void Mirror::take(const Message& message) {
    const std::string_view kind = message.kind();
    const PackValue body = message.body();
    if (kind == "hello") {
        take_hello(body);
    } else if (kind == "bye") {
        end(text_at(body, "reason"));
    } else if (kind == "type") {
        (void)decoder_.read(body, message.size());
    } else if (kind == "snapshot") {
        take_snapshot(body, message.size());
    } else if (!has_snapshot_) {
        return;
    } else if (kind == "step") {
        std::optional<Step> step = decoder_.read(body, message.size());
        step ? take_step(std::move(*step)) : throw Error{"a step message holds no step"};
    } else if (kind == "state") {
        take_state(body);
    } else if (kind == "schema") {
        take_schema(body);
    } else if (kind == "reply") {
        take_reply(body);
    } else if (kind == "stack") {
        parts_.journal.note_stack(own_moment(body.at("step").as_unsigned()), text_at(body, "text"));
    } else if (kind == "hit") {
        Hit hit = read_hit(body);
        hit.step = own_moment(hit.step);
        hit.moment = own_moment(hit.moment);
        parts_.travel.note_hit(std::move(hit));
        unsettled_ = true;
    } else if (kind == "unfit") {
        parts_.travel.give_up(body.at("breakpoint").as_unsigned(), text_at(body, "reason"));
    } else if (kind == "finding") {
        Finding finding = read_finding(body, session_.world().schema());
        finding.step = own_moment(finding.step);
        parts_.journal.note(finding);
    } else if (kind == "report") {
        reports_[text_at(body, "topic")] = text_at(body, "value");
    }
}

void Mirror::settle() {
    if (!parts_.travel.records()) {
        return;
    }
    if (unsettled_) {
        timeline().catch_up();
        ++parts_.runs;
    }
    if (!session_.in_past() && (systems_due_ || unsettled_) && !systems_.empty()) {
        systems_due_ = false;
        stand_ins_.update(Message{systems_}.body(), timeline());
    }
    if (const auto group = std::exchange(stopped_group_, std::nullopt);
        group && std::ranges::count(stand_ins_.names(), *group) > 0) {
        stand_ins_.choose(*group);
    }
    if (std::exchange(unsettled_, false)) {
        parts_.travel.stop_if_hit();
    }
}

bool Mirror::update(Duration budget) {
    if (!line_) {
        return false;
    }
    const Clock::time_point start = Clock::now();
    const State before = state();
    bool changed = false;
    try {
        send_breakpoints();
        line_->flush();
        while (line_) {
            std::optional<std::string> bytes = line_->take();
            if (!bytes) {
                break;
            }
            const bool is_state = ends_batch(*bytes);
            const Message message{*bytes};
            if (message.kind() != "systems") {
                with_context([&] { return message.kind(); }, [&] { take(message); });
                changed = changed || !is_state;
            } else if (*bytes != systems_) {
                systems_ = std::move(*bytes);
                changed = systems_due_ = true;
            }
            // Half a tick is shown only if the rest would take far too long.
            if ((Clock::now() - start) / (is_state ? 1 : 8) >= budget && (is_state || budget > Duration{})) {
                break;
            }
        }
        if (line_ && line_->is_over()) {
            end("the game has died");
        }
        settle();
    } catch (const Error& error) {
        end(std::string{"what the game sent makes no sense: "} + error.what());
        systems_.clear();
        if (parts_.travel.records()) {
            // The step that failed may have been applied in part.
            const History& history = timeline().history();
            history.tip() = history.image(history.last());
            timeline().follower().start_afresh();
            try {
                settle();
            } catch (const Error&) {
                // The world stays as it last made sense.
            }
        }
    }
    return changed || state() != before;
}

bool Mirror::wait(Duration limit) {
    if (line_) {
        send_breakpoints();
        line_->flush();
        line_->wait(limit);
    }
    return update(std::chrono::milliseconds{8});
}

} // namespace detail

} // namespace oecs
