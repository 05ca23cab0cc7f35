#include <oecs/remote/mirror/detail/remote_target.hpp>

#include <oecs/debug/guarded_code.hpp>
#include <oecs/history/format/records.hpp>
#include <oecs/history/recording_file.hpp>
#include <oecs/history/replaying/follower.hpp>
#include <oecs/history/store/step_store.hpp>
#include <oecs/host/game_modules.hpp>
#include <oecs/host/scripts/work_folder.hpp>
#include <oecs/io/error_context.hpp>
#include <oecs/remote/report_codec.hpp>
#include <oecs/remote/socket_folder.hpp>

#include <cmath>
#include <fstream>

#include <fmt/core.h>

namespace oecs {

std::unique_ptr<Session> attach(std::string_view name, const AttachOptions& options, const Progress& progress) {
    const RunningGame game = find_running_game(name);
    auto made = std::make_unique<detail::RemoteTarget>(
        options.patience,
        options.game.empty() ? std::nullopt : std::optional{detail::choose_game(options.game, game.name).info});
    detail::RemoteTarget& target = *made;
    auto session = std::make_unique<Session>(std::move(made));
    target.attach(game, options.pause, progress);
    return session;
}

namespace detail {

void RemoteTarget::attach(const RunningGame& game, bool pause, const oecs::Progress& progress) {
    connect(game, pause);
    // A game that ends as soon as its world has come still leaves that to look at.
    while (state() == State::Connecting && silence() < patience_) {
        wait_once(std::chrono::milliseconds{50});
        if (progress && !progress(has_snapshot_ ? 0.5 : 0)) {
            throw Cancelled{};
        }
    }
    if (!has_snapshot_) {
        throw Error{"attach to " + game.id + ": " +
                    (connection_ ? "the game does not answer; it must call Agent::poll each frame" : why_ended_)};
    }
}

TargetTraits RemoteTarget::traits() const {
    return {.has_own_loop = true,
            .holds_code = false,
            .branches_on_input = false,
            .outlives_session = true,
            .knows_all_types = false};
}

void RemoteTarget::connect(const RunningGame& game, bool pause) {
    with_context([&] { return "attach to " + game.id; }, [&] { connection_.emplace(game.socket); });
    game_ = game;
    twins_ = game.process != 0 ? running_games() : std::vector<RunningGame>{};
    std::erase_if(twins_, [&](const RunningGame& other) { return other.socket == game.socket; });
    decoder_ = {};
    has_snapshot_ = has_state_ = false;
    pause_request_ = select_request_ = stacks_due_ = 0;
    steps_.clear();
    draws_past_ = false;
    shown_.reset();
    show_requests_.clear();
    why_ended_.clear();
    why_it_cannot_tick_.clear();
    scripts_report_.emplace();
    left_out_.clear();
    write_message(connection_->out(), "attach", [&](MapWriter& body) {
        body.key("protocol").unsigned_integer(protocol_version);
        body.key("pause").boolean(pause);
        // A recording is a history of its own, and cannot follow the one that a session has already.
        if (!timeline_) {
            body.key("recording").unsigned_integer(recording_version);
        }
    });
    if (!breakpoints_.empty()) {
        send_breakpoints();
    }
    select(std::exchange(selected_, {}));
    connection_->flush();
}

void RemoteTarget::reconnect(const RunningGame& game) {
    if (connection_) {
        throw Error{"reconnect: the session is still attached to " + game_.id};
    }
    connect(game, false);
    listener_->game_runs_on();
}

std::optional<RunningGame> RemoteTarget::successor() const {
    if (connection_) {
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

void RemoteTarget::end(std::string reason) {
    if (connection_) {
        ended_ = connection_->end();
    }
    connection_.reset();
    why_ended_ = std::move(reason);
    why_it_cannot_tick_ = "this world cannot tick: " + why_ended_;
    if (const auto unanswered = std::exchange(pending_, std::nullopt); unanswered && unanswered->is_awaited) {
        refusal_ = why_ended_;
    }
    unsettled_ = true;
}

Attachment::State RemoteTarget::state() const {
    return !connection_ ? State::Ended : !has_state_ ? State::Connecting : paused_ ? State::Paused : State::Running;
}

Attachment::Duration RemoteTarget::silence() const {
    return connection_ ? Clock::now() - connection_->last_heard() : Duration{};
}

void RemoteTarget::choose_group(std::string_view name) {
    stand_ins_.choose(name);
    listener_->world_moved();
}

Moment RemoteTarget::own_moment(Moment sent) const {
    const History& history = timeline_->history();
    return std::clamp(base_ + std::min(sent, history.last()), history.first(), history.last());
}

void RemoteTarget::warn(std::string message) {
    const History& history = timeline_->history();
    listener_->problem_found(Problem{.kind = ProblemKind::Load,
                                     .tick = history.tick_at(history.last()),
                                     .source = game_.name,
                                     .message = std::move(message),
                                     .step = history.last() > 0 ? std::optional{history.last() - 1} : std::nullopt});
}

void RemoteTarget::take_hello(PackValue body) {
    if (const std::uint64_t version = body.at("protocol").as_unsigned(); version < protocol_version) {
        throw Error{fmt::format("the game speaks version {} of the protocol", version)};
    }
    game_.name = text_at(body, "name");
    game_.process = body.at("process").as_signed();
}

void RemoteTarget::begin_history(History first) {
    base_ = first.first();
    timeline_ = std::make_unique<Timeline>(world_, std::move(first), Followed{});
    timeline_->catch_up();
    timeline_->on_step([this](Moment number) {
        unsettled_ = true;
        listener_->step_recorded(number);
    });
    timeline_->on_branch([this](Moment fork) { listener_->history_branches(fork); });
    listener_->history_begins();
    has_snapshot_ = true;
}

void RemoteTarget::take_recording(PackValue body) {
    if (timeline_) {
        throw Error{"it comes after the history has begun"};
    }
    // The history keeps the file open, and goes on reading it when the folder is gone.
    const WorkFolder folder;
    const std::filesystem::path path = folder.path() / "attached.oecsrec";
    std::ofstream{path, std::ios::binary} << read_pieces(body.at("file"));
    const auto find_code = [&](const std::string& name) -> MakeGame {
        const std::optional<FoundGame> found = code_ ? std::nullopt : find_available_game(name);
        return code_ || found ? guarded_code_of(code_ ? *code_ : found->info) : nullptr;
    };
    OpenedRecording opened = open_recording(path, {.find_code = find_code});
    if (!opened.warnings.empty()) {
        throw Error{opened.warnings.front()};
    }
    opened.history.set_code(find_code(opened.history.game()));
    opened.history.store().source.clear();
    opened.history.store().source_version = {};
    begin_history(std::move(opened.history));
}

void RemoteTarget::take_snapshot(PackValue body, std::size_t bytes) {
    std::optional<Step> keyframe = decoder_.read(body.at("world"), bytes);
    if (!keyframe) {
        throw Error{"a snapshot holds no step"};
    }
    if (!timeline_) {
        const auto types = std::make_shared<RecordedTypes>();
        renumber(*keyframe, *decoder_.types(), *types);
        begin_history(History{*keyframe, types});
        return;
    }
    const bool is_first = !std::exchange(has_snapshot_, true);
    Image world{decoder_.types()};
    world.apply(*keyframe);
    const auto request = body.find("request");
    const bool rewinds = pending_ && pending_->branch && request && request->as_unsigned() == pending_->id;
    if (rewinds) {
        timeline_->follow_branch(*std::exchange(pending_->branch, std::nullopt), pending_->fork, pending_->taken);
    }
    const History& history = timeline_->history();
    const std::uint64_t tick_before = history.tick_at(history.last());
    const bool is_gap = text_at(body, "reason") == "gap";
    Step step = load_step(history.tip(), world);
    step.writer = is_gap ? gap_writer() : Writer{};
    timeline_->append(step);
    base_ = history.last();
    if (is_gap) {
        ++gaps_;
        warn(fmt::format(
            "the game ran faster than it could be followed, so the history has a gap from tick {} to tick {}",
            tick_before, world.clock().tick));
    } else if (is_first) {
        // What would undo them went with the game that had them.
        listener_->edits_lost();
    }
}

void RemoteTarget::take_step(Step step) {
    const History& history = timeline_->history();
    renumber(step, *decoder_.types(), *history.tip().types());
    step.cause = step.cause && *step.cause < history.last() - base_ ? std::optional{base_ + *step.cause} : std::nullopt;
    history.tip().apply(step);
    timeline_->append(step);
}

void RemoteTarget::take_schema(PackValue body) {
    std::vector<std::uint32_t> numbers;
    for (const PackValue number : body.at("types").items()) {
        const Type& type =
            decoder_.types()->codec(static_cast<std::uint32_t>(number.as_unsigned(~std::uint32_t{0}))).type();
        if (type.role() == Role::Value || type.role() == Role::System) {
            throw Error{type.name() + " is no component, command or event"};
        }
        numbers.push_back(timeline_->history().tip().types()->number(type));
    }
    timeline_->follower().set_types(std::move(numbers));
    unsettled_ = true;
    // A finding that follows may name one of them.
    timeline_->catch_up();
}

void RemoteTarget::take_state(PackValue body) {
    paused_ = pause_request_ != 0 ? paused_ : body.at("paused").as_bool();
    has_state_ = true;
    in_batch_ = false;
    if (body.find("stopped_group")) {
        stopped_group_ = text_at(body, "stopped_group");
    }
    // A paused game tells its state only from its poll, so it has not forgotten its requests.
    if (pending_ && body.at("paused").as_bool()) {
        pending_->worked_at = Clock::now();
    }
    draws_past_ = body.find("draws_past").has_value();
    const auto stacks = body.find("stacks_due");
    stacks_due_ = stacks ? stacks->as_unsigned() : 0;
    if (const auto steps = body.find("steps")) {
        steps_.clear();
        for (const PackValue pair : steps->items()) {
            if (const float step = pair.item(1).as_float(); step > 0 && std::isfinite(step)) {
                steps_[std::string{pair.item(0).as_bytes()}] = step;
            }
        }
    }
}

// A NaN or a forgotten mark is read from the step that holds it, unless that step never arrived.
void RemoteTarget::take_finding(PackValue body) {
    Finding finding = read_finding(body, world_.schema());
    finding.step = own_moment(finding.step);
    const History& history = timeline_->history();
    const std::optional<Step> step =
        finding.step < history.last() ? std::optional{history.outline(finding.step)} : std::nullopt;
    if (finding.kind == Finding::Kind::Failure || !step || step->tick != finding.tick ||
        step->writer.name() != finding.writer.name()) {
        listener_->problem_found(finding);
    }
}

void RemoteTarget::take(const Message& message) {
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
    } else if (kind == "recording") {
        take_recording(body);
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
    } else if (kind == "progress") {
        take_progress(body);
    } else if (kind == "selected") {
        selected_ = select_request_ != 0 ? selected_ : read_entity(body.at("entity"));
    } else if (kind == "failure") {
        listener_->problem_found(Problem{ProblemKind::System, body.at("tick").as_unsigned(), text_at(body, "system"),
                                         text_at(body, "message"), text_at(body, "stack")});
    } else if (kind == "stack") {
        ++stacks_taken_;
        listener_->stack_found(own_moment(body.at("step").as_unsigned()), text_at(body, "text"));
    } else if (kind == "hit") {
        Hit hit = read_hit(body);
        hit.step = own_moment(hit.step);
        hit.moment = own_moment(hit.moment);
        listener_->breakpoint_hit(std::move(hit));
        unsettled_ = true;
    } else if (kind == "unfit") {
        const std::uint64_t id = body.at("breakpoint").as_unsigned();
        std::erase_if(breakpoints_, [id](const auto& breakpoint) { return breakpoint.first == id; });
        listener_->breakpoint_unfit(id, text_at(body, "reason"));
    } else if (kind == "finding") {
        take_finding(body);
    } else if (kind == "report" && text_at(body, "topic") == "scripts") {
        scripts_report_ = text_at(body, "value");
    }
}

void RemoteTarget::settle() {
    if (!timeline_) {
        return;
    }
    if (unsettled_) {
        timeline_->catch_up();
    }
    if (!timeline_->in_past() && (systems_due_ || unsettled_) && !systems_.empty()) {
        systems_due_ = false;
        const Message systems{systems_};
        stand_ins_.update(systems.body(), *timeline_);
        follow_presenting(systems.body());
    }
    if (const auto group = std::exchange(stopped_group_, std::nullopt);
        group && std::ranges::count(stand_ins_.names(), *group) > 0) {
        stand_ins_.choose(*group);
    }
    if (std::exchange(unsettled_, false)) {
        listener_->world_moved();
    }
}

bool RemoteTarget::update(Duration budget) {
    if (!connection_) {
        return false;
    }
    const Clock::time_point start = Clock::now();
    const std::pair before{state(), step()};
    bool changed = false;
    try {
        connection_->flush();
        while (connection_) {
            std::optional<std::string> bytes = connection_->take();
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
        if (connection_ && connection_->is_over()) {
            end("the game has died");
        }
        settle();
        moment_moved();
    } catch (const Error& error) {
        end(std::string{"what the game sent makes no sense: "} + error.what());
        systems_.clear();
        if (timeline_) {
            // The step that failed may have been applied in part.
            timeline_->history().store().forget_tip();
            timeline_->follower().start_afresh();
            try {
                settle();
            } catch (const Error&) {
                // The world stays as it last made sense.
            }
        }
    }
    return changed || std::pair{state(), step()} != before;
}

} // namespace detail

} // namespace oecs
