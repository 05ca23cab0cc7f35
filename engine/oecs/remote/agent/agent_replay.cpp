// How an agent carries out a `replay` request: a slice in each poll, so that the game goes on drawing meanwhile.

#include <oecs/remote/agent/detail/agent_parts.hpp>

#include <oecs/history/format/step_codec.hpp>

namespace oecs {

namespace {

// A slice is as long as the game took over its last frame, within these bounds, so that a slow game replays as quickly
// as any other.
constexpr std::chrono::milliseconds shortest_slice{25};
constexpr std::chrono::milliseconds longest_slice{250};

History read_history(const detail::Message& request, detail::RowForm form) {
    detail::StepDecoder decoder{form};
    std::optional<History> history;
    for (const detail::PackValue record : request.body().at("records").items()) {
        if (std::optional<Step> step = decoder.read(record, request.size()); step && !history) {
            history.emplace(*step, decoder.types()).set_max_bytes(~std::size_t{0});
        } else if (step) {
            history->tip().apply(*step);
            history->append(*step);
        }
    }
    if (!history) {
        throw Error{"there is no step to start from"};
    }
    return std::move(*history);
}

} // namespace

void Agent::Parts::begin_replay(const detail::Message& request) {
    auto replay = std::make_unique<Replay>(
        Replay{request.body().at("id").as_unsigned(), read_history(request, client->stream->form())});
    const History& history = replay->history;
    std::map<Moment, Value> amendments;
    if (const auto items = request.body().find("amendments")) {
        detail::RequestReader reader{world, request};
        for (const detail::PackValue item : items->items()) {
            amendments[item.item(0).as_unsigned()] = reader.read_typed(item.item(1), Role::Command);
        }
    }
    detail::InputPlayer::restore(history, history.first(), world, [&](const std::string& snapshot) {
        load(replay->request, snapshot, replay->warnings);
    });
    recorder->flush();
    detail::refusing([&] { replay->player.emplace(history, history.first(), world, *recorder); });
    replay->player->amendments = std::move(amendments);
    client->replay = std::move(replay);
}

void Agent::Parts::continue_replay() {
    Replay& replay = *client->replay;
    detail::InputPlayer& player = *replay.player;
    const History& history = replay.history;
    const Clock::time_point start = Clock::now();
    const auto slice = std::clamp<Clock::duration>(start - replay.paused_at, shortest_slice, longest_slice);
    const bool cancelled = is_cancelled(replay.request);
    // Waiting for the inspector costs only time, and running ahead of it would leave a gap in its history.
    const auto has_room = [&] { return client->connection->backlog() <= options.backlog_bytes / 2; };
    const Moment before = player.moment();
    std::optional<std::string> failure;
    try {
        runner.replaying = true;
        const detail::AtExit end{[&] { runner.replaying = false; }};
        while (!cancelled && player.moment() < history.last() && has_room() && Clock::now() - start < slice) {
            player.play_to(player.moment() + 1);
        }
    } catch (const std::exception& error) {
        failure = error.what();
    }
    replay.paused_at = Clock::now();
    if (!cancelled && !failure && player.moment() < history.last()) {
        if (player.moment() > before) {
            detail::write_message(client->stream->out(), "progress", [&](detail::MapWriter& body) {
                body.key("request").unsigned_integer(replay.request);
                body.key("done").float64(static_cast<double>(player.moment() - history.first()) /
                                         static_cast<double>(history.last() - history.first()));
            });
        }
        return;
    }
    const std::unique_ptr<Replay> over = std::move(client->replay);
    answer(over->request, [&](detail::MapWriter& reply) {
        if (failure) {
            throw detail::Refusal{*failure};
        }
        over->warnings.insert(over->warnings.end(), player.skipped.begin(), player.skipped.end());
        write_warnings(reply, over->warnings);
    });
}

} // namespace oecs
