// What a remote target asks of its game.

#include <oecs/remote/mirror/detail/remote_target.hpp>

#include <oecs/history/rows/image.hpp>
#include <oecs/host/reload.hpp>
#include <oecs/remote/edit_codec.hpp>

namespace oecs::detail {

namespace {

// As a recording holds them: the types, the first moment, and the steps after it.
void write_records(std::string& out, MapWriter& body, const History& history, Moment from) {
    RecordedTypes& types = *history.tip().types();
    std::string steps;
    write_step_record(steps, types, history.image(from).keyframe(), from);
    for (Moment number = from; number < history.last(); ++number) {
        write_step_record(steps, types, history.step(number), from);
    }
    body.key("records").array(types.size() + (history.last() - from));
    for (std::uint32_t number = 1; number < types.size(); ++number) {
        write_type_record(out, types.codec(number).type());
    }
    out += steps;
}

} // namespace

std::uint64_t RemoteTarget::post(std::string_view kind, const Fill& fill) {
    write_message(connection_->out(), kind, [&](MapWriter& body) {
        body.key("id").unsigned_integer(++last_request_);
        fill(body);
    });
    connection_->flush();
    return last_request_;
}

void RemoteTarget::watch(const std::vector<Breakpoint>& breakpoints) {
    breakpoints_.clear();
    for (const Breakpoint& breakpoint : breakpoints) {
        if (breakpoint.enabled) {
            breakpoints_.emplace_back(breakpoint.id, to_string(breakpoint.condition));
        }
    }
    if (connection_) {
        send_breakpoints();
    }
}

void RemoteTarget::send_breakpoints() {
    post("breakpoints", [&](MapWriter& body) {
        PackWriter& out = body.key("breakpoints").array(breakpoints_.size());
        for (const auto& [id, condition] : breakpoints_) {
            out.array(2).unsigned_integer(id).text_or_binary(condition);
        }
    });
}

void RemoteTarget::set_paused(bool paused) {
    if (!connection_) {
        return;
    }
    if (!paused && timeline_) {
        listener_->game_runs_on();
    }
    pause_request_ = post(paused ? "pause" : "continue", [](MapWriter& /*body*/) {});
    paused_ = paused;
}

void RemoteTarget::run(Run run, std::optional<float> delta_time) {
    const auto fill = [&](MapWriter& body) {
        body.key("group").text_or_binary(systems().name());
        if (delta_time) {
            body.key("delta_time").float32(*delta_time);
        }
    };
    ask(run == Run::Tick ? "tick" : run == Run::Step ? "step" : "drain", fill, {});
}

std::uint64_t RemoteTarget::send(const Value& command, std::string_view sender) {
    const auto serial = std::make_shared<std::uint64_t>();
    const auto fill = [&](MapWriter& body) {
        RequestWriter writer;
        writer.write_typed(body.key("command"), command);
        body.key("sender").text_or_binary(sender);
        writer.write_types(connection_->out(), body);
    };
    ask("send", fill, {.done = [serial](PackValue reply) { *serial = reply.at("command").as_unsigned(); }});
    return *serial;
}

void RemoteTarget::edit(const Edits& edits, bool /*are_inverse*/, std::function<void(Edited)> done) {
    const auto fill = [&](MapWriter& body) {
        RequestWriter writer;
        body.key("group").text_or_binary(systems().name());
        body.key("edits");
        writer.write_edits(connection_->out(), world_.schema(), edits);
        writer.write_types(connection_->out(), body);
    };
    const auto read = [this, done = std::move(done)](PackValue reply) {
        // The game keeps what undoes the edits, because only it has the transient members that must come back.
        Edited edited{{{.action = Edit::Action::Revert, .command_id = reply.at("id").as_unsigned()}},
                      own_moment(reply.at("step").as_unsigned())};
        if (const auto created = reply.find("created")) {
            for (const PackValue pair : created->items()) {
                edited.created[read_entity(pair.item(0))] = read_entity(pair.item(1));
            }
        }
        if (const auto touched = reply.find("touched")) {
            for (const PackValue entity : touched->items()) {
                edited.touched.push_back(read_entity(entity));
            }
        }
        done(std::move(edited));
    };
    ask("edit", fill, {.done = read});
}

void RemoteTarget::rewind(Rewind how, const oecs::Progress& progress) {
    const History& history = timeline_->history();
    const bool amends = how.kind == Rewind::Kind::Amend;
    const bool replays = amends || how.kind == Rewind::Kind::ReplayFromHere;
    std::map<Moment, Value> amendments;
    if (amends) {
        amendments[how.number] = timeline_->amendment(how.number, std::move(how.replacement));
    }
    const Moment from = replays ? timeline_->replay_start(amends ? how.number : timeline_->moment())
                                : history.rest_from(timeline_->moment());
    Pending pending{.fork = from};
    if (how.kind != Rewind::Kind::SwitchTo) {
        pending.branch = history.until(from);
    } else {
        const auto branch = std::ranges::find(timeline_->branches(), how.number, &Branch::number);
        if (branch == timeline_->branches().end()) {
            throw Error{"there is no branch " + std::to_string(how.number)};
        }
        pending = {.branch = branch->history.until(branch->history.last()), .fork = branch->fork, .taken = how.number};
    }
    const std::string snapshot = replays ? "" : pending.branch->exact_snapshot(pending.branch->last());
    const auto fill = [&](MapWriter& body) {
        if (!replays) {
            write_pieces(body.key("snapshot"), snapshot);
            return;
        }
        RequestWriter writer;
        write_records(connection_->out(), body, history, from);
        body.list("amendments", amendments, [&](PackWriter& out, const auto& amendment) {
            writer.write_typed(out.array(2).unsigned_integer(amendment.first - from), amendment.second);
        });
        writer.write_types(connection_->out(), body);
    };
    ask(replays ? "replay" : "load", fill, std::move(pending), progress);
}

void RemoteTarget::leave_out(std::vector<std::string> types) {
    if (connection_ && types != left_out_) {
        post("leave_out", [&](MapWriter& body) {
            PackWriter& out = body.key("names").array(types.size());
            std::ranges::for_each(types, [&](const std::string& name) { out.text_or_binary(name); });
        });
    }
    left_out_ = std::move(types);
}

ReloadReport RemoteTarget::reload(const std::vector<CodeChange>& /*changes*/) {
    throw Error{"reload: this world is the mirror of a running game, whose code is in its own process"};
}

ReloadReport RemoteTarget::reload(const GameInfo& /*next*/) {
    return reload(std::vector<CodeChange>{});
}

Scripts* RemoteTarget::watch_scripts(const std::filesystem::path& folder, Scripts::Swap /*swap_in*/) {
    if (!folder.empty()) {
        throw Error{"an attached game runs in its own process; have it call agent.watch_scripts"};
    }
    return nullptr;
}

std::optional<std::vector<ScriptStatus>> RemoteTarget::poll_scripts() {
    const std::optional<std::string> report = std::exchange(scripts_report_, std::nullopt);
    try {
        return report ? std::optional{unpack_statuses(*report)} : std::nullopt;
    } catch (const Error&) {
        return std::vector<ScriptStatus>{}; // the game has sent none, or none that can be believed
    }
}

} // namespace oecs::detail
