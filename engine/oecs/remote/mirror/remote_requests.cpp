// What an attached session asks of its game.

#include <oecs/remote/mirror/detail/remote_target.hpp>

#include <oecs/history/rows/image.hpp>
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

std::uint64_t Mirror::post(std::string_view kind, const Fill& fill) {
    write_message(line_->out(), kind, [&](MapWriter& body) {
        body.key("id").unsigned_integer(++last_request_);
        fill(body);
    });
    line_->flush();
    return last_request_;
}

void Mirror::send_breakpoints() {
    if (std::exchange(breakpoints_seen_, parts_.breakpoints.revision()) == parts_.breakpoints.revision()) {
        return;
    }
    decltype(breakpoints_sent_) wanted;
    for (const Breakpoint& breakpoint : parts_.breakpoints.all()) {
        if (breakpoint.enabled) {
            wanted.emplace_back(breakpoint.id, to_string(breakpoint.condition));
        }
    }
    if (std::exchange(breakpoints_sent_, wanted) == wanted) {
        return;
    }
    post("breakpoints", [&](MapWriter& body) {
        PackWriter& out = body.key("breakpoints").array(wanted.size());
        for (const auto& [id, condition] : wanted) {
            out.array(2).unsigned_integer(id).text_or_binary(condition);
        }
    });
}

void Mirror::require_ready() {
    if (pending_ || !has_state_) {
        update(Duration{});
    }
    if (!line_) {
        throw Error{why_ended_ + ", so its world can only be read and saved"};
    }
    if (pending_ || !has_state_) {
        throw Error{"the game has yet to answer the last request; it is busy, or does not call Agent::poll"};
    }
}

void Mirror::ask(std::string_view kind, const Fill& fill, Pending pending) {
    send_breakpoints();
    pending.id = post(kind, fill);
    pending_ = std::move(pending);
    refusal_.reset();
    const Clock::time_point start = Clock::now();
    while (pending_) {
        const Duration waited = Clock::now() - start;
        if (waited >= patience_) {
            pending_->is_awaited = false;
            throw Error{"the game has not answered yet, and will do this when it next polls"};
        }
        wait(patience_ - waited);
    }
    if (const auto refusal = std::exchange(refusal_, std::nullopt)) {
        throw Error{*refusal};
    }
    // The rest of its batch says whether the game is paused now, and tells of its systems.
    while (line_ && in_batch_ && Clock::now() - start < patience_) {
        wait(patience_ - (Clock::now() - start));
    }
}

void Mirror::take_reply(PackValue body) {
    const std::uint64_t id = body.at("id").as_unsigned();
    pause_request_ = id >= pause_request_ ? 0 : pause_request_;
    const bool failed = body.find("error").has_value();
    std::optional<Pending> answered =
        pending_ && pending_->id == id ? std::exchange(pending_, std::nullopt) : std::nullopt;
    in_batch_ = answered.has_value();
    if (failed && answered && answered->is_awaited) {
        refusal_ = text_at(body, "error");
    } else if (failed) {
        warn("it refused a request: " + text_at(body, "error"));
    } else if (answered && answered->done) {
        answered->done(body);
    }
    if (const auto warnings = body.find("warnings")) {
        for (const PackValue warning : warnings->items()) {
            warn(std::string{warning.as_bytes()});
        }
    }
}

void Mirror::set_paused(bool paused) {
    if (!line_) {
        return;
    }
    if (!paused && parts_.travel.records()) {
        parts_.travel.leave_stop();
    }
    send_breakpoints();
    pause_request_ = post(paused ? "pause" : "continue", [](MapWriter& /*body*/) {});
    paused_ = paused;
}

void Mirror::run(Travel::Run run, std::optional<float> delta_time) {
    const auto fill = [&](MapWriter& body) {
        body.key("group").text_or_binary(systems().name());
        if (delta_time) {
            body.key("delta_time").float32(*delta_time);
        }
    };
    ask(run == Travel::Run::Tick ? "tick" : run == Travel::Run::Step ? "step" : "drain", fill, {});
}

std::uint64_t Mirror::send(const Value& command, std::string_view sender) {
    const auto serial = std::make_shared<std::uint64_t>();
    const auto fill = [&](MapWriter& body) {
        RequestWriter writer;
        writer.write_typed(body.key("command"), command);
        body.key("sender").text_or_binary(sender);
        writer.write_types(line_->out(), body);
    };
    ask("send", fill, {.done = [serial](PackValue reply) { *serial = reply.at("command").as_unsigned(); }});
    return *serial;
}

void Mirror::edit(const Edits& edits, std::function<void(const Edited&)> done) {
    const auto fill = [&](MapWriter& body) {
        RequestWriter writer;
        body.key("group").text_or_binary(systems().name());
        body.key("edits");
        writer.write_edits(line_->out(), session_.world().schema(), edits);
        writer.write_types(line_->out(), body);
    };
    const auto read = [this, done = std::move(done)](PackValue reply) {
        Edited edited{reply.at("id").as_unsigned(), own_moment(reply.at("step").as_unsigned())};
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
        done(edited);
    };
    ask("edit", fill, {.done = read, .is_edit = true});
}

void Mirror::rewind(const Rewind& how) {
    require_ready();
    const History& history = timeline().history();
    Pending pending{.fork = how.from, .taken = how.branch};
    if (how.branch == 0) {
        pending.branch = history.until(how.from);
    }
    for (const Branch& branch : timeline().branches()) {
        if (branch.number == how.branch) {
            pending.branch = branch.history.until(branch.history.last());
            pending.fork = branch.fork;
        }
    }
    if (!pending.branch) {
        throw Error{"there is no branch " + std::to_string(how.branch)};
    }
    const std::string snapshot = how.replays ? "" : pending.branch->exact_snapshot(pending.branch->last());
    const auto fill = [&](MapWriter& body) {
        if (!how.replays) {
            write_pieces(body.key("snapshot"), snapshot);
            return;
        }
        RequestWriter writer;
        write_records(line_->out(), body, history, how.from);
        body.list("amendments", how.amendments, [&](PackWriter& out, const auto& amendment) {
            writer.write_typed(out.array(2).unsigned_integer(amendment.first - how.from), amendment.second);
        });
        writer.write_types(line_->out(), body);
    };
    ask(how.replays ? "replay" : "load", fill, std::move(pending));
}

void Mirror::leave_out(std::vector<std::string> types) {
    if (line_ && types != left_out_) {
        post("leave_out", [&](MapWriter& body) {
            PackWriter& out = body.key("names").array(types.size());
            std::ranges::for_each(types, [&](const std::string& name) { out.text_or_binary(name); });
        });
    }
    left_out_ = std::move(types);
}

} // namespace oecs::detail
