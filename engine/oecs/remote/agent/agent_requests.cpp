// What an agent does for each request of docs/protocol.md.

#include <oecs/remote/agent/detail/agent_parts.hpp>

#include <oecs/control/edit_rows.hpp>
#include <oecs/snapshot/snapshot.hpp>

namespace oecs {

using detail::MapWriter;
using detail::Message;
using detail::PackValue;
using detail::PackWriter;
using detail::Refusal;
using detail::refusing;

namespace {

// A client that asks without end must not keep the game from its frame.
constexpr std::chrono::milliseconds serving_time{8};
// Enough for the inspector's thousand steps of undo, some of which are drags.
constexpr std::size_t most_inverses = 20'000;
// Requests are read ahead only so far, to find those that cancel others.
constexpr std::size_t most_read_ahead = 256;
constexpr std::size_t most_bytes_read_ahead = std::size_t{1} << 20U;

} // namespace

void Agent::Parts::write_warnings(MapWriter& reply, const std::vector<std::string>& warnings) {
    reply.list("warnings", warnings, [](PackWriter& out, const std::string& line) { out.text_or_binary(line); });
}

void Agent::Parts::read_requests() {
    while (client->waiting.size() < most_read_ahead && client->waiting_bytes < most_bytes_read_ahead) {
        std::optional<std::string> request = client->connection->take();
        if (!request) {
            return;
        }
        client->waiting_bytes += request->size();
        client->waiting.push_back(std::move(*request));
    }
}

bool Agent::Parts::is_cancelled(std::uint64_t request) const {
    return std::ranges::any_of(client->waiting, [&](const std::string& bytes) {
        return bytes.starts_with("\x92\xA6"
                                 "cancel") &&
               Message{bytes}.body().at("request").as_unsigned() == request;
    });
}

void Agent::Parts::serve_requests() {
    detail::StepStream& stream = *client->stream;
    read_requests();
    if (client->replay) {
        continue_replay();
    }
    const Clock::time_point start = Clock::now();
    while (!client->waiting.empty() && !client->replay && client->connection->is_open() &&
           Clock::now() - start < serving_time) {
        const Message request{client->waiting.front()};
        // A pause is wanted most when the stream is flooded, and it is what ends the flood. Its answer can wait.
        if (request.kind() == "pause" || request.kind() == "tick" || request.kind() == "step") {
            paused = true;
        }
        if (stream.is_starting() || stream.is_congested() || !serve(request)) {
            return;
        }
        client->has_begun = false;
        client->waiting_bytes -= client->waiting.front().size();
        client->waiting.pop_front();
        read_requests();
    }
}

void Agent::Parts::answer(std::uint64_t request, const std::function<void(MapWriter& reply)>& fill) {
    std::string bytes;
    try {
        detail::write_message(bytes, "reply", [&](MapWriter& reply) {
            reply.key("id").unsigned_integer(request);
            fill(reply);
        });
    } catch (const Refusal& refusal) {
        detail::write_message(bytes, "reply", [&](MapWriter& reply) {
            reply.key("id").unsigned_integer(request);
            reply.key("error").text_or_binary(refusal.what());
        });
    }
    recorder->flush();
    // A replay that has begun is answered when it is over.
    publish(client->replay ? std::string_view{} : bytes);
}

bool Agent::Parts::serve(const Message& request) {
    const std::string_view kind = request.kind();
    const std::uint64_t id = request.body().at("id").as_unsigned();
    std::optional<std::string> refusal;
    if (!std::exchange(client->has_begun, true) && is_cancelled(id)) {
        refusal = "it was cancelled";
    }
    try {
        if (!refusal && !plugin->admits(kind)) {
            return false;
        }
    } catch (const std::exception& error) {
        refusal = error.what();
    }
    set_runs_ahead(false);
    client->stream->catch_up(true);
    answer(id, [&](MapWriter& reply) {
        if (refusal) {
            throw Refusal{*refusal};
        }
        if (kind == "pause" || kind == "continue") {
            paused = kind == "pause";
        } else if (kind == "tick" || kind == "step" || kind == "drain") {
            serve_run(request, reply);
        } else if (kind == "send") {
            serve_send(request, reply);
        } else if (kind == "edit") {
            serve_edit(request, reply);
        } else if (kind == "breakpoints") {
            serve_breakpoints(request, reply);
        } else if (kind == "leave_out") {
            serve_leave_out(request, reply);
        } else if (kind == "save") {
            detail::write_pieces(reply.key("snapshot"), refusing([&] { return save_to_bytes(world); }));
        } else if (kind == "load") {
            serve_load(request, reply);
        } else if (kind == "replay") {
            begin_replay(request);
        } else if (kind == "show") {
            serve_show(request);
        } else if (kind == "select") {
            client->selected_told = selected = detail::read_entity(request.body().at("entity"));
        } else if (kind != "cancel") {
            throw Refusal{"this game knows no request \"" + std::string{kind.substr(0, 64)} + '"'};
        }
    });
    return true;
}

SystemGroup& Agent::Parts::group_for(PackValue body) const {
    const std::vector<SystemGroup*> all = groups();
    const auto name = body.find("group");
    const auto found = std::ranges::find_if(all, [&](const SystemGroup* group) {
        return name ? group->name() == name->as_bytes() : group->counts_ticks();
    });
    if (found == all.end() && (name || all.empty())) {
        throw Refusal{"the agent holds no such group of systems"};
    }
    return found != all.end() ? **found : *all.front();
}

void Agent::Parts::serve_run(const Message& request, MapWriter& reply) {
    if (request.kind() == "drain") {
        refusing([&] {
            world.execute_commands();
            world.post_changes();
        });
        return;
    }
    if (const std::optional<bool> ended = plugin->take_run()) {
        reply.key("ended").boolean(*ended);
        return;
    }
    detail::Scheduler& group = *detail::find_group(detail::state_of(world), group_for(request.body()).name());
    if (group.presents()) {
        throw Refusal{"that group only presents, and runs whenever the game draws; choose another to tick"};
    }
    const auto seconds = request.body().find("delta_time");
    const Tick tick = seconds ? Tick{TickType::Timed, seconds->as_float()} : Tick{};
    const bool one_system = request.kind() == "step";
    const bool ended = refusing([&] {
        return one_system ? run(group, tick, Reach::ChosenSystem, "step") : run(group, tick, Reach::Tick, "tick");
    });
    reply.key("ended").boolean(ended);
}

void Agent::Parts::serve_send(const Message& request, MapWriter& reply) {
    constexpr std::size_t longest_sender = 64;
    Value command = detail::RequestReader{world, request}.read_typed(request.body().at("command"), Role::Command);
    const std::string sender = detail::text_at(request.body(), "sender").substr(0, longest_sender);
    const std::uint64_t serial = refusing(
        [&] { return detail::send_command(world, std::move(command), sender.empty() ? "inspector" : sender); });
    reply.key("command").unsigned_integer(serial);
}

void Agent::Parts::serve_edit(const Message& request, MapWriter& reply) {
    SystemGroup* systems = &group_for(request.body());
    detail::Edits edits;
    bool reverts = false;
    for (detail::Edit& edit : detail::RequestReader{world, request}.read_edits(request.body().at("edits"), *systems)) {
        if (edit.action != detail::Edit::Action::Revert) {
            edits.push_back(std::move(edit));
            continue;
        }
        const auto inverse = client->inverses.extract(edit.command_id);
        if (!inverse) {
            throw Refusal{"the game no longer has what that takes"};
        }
        for (SystemGroup* group : groups()) {
            systems = group->name() == inverse.mapped().group ? group : systems;
        }
        detail::follow_types(world, inverse.mapped().edits);
        std::ranges::move(inverse.mapped().edits, std::back_inserter(edits));
        reverts = true;
    }
    const Moment step = recorder->history().last();
    detail::Applied applied = refusing([&] {
        check_edits(*systems, edits);
        return plugin->edit(*systems, edits, reverts);
    });
    world.post_changes();
    client->stream->catch_up(true);

    reply.key("step").unsigned_integer(client->stream->place(step).value_or(0));
    reply.list("created", applied.created, [](PackWriter& out, const auto& made) {
        detail::write_entity(out.array(2), made.first);
        detail::write_entity(out, made.second);
    });
    reply.list("touched", detail::living_subjects(world, applied.inverse), detail::write_entity);
    client->inverses[request.body().at("id").as_unsigned()] = {systems->name(), std::move(applied.inverse)};
    if (client->inverses.size() > most_inverses) {
        client->inverses.erase(client->inverses.begin());
    }
    if (const detail::EntityMap renamed = reverts ? detail::renamed_among(applied.created) : detail::EntityMap{};
        !renamed.empty()) {
        for (auto& [id, inverse] : client->inverses) {
            std::ranges::for_each(inverse.edits, [&](detail::Edit& edit) { remap(edit, renamed); });
        }
    }
}

void Agent::Parts::serve_breakpoints(const Message& request, MapWriter& /*reply*/) {
    const auto items = request.body().at("breakpoints").items();
    if (items.size() > max_breakpoints) {
        throw Refusal{"that is over the limit of " + std::to_string(max_breakpoints) + " breakpoints"};
    }
    std::vector<Breakpoint> wanted;
    std::map<std::uint64_t, std::pair<std::string, Condition>> parsed;
    for (const PackValue item : items) {
        const std::uint64_t id = item.item(0).as_unsigned();
        const std::string text{item.item(1).as_bytes()};
        try {
            // One that stays is not read again, because an entity that it names may be gone by now.
            const auto known = client->conditions.find(id);
            const bool stays = known != client->conditions.end() && known->second.first == text;
            wanted.push_back({id, stays ? known->second.second : parse_condition(world, text)});
            parsed[id] = {text, wanted.back().condition};
        } catch (const Error& error) {
            unfit.emplace_back(id, error.what());
        }
    }
    client->conditions = std::move(parsed);
    runner.watch(wanted);
    plugin->watch(wanted);
}

void Agent::Parts::serve_leave_out(const Message& request, MapWriter& /*reply*/) {
    std::vector<std::string> names = options.left_out;
    for (const PackValue name : request.body().at("names").items()) {
        names.emplace_back(name.as_bytes());
    }
    refusing([&] { recorder->leave_out(std::move(names)); });
}

void Agent::Parts::load(std::uint64_t request, std::string_view snapshot, std::vector<std::string>& warnings) {
    refusing([&] { client->stream->replace(request, [&] { warnings = load_from_bytes(world, snapshot); }); });
    paused = true;
    forget_past();
    if (auto& drawn = detail::state_of(world).drawn_in_tick) {
        drawn->clear();
    }
    interrupted.clear();
    runner.forget_place();
}

void Agent::Parts::serve_load(const Message& request, MapWriter& reply) {
    std::vector<std::string> warnings;
    load(request.body().at("id").as_unsigned(), detail::read_pieces(request.body().at("snapshot")), warnings);
    plugin->loaded(warnings);
    write_warnings(reply, warnings);
}

} // namespace oecs
