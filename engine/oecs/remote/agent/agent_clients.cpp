// How an agent takes an inspector on and lets it go, also when the game forks.

#include <oecs/remote/agent/detail/agent_parts.hpp>

#include <oecs/history/capture/step_maker.hpp>
#include <oecs/history/format/records.hpp>

#include <fmt/core.h>

namespace oecs {

void Agent::Parts::greet(std::shared_ptr<detail::Connection> connection) {
    try {
        const std::string bytes = connection->take().value_or("");
        const detail::Message first{bytes};
        if (first.kind() != "attach") {
            throw Error{"the first message must be \"attach\""};
        }
        const std::uint64_t version = first.body().at("protocol").as_unsigned();
        if (version == 0 || version > detail::protocol_version) {
            throw Error{fmt::format("the game speaks version {} of the protocol, and not {}", detail::protocol_version,
                                    version)};
        }
        const auto pause = first.body().find("pause");
        const bool pauses = pause && pause->as_bool();
        const auto recording = first.body().find("recording");
        const bool takes_recording = recording && recording->as_unsigned() >= detail::recording_version;
        if (client) {
            throw Error{"another inspector is attached to it"};
        }
        if (recorder && !recorder->step_maker().listens()) {
            recorder.reset();
        }
        plugin->set_attended(true);
        recorder ? recorder->flush() : start_recording();
        auto stream = std::make_unique<detail::StepStream>(
            *recorder, *connection,
            detail::StepStream::Plan{.backlog_bytes = options.backlog_bytes,
                                     .is_kept = keeps_history(),
                                     .form = version == 1 ? detail::RowForm::Version1 : detail::RowForm::Packed,
                                     .scratch_file = takes_recording ? server->path().string() + ".oecsrec" : "",
                                     .found = [this](const Finding& finding) { keep_finding(finding); }});
        auto delayed_death = plugin->delay_death([this, link = connection.get()] {
            return forks.is_in_child() || (recorder->is_caught_up() && link->backlog() == 0);
        });
        recorder->tell_every_step(true, true);
        recorder->keep_recent_detail(true);
        client = Client{std::move(connection), std::move(stream), std::move(delayed_death)};
        paused = pauses;
    } catch (const std::exception& error) {
        connection->close(error.what());
        plugin->set_attended(client.has_value());
        if (!client && !keeps_history()) {
            recorder.reset();
        }
    }
}

void Agent::Parts::detach() {
    client.reset();
    runner.watch({});
    plugin->watch({});
    paused = false;
    hits.clear();
    unfit.clear();
    stopped_group.reset();
    recorder->set_prompt(false);
    recorder->tell_every_step(false, true);
    recorder->keep_recent_detail(false);
    if (!keeps_history()) {
        recorder.reset();
        if (auto& drawn = detail::state_of(world).drawn_in_tick) {
            drawn->clear();
        }
        findings.clear();
        stacks.clear();
    } else if (recorder->left_out() != options.left_out && recorder->step_maker().listens()) {
        recorder->leave_out(options.left_out);
    }
}

void Agent::Parts::leave_parent(bool goes_on) {
    if (server) {
        detail::Server::abandon(std::move(server), client ? client->connection.get() : nullptr);
    }
    if (client && !state.expired()) {
        detach();
    }
    plugin->leave_parent(goes_on);
}

void Agent::Parts::follow_fork() {
    if (!forks.is_in_child()) {
        return;
    }
    leave_parent(true);
    server = std::make_unique<detail::Server>(game_name, options);
    forks = {};
}

} // namespace oecs
