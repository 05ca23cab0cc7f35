#pragma once

#include <oecs/host/fault_barrier.hpp>
#include <oecs/host/scripts.hpp>
#include <oecs/io/fork_witness.hpp>
#include <oecs/remote/agent/detail/pilot.hpp>
#include <oecs/remote/agent/detail/step_stream.hpp>
#include <oecs/remote/edit_codec.hpp>
#include <oecs/remote/report_codec.hpp>

namespace oecs {

/// All that is behind an Agent. Its requests are in agent_requests.cpp.
struct Agent::Parts {
    using Clock = std::chrono::steady_clock;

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

    Parts(World& game_world, std::string name, const AgentOptions& given);
    Parts(const Parts&) = delete;
    Parts& operator=(const Parts&) = delete;
    ~Parts();

    /// The groups that it holds and that still exist, in the order in which they were added.
    [[nodiscard]] std::vector<SystemGroup*> groups() const;
    /// Has the inspector told, now or when one attaches: the latest MessagePack value of a topic.
    void report(const std::string& topic, std::string value) { reports[topic] = std::move(value); }

    void hold(SystemGroup& systems);
    void poll();
    void poll_scripts();

    void start_recording();
    bool drive(detail::Scheduler& group, Tick begin_with, bool one_system, const char* operation);
    void finish_interrupted_ticks();
    [[nodiscard]] std::vector<detail::Scheduler*> schedulers() const;
    void note_stack(Moment number);
    /// Whether the agent makes the game survive a failure of the code at this address. Any thread may ask during a
    /// tick.
    [[nodiscard]] bool survives(const void* code) const;
    /// Makes or ends the agent's barrier, so that there is one only while some code is to be survived.
    void update_barrier();
    /// Tells standard error of the failures that the agent has hidden from the game, unless an inspector shows them.
    void print_failures();
    /// In a child that `fork` has made, lets go of the socket, the inspector and the scripts, which are the parent's.
    void leave_parent();
    /// Makes such a child listen for itself, as a game that has become a daemon needs.
    void follow_fork();

    void greet(std::shared_ptr<detail::Connection> connection);
    void detach();
    /// Tells the client all that is new, and that the world is at rest. `answer` is a reply to go with that.
    void publish(std::string_view answer = {});
    void tell_news();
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
        std::uint64_t errors_printed;
    };

    static constexpr std::size_t most_news = 1000;

    World& world;
    const std::weak_ptr<detail::State> state;
    const std::string game_name;
    const AgentOptions options;
    detail::ForkWitness forks;
    /// Set from an inspector's arrival until the end of the poll that finds it gone, which finishes its last tick.
    bool is_attended = false;
    /// None while the game is to fail as it would without an agent, or has a barrier of its own.
    std::optional<FaultBarrier> barrier;
    std::vector<Held> held;
    detail::Pilot pilot;
    Log<detail::KeptFinding> findings{most_news};
    /// Of the steps that failed, by their numbers.
    Log<std::pair<Moment, std::string>> stacks{most_news};
    /// Of the last command that crashed, until the next poll.
    std::string command_stack;
    std::map<std::string, std::string, std::less<>> reports;
    std::unique_ptr<Recorder> recorder;
    /// Their group, and what was last told of them.
    std::weak_ptr<bool> scripts_group;
    std::unique_ptr<Scripts> scripts;
    std::optional<std::uint64_t> scripts_revision;
    std::uint64_t scripts_verdict = 0;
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
