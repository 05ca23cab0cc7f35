#include "expect.hpp"
#include "farm.hpp"

#include <oecs/debug/attachment.hpp>
#include <oecs/host/scripts.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/attach.hpp>

#include <future>
#include <thread>

using namespace oecs;
using namespace std::chrono_literals;

namespace promised {
namespace {

std::unique_ptr<Session> inspect(const std::filesystem::path& socket) {
    const RunningGame game = find_running_game("api-farm");
    EXPECT(game.name == "api-farm" && game.id == "api-farm@" + std::to_string(game.process) && game.socket == socket);
    EXPECT(game.since <= std::chrono::system_clock::now() && game != RunningGame{} && !running_games().empty());

    auto session = attach(game.id, AttachOptions{.pause = true, .patience = 120s}, {});
    Attachment& link = *session->attachment();
    link.set_patience(link.patience() + Attachment::Duration{1s});
    link.choose_group(link.groups().at(0));
    session->tick();
    link.update(1ms);
    EXPECT(session->world().tick() == 1 && link.state() == Attachment::State::Paused && link.game().id == game.id);
    EXPECT(link.chosen_group() == link.groups().at(0) && link.gaps() == 0 && link.descriptor() >= 0);
    mention(link.silence(), link.is_behind(), Attachment::State::Connecting, Attachment::State::Running);
    link.set_paused(true);
    return session;
}

} // namespace

void remote() {
    std::unique_ptr<Session> session;
    {
        GameInstance game{"farm", 0};
        SystemGroup drawing{game.world(), "drawing"};
        const AgentOptions options{
            .history_bytes = 1 << 20, .backlog_bytes = 1 << 20, .max_message_bytes = 1 << 20, .message_timeout = 120s};
        Agent agent{game.world(), game.systems(), "api-farm", options};
        agent.add(drawing);
        const bool has_scripts = !agent.watch_scripts("empty").statuses().empty();
        auto inspector = std::async(std::launch::async, inspect, agent.socket());
        while (inspector.wait_for(1ms) != std::future_status::ready) {
            agent.poll();
        }
        session = inspector.get();
        EXPECT(agent.is_attached() && agent.is_paused() && !has_scripts);
    }
    Attachment& link = *session->attachment();
    for (int waits = 0; waits < 120 && link.state() != Attachment::State::Ended; ++waits) {
        link.wait(1s);
    }
    EXPECT(!link.why_ended().empty() && !link.has_failed() && !link.successor());
    EXPECT_THROW(Error, link.reconnect(link.game()));
}

} // namespace promised
