#pragma once

#include <oecs/control/runner.hpp>
#include <oecs/io/fork_witness.hpp>
#include <oecs/remote/agent/detail/step_stream.hpp>
#include <oecs/remote/agent/plugin.hpp>
#include <oecs/remote/edit_codec.hpp>
#include <oecs/remote/report_codec.hpp>

namespace oecs {

/// All that is behind an Agent. How it serves requests is in agent_requests.cpp, and what it tells in
/// agent_reports.cpp.
struct Agent::Parts {
    using Clock = std::chrono::steady_clock;
    using Reach = detail::Runner::Reach;

    /// What lasts for as long as one inspector is attached.
    struct Client {
        /// What undoes one request.
        struct Inverse {
            std::string group;
            detail::Edits edits;
        };

        std::shared_ptr<detail::Connection> connection;
        std::unique_ptr<detail::StepStream> stream;
        std::map<std::uint64_t, Inverse> inverses{};
        /// The breakpoints that it last asked for, by id, as text and as read.
        std::map<std::uint64_t, std::pair<std::string, Condition>> conditions{};
        /// A request that waits for the stream to have room.
        std::optional<std::string> waiting{};

        // What it was last told.
        std::uint64_t findings_told = 0;
        std::uint64_t stacks_told = 0;
        std::map<std::string, std::string, std::less<>> reports_told{};
        std::uint64_t revision_told = 0;
        std::uint64_t removals_told = 0;
        bool paused_told = false;
        Clock::time_point state_told_at{};
        Clock::time_point systems_told_at{};
    };

    Parts(World& game_world, std::string name, const AgentOptions& given, std::shared_ptr<detail::AgentPlugin> extra);
    Parts(const Parts&) = delete;
    Parts& operator=(const Parts&) = delete;
    ~Parts();

    /// The groups that it holds and that still exist, in the order in which they were added.
    [[nodiscard]] std::vector<SystemGroup*> groups() const;

    void hold(SystemGroup& systems);
    void poll();

    void start_recording();
    bool drive(detail::Scheduler& group, Tick begin_with, bool one_system, const char* operation);
    /// Runs a group whether or not the game is paused. A hit pauses it, and the rest of its tick is run afterwards.
    bool run(detail::Scheduler& group, Tick begin_with, Reach reach, const char* operation);
    void finish_interrupted_ticks();
    [[nodiscard]] std::vector<detail::Scheduler*> schedulers() const;
    void note_stack(Moment number);
    /// In a child that `fork` has made, lets go of the socket, the inspector and the scripts, which are the parent's.
    void leave_parent(bool goes_on);
    /// Makes such a child listen for itself, as a game that has become a daemon needs.
    void follow_fork();

    void greet(std::shared_ptr<detail::Connection> connection);
    void detach();
    /// Tells the client all that is new, and that the world is at rest. `answer` is a reply to go with that.
    void publish(std::string_view answer = {});
    void tell_reports();
    void tell_stacks();
    /// Closes the connection if `action` throws, since that must never reach the game.
    template <class Action> void guarded(Action action);

    void serve_requests();
    void serve(const detail::Message& request);
    /// The group that a request names, or else the one that counts the ticks, or else the first.
    [[nodiscard]] SystemGroup& group_for(detail::PackValue body) const;
    void serve_run(const detail::Message& request, detail::MapWriter& reply);
    void serve_send(const detail::Message& request, detail::MapWriter& reply);
    void serve_edit(const detail::Message& request, detail::MapWriter& reply);
    void serve_breakpoints(const detail::Message& request, detail::MapWriter& reply);
    void serve_leave_out(const detail::Message& request, detail::MapWriter& reply);
    void serve_load(const detail::Message& request, detail::MapWriter& reply);
    void serve_replay(const detail::Message& request, detail::MapWriter& reply);
    void load(std::uint64_t request, std::string_view snapshot, std::vector<std::string>& warnings);

    struct Held {
        SystemGroup* systems;
        detail::Scheduler* scheduler;
        /// Its driver has the only strong reference, so this tells whether the group still exists.
        std::weak_ptr<bool> alive;
    };

    static constexpr std::size_t most_news = 1000;

    World& world;
    const std::weak_ptr<detail::State> state;
    const std::string game_name;
    const AgentOptions options;
    detail::ForkWitness forks;
    const std::shared_ptr<detail::AgentPlugin> plugin;
    std::vector<Held> held;

    detail::Runner runner;
    bool paused = false;
    /// The groups whose ticks were cut short, in order, each with the tick that it was to run.
    std::vector<std::pair<std::string, Tick>> interrupted;
    /// What the inspector has yet to be told: the hits, the breakpoints that no longer fit the world, with why, and
    /// the group that a hit last cut short.
    std::vector<Hit> hits;
    std::vector<std::pair<std::uint64_t, std::string>> unfit;
    std::optional<std::string> stopped_group;

    Log<detail::KeptFinding> findings{most_news};
    /// The stacks of the steps that failed, each with its step's number.
    Log<std::pair<Moment, std::string>> stacks{most_news};
    /// The latest MessagePack value of each topic, which an inspector is told now or when it attaches.
    std::map<std::string, std::string, std::less<>> reports;
    std::unique_ptr<Recorder> recorder;
    std::unique_ptr<detail::Server> server;
    std::optional<Client> client;
};

template <class Action> void Agent::Parts::guarded(Action action) {
    try {
        action();
    } catch (const std::exception& error) {
        client->stream->out().clear();
        client->connection->close(error.what());
    }
}

} // namespace oecs
