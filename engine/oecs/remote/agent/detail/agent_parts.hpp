#pragma once

#include <oecs/control/runner.hpp>
#include <oecs/history/replaying/input_player.hpp>
#include <oecs/io/fork_witness.hpp>
#include <oecs/remote/agent/detail/past_world.hpp>
#include <oecs/remote/agent/detail/step_stream.hpp>
#include <oecs/remote/agent/plugin.hpp>
#include <oecs/remote/edit_codec.hpp>
#include <oecs/remote/report_codec.hpp>

namespace oecs {

/// All that is behind an Agent. How inspectors come and go is in agent_clients.cpp, how it serves requests in
/// agent_requests.cpp and agent_replay.cpp, what it tells in agent_reports.cpp, and what it gives the game to draw in
/// agent_view.cpp.
struct Agent::Parts {
    using Clock = std::chrono::steady_clock;
    using Reach = detail::Runner::Reach;

    /// A `replay` request, which is carried out over as many polls as it takes.
    struct Replay {
        std::uint64_t request = 0;
        History history;
        std::optional<detail::InputPlayer> player{};
        std::vector<std::string> warnings{};
        Clock::time_point paused_at = Clock::now();
    };

    /// A moment of the past, as the inspector has sent it.
    struct Sent {
        std::string snapshot;
        std::vector<Drawing> shapes;
    };

    /// What lasts for as long as one inspector is attached.
    struct Client {
        /// What undoes one request.
        struct Inverse {
            std::string group;
            detail::Edits edits;
        };

        std::shared_ptr<detail::Connection> connection;
        std::unique_ptr<detail::StepStream> stream;
        /// While this lasts, a game that dies first lets its last steps be sent. It is null if that cannot be arranged.
        std::shared_ptr<void> delayed_death{};
        /// Whether the game goes on without waiting for its steps to be sent, and for how many more ticks it may.
        bool runs_ahead = false;
        int ticks_ahead = 0;
        std::map<std::uint64_t, Inverse> inverses{};
        /// The breakpoints that it last asked for, by id, as text and as read.
        std::map<std::uint64_t, std::pair<std::string, Condition>> conditions{};
        /// The requests that have been read and wait their turn, and their size.
        std::deque<std::string> waiting{};
        std::size_t waiting_bytes = 0;
        /// Whether the plug-in has been asked about the first of them, which can then no longer be cancelled.
        bool has_begun = false;
        std::unique_ptr<Replay> replay{};
        /// The moment that it shows, unless that is the present, and whether `past` has yet to be made of it.
        std::optional<Sent> shown{};
        bool shown_is_new = false;
        std::unique_ptr<detail::PastWorld> past{};

        // What it was last told.
        std::uint64_t findings_told = 0;
        std::uint64_t stacks_told = 0;
        std::map<std::string, std::string, std::less<>> reports_told{};
        std::uint64_t revision_told = 0;
        std::uint64_t removals_told = 0;
        /// The recorder's `bytes_handed_over` at the last `state`, if that was left to the recorder's thread.
        std::optional<std::uint64_t> handed_told{};
        /// For each presenting group's name, the serial of the first error that it has not been told.
        std::map<std::string, std::uint64_t> errors_told{};
        Entity selected_told{};
        std::uint64_t pace_told = 0;
        bool draws_past_told = false;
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

    /// Whether the world is recorded even while nobody is attached.
    [[nodiscard]] bool keeps_history() const {
        return options.history_bytes > 0 || options.light || !options.file.empty();
    }
    void start_recording(const std::filesystem::path& file = {});
    void keep_finding(const Finding& finding);
    /// Sets whether the game leaves each step for the recorder's thread to compare and send, or does that as it ends.
    void set_runs_ahead(bool runs_ahead);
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
    /// Does as `publish` without waiting for the recorder's thread. Returns false if the news does not allow that.
    bool publish_ahead();
    void tell_reports();
    [[nodiscard]] bool has_reports() const;
    /// With `at_once`, a stack goes without the files and lines that have not been found yet.
    void tell_stacks(bool at_once = false);
    void tell_presenting_errors();
    /// Whether a `state` is to be sent even if no step has been.
    [[nodiscard]] bool is_state_due() const;
    /// Appends the messages that end a batch. With `is_urgent`, the systems are among them however lately they were.
    void write_state(std::string& out, bool is_urgent);
    /// Closes the connection if `action` throws, since that must never reach the game.
    template <class Action> void guarded(Action action);

    /// Brings the world that the game draws up to date with what the inspector shows, and with the present.
    void update_past();
    void forget_past();

    void read_requests();
    /// Whether a `cancel` of that request is among those that wait.
    [[nodiscard]] bool is_cancelled(std::uint64_t request) const;
    void serve_requests();
    /// Returns false if the request has to wait for another poll.
    bool serve(const detail::Message& request);
    /// Replies with what `fill` writes or, if that throws a Refusal, with its reason.
    void answer(std::uint64_t request, const std::function<void(detail::MapWriter& reply)>& fill);
    static void write_warnings(detail::MapWriter& reply, const std::vector<std::string>& warnings);
    /// The group that a request names, or else the one that counts the ticks, or else the first.
    [[nodiscard]] SystemGroup& group_for(detail::PackValue body) const;
    void serve_run(const detail::Message& request, detail::MapWriter& reply);
    void serve_send(const detail::Message& request, detail::MapWriter& reply);
    void serve_edit(const detail::Message& request, detail::MapWriter& reply);
    void serve_breakpoints(const detail::Message& request, detail::MapWriter& reply);
    void serve_leave_out(const detail::Message& request, detail::MapWriter& reply);
    void serve_load(const detail::Message& request, detail::MapWriter& reply);
    void serve_show(const detail::Message& request);
    void begin_replay(const detail::Message& request);
    void continue_replay();
    void load(std::uint64_t request, std::string_view snapshot, std::vector<std::string>& warnings);

    /// What the agent has seen of how the game's loop runs a group.
    struct Pace {
        /// The `delta_time` of its latest timed tick, or 0 if it has had none.
        float step = 0;
    };

    struct Held {
        SystemGroup* systems;
        detail::Scheduler* scheduler;
        /// Its driver has the only strong reference, so this tells whether the group still exists.
        std::weak_ptr<Pace> alive;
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
    Entity selected;
    /// Whether the game has ever asked what to draw, and for shapes. Any thread that runs a system may set them.
    std::atomic<bool> draws_past = false;
    std::atomic<bool> draws_shapes = false;
    /// Rises whenever a group's step changes.
    std::uint64_t pace_revision = 0;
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
    bool has_printed_value_failure = false;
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
