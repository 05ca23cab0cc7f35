// What an agent tells its client besides the steps.

#include <oecs/remote/agent/detail/agent_parts.hpp>

namespace oecs {

using detail::MapWriter;
using detail::write_message;

namespace {

// A client that hears nothing for longer than this knows that the game has stopped polling.
constexpr std::chrono::milliseconds heartbeat{250};
// Times and counts of systems are sent no more often than a person can read them.
constexpr std::chrono::milliseconds systems_interval{100};

} // namespace

// Another thread finds their files and lines, so a stack follows its step by some polls.
void Agent::Parts::tell_stacks(bool at_once) {
    const std::uint64_t first = stacks.first_serial();
    for (std::uint64_t& next = client->stacks_told = std::max(client->stacks_told, first); next < stacks.end_serial();
         ++next) {
        std::string text = stacks[next - first].second;
        if (!plugin->complete(text) && !at_once) {
            return;
        }
        if (const auto step = client->stream->place(stacks[next - first].first)) {
            write_message(client->stream->out(), "stack", [&](MapWriter& body) {
                body.key("step").unsigned_integer(*step);
                body.key("text").text_or_binary(text);
            });
        }
    }
}

// No step holds these failures, since a group that presents makes none.
void Agent::Parts::tell_presenting_errors() {
    for (const Held& group : held) {
        if (group.alive.expired() || !group.scheduler->presents()) {
            continue;
        }
        const Log<SystemError>& errors = group.scheduler->errors;
        std::uint64_t& next = client->errors_told[group.scheduler->group_name()];
        for (next = std::max(next, errors.first_serial()); next < errors.end_serial(); ++next) {
            SystemError error = *errors.find(next);
            if (!error.stack.empty() && !plugin->complete(error.stack)) {
                break;
            }
            detail::write_failure(client->stream->out(), error);
        }
    }
}

void Agent::Parts::tell_reports() {
    tell_stacks();
    tell_presenting_errors();
    detail::StepStream& stream = *client->stream;
    std::string& out = stream.out();
    const auto place = [&](Moment moment) { return stream.place(moment).value_or(0); };
    findings.for_each_new(client->findings_told,
                          [&](const detail::KeptFinding& kept) { write_finding(out, kept, place(kept.finding.step)); });
    for (const Hit& hit : std::exchange(hits, {})) {
        detail::write_hit(out, hit, place(hit.step), place(hit.moment));
    }
    for (const auto& one : std::exchange(unfit, {})) {
        write_message(out, "unfit", [&](MapWriter& body) {
            body.key("breakpoint").unsigned_integer(one.first);
            body.key("reason").text_or_binary(one.second);
        });
    }
    if (std::exchange(client->selected_told, selected) != selected) {
        write_message(out, "selected", [&](MapWriter& body) { detail::write_entity(body.key("entity"), selected); });
    }
    for (const auto& latest : reports) {
        if (std::string& told = client->reports_told[latest.first]; told != latest.second) {
            told = latest.second;
            write_message(out, "report", [&](MapWriter& body) {
                body.key("topic").text(latest.first);
                body.key("value").binary(latest.second);
            });
        }
    }
}

bool Agent::Parts::has_reports() const {
    const auto has_errors = [&](const Held& group) {
        if (group.alive.expired() || !group.scheduler->presents()) {
            return false;
        }
        const auto told = client->errors_told.find(group.scheduler->group_name());
        return told == client->errors_told.end() || told->second < group.scheduler->errors.end_serial();
    };
    return client->stacks_told < stacks.end_serial() || client->findings_told < findings.end_serial() ||
           !hits.empty() || !unfit.empty() || client->selected_told != selected || client->reports_told != reports ||
           std::ranges::any_of(held, has_errors);
}

bool Agent::Parts::is_state_due() const {
    return client->draws_past_told != draws_past || client->pace_told != pace_revision ||
           (Clock::now() - client->state_told_at >= heartbeat && client->connection->backlog() == 0);
}

void Agent::Parts::write_state(std::string& out, bool is_urgent) {
    client->state_told_at = Clock::now();
    if (is_urgent || client->state_told_at - client->systems_told_at >= systems_interval) {
        detail::write_systems(out, world, schedulers());
        client->systems_told_at = client->state_told_at;
    }
    client->draws_past_told = draws_past;
    client->paused_told = paused;
    write_message(out, "state", [&](MapWriter& body) {
        body.key("paused").boolean(paused);
        body.key("tick").unsigned_integer(world.tick());
        if (const auto group = std::exchange(stopped_group, std::nullopt)) {
            body.key("stopped_group").text_or_binary(*group);
        }
        if (draws_past) {
            body.key("draws_past").boolean(true);
        }
        if (const std::uint64_t due = stacks.end_serial() - client->stacks_told; due > 0) {
            body.key("stacks_due").unsigned_integer(due);
        }
        if (std::exchange(client->pace_told, pace_revision) != pace_revision) {
            const auto has_step = [](const Held& group) {
                return !group.alive.expired() && group.alive.lock()->step > 0;
            };
            std::vector<Held> timed;
            std::ranges::copy_if(held, std::back_inserter(timed), has_step);
            body.list("steps", timed, [](detail::PackWriter& item, const Held& group) {
                item.array(2).text_or_binary(group.scheduler->group_name()).float32(group.alive.lock()->step);
            });
        }
    });
}

bool Agent::Parts::publish_ahead() {
    detail::StepStream& stream = *client->stream;
    if (!client->runs_ahead || client->paused_told != paused || client->removals_told != stream.removals() ||
        stream.needs_game(world.schema()) || has_reports()) {
        return false;
    }
    const std::uint64_t handed = recorder->bytes_handed_over();
    if (std::exchange(client->handed_told, handed) != handed || is_state_due()) {
        std::string messages;
        write_state(messages, false);
        stream.send_after_steps(std::move(messages));
    }
    return true;
}

void Agent::Parts::publish(std::string_view answer) {
    if (answer.empty() && publish_ahead()) {
        return;
    }
    // A state that was left to the recorder's thread may have been dropped.
    if (std::exchange(client->handed_told, std::nullopt)) {
        client->revision_told = client->pace_told = 0;
    }
    detail::StepStream& stream = *client->stream;
    if (!stream.catch_up(!answer.empty())) {
        return;
    }
    std::string& out = stream.out();
    const std::size_t before = out.size();
    stream.note_schema(world.schema());
    tell_reports();
    out += answer;
    const bool is_urgent =
        out.size() > before || client->paused_told != paused || client->removals_told != stream.removals();
    if (!is_urgent && !is_state_due() && client->revision_told == stream.revision()) {
        return;
    }
    write_state(out, is_urgent);
    client->revision_told = stream.revision();
    client->removals_told = stream.removals();
    stream.flush();
}

} // namespace oecs
