#pragma once

#include <oecs/core/world.hpp>
#include <oecs/debug/target.hpp>
#include <oecs/history/format/step_codec.hpp>
#include <oecs/remote/attach.hpp>
#include <oecs/remote/game_connection.hpp>
#include <oecs/remote/mirror/detail/stand_ins.hpp>
#include <oecs/systems/game.hpp>

namespace oecs::detail {

/// A game in another process, which ticks in its own loop. The world that is shown is a mirror: it has none of the
/// game's code, and follows the steps that the game's agent sends.
///
/// How those are taken in is in remote_target.cpp, what is asked of the game in remote_requests.cpp, how answers are
/// waited for in remote_waiting.cpp, and what the game is given to draw in remote_view.cpp.
class RemoteTarget final : public Target, public Attachment {
public:
    /// `code` is the game that the user has named to run light parts again, if any.
    RemoteTarget(Duration patience, std::optional<GameInfo> code) : patience_(patience), code_(std::move(code)) {}
    /// Connects, and returns once the game's world has arrived. See `oecs::attach`.
    void attach(const RunningGame& game, bool pause, const oecs::Progress& progress);

    // ---- As an Attachment ----

    [[nodiscard]] const RunningGame& game() const override { return game_; }
    [[nodiscard]] State state() const override;
    [[nodiscard]] const std::string& why_ended() const override { return why_ended_; }
    [[nodiscard]] bool has_failed() const override { return !connection_ && why_ended_ != game_ended; }
    [[nodiscard]] Duration silence() const override;
    [[nodiscard]] std::uint64_t gaps() const override { return gaps_; }
    bool update(Duration budget) override;
    bool wait(Duration limit) override;
    [[nodiscard]] bool is_behind() const override { return connection_ && connection_->has_work(); }
    [[nodiscard]] int descriptor() const override { return connection_ ? connection_->descriptor() : -1; }
    void set_paused(bool paused) override;
    [[nodiscard]] Duration patience() const override { return patience_; }
    void set_patience(Duration patience) override { patience_ = patience; }
    void on_waiting(oecs::Progress callback) override { on_waiting_ = std::move(callback); }
    void set_waits_for_stacks(bool waits) override { waits_for_stacks_ = waits; }
    [[nodiscard]] std::optional<float> step() const override;
    void select(Entity entity) override;
    [[nodiscard]] Entity selected() const override { return selected_; }
    [[nodiscard]] std::vector<std::string> groups() const override { return stand_ins_.names(); }
    [[nodiscard]] const std::string& chosen_group() const override { return systems().name(); }
    void choose_group(std::string_view name) override;
    [[nodiscard]] std::optional<RunningGame> successor() const override;
    void reconnect(const RunningGame& game) override;

    // ---- As a Target ----

    void open(TargetListener& listener) override { listener_ = &listener; }
    [[nodiscard]] TargetTraits traits() const override;
    [[nodiscard]] Attachment* attachment() override { return this; }
    [[nodiscard]] World& world() const override { return unnamed_group_.world(); }
    [[nodiscard]] SystemGroup& systems() const override { return stand_ins_.chosen(); }
    [[nodiscard]] const std::string& why_it_cannot_tick() const override { return why_it_cannot_tick_; }

    [[nodiscard]] Timeline* timeline() const override { return timeline_.get(); }
    void start_recording() override {}
    void leave_out(std::vector<std::string> types) override;
    [[nodiscard]] std::vector<std::string> left_out() const override { return left_out_; }

    void require_ready() override;
    void watch(const std::vector<Breakpoint>& breakpoints) override;
    void run(Run run, std::optional<float> delta_time) override;
    std::uint64_t send(const Value& command, std::string_view sender) override;
    void edit(const Edits& edits, bool are_inverse, std::function<void(Edited)> done) override;
    void rewind(Rewind how, const oecs::Progress& progress) override;
    void moment_moved() override;

    ReloadReport reload(const std::vector<CodeChange>& changes) override;
    ReloadReport reload(const GameInfo& next) override;
    Scripts* watch_scripts(const std::filesystem::path& folder, Scripts::Swap swap_in) override;
    std::optional<std::vector<ScriptStatus>> poll_scripts() override;

private:
    using Clock = GameConnection::Clock;
    using Fill = std::function<void(MapWriter& body)>;

    /// The request that the session waits for, or has given up waiting for.
    struct Pending {
        std::uint64_t id = 0;
        std::function<void(PackValue reply)> done{};
        bool is_awaited = true;
        bool is_cancelled = false;
        /// How much of it the game has done, and when it last showed that it was working on it.
        double progress = 0;
        Clock::time_point worked_at{};
        /// For a rewind: the history that the game goes on with.
        std::optional<History> branch{};
        Moment fork = 0;
        std::uint64_t taken = 0;
    };

    enum class Waited : std::uint8_t { Over, Silent, Cancelled };

    void connect(const RunningGame& game, bool pause);
    void end(std::string reason);
    void take(const Message& message);
    void take_hello(PackValue body);
    void begin_history(History first);
    void take_recording(PackValue body);
    void take_snapshot(PackValue body, std::size_t bytes);
    void take_step(Step step);
    void take_schema(PackValue body);
    void take_reply(PackValue body);
    void take_state(PackValue body);
    void take_finding(PackValue body);
    void take_progress(PackValue body);
    /// Makes the stand-ins of the game's presenting groups present too, since no step tells of those.
    void follow_presenting(PackValue systems);
    /// Brings the world and its stand-ins up to what has been taken in.
    void settle();
    void warn(std::string message);
    /// Turns a moment that the game counts from its last snapshot into one of the timeline's history.
    [[nodiscard]] Moment own_moment(Moment sent) const;

    std::uint64_t post(std::string_view kind, const Fill& fill);
    /// Waits for the answer. Throws if the game refuses, ends or stays silent. Work that `progress` cancels ends where
    /// it has got to; a request that `on_waiting` cancels throws Cancelled.
    void ask(std::string_view kind, const Fill& fill, Pending pending, const oecs::Progress& progress = {});
    /// Takes in messages until `is_over`, until the game has shown no progress for `patience`, or until `progress`
    /// returns false.
    Waited wait_until(const std::function<bool()>& is_over, Duration patience, const oecs::Progress& progress = {});
    bool wait_once(Duration limit);
    void wait_for_stacks();
    void send_breakpoints();

    World world_;
    SystemGroup unnamed_group_{world_};
    /// Null until the game's first snapshot has arrived.
    std::unique_ptr<Timeline> timeline_;
    TargetListener* listener_ = nullptr;
    Duration patience_;
    const std::optional<GameInfo> code_;
    RunningGame game_;
    /// The games of the same name that ran beside it, and so are not its successor.
    std::vector<RunningGame> twins_;
    std::optional<GameConnection> connection_;
    /// Keeps the descriptor from being used again while an event loop may still watch it.
    Socket ended_;
    StepDecoder decoder_;
    StandIns stand_ins_{unnamed_group_};

    bool has_snapshot_ = false;
    bool has_state_ = false;
    bool paused_ = false;
    /// Whether an answer has come, and the `state` that follows it has not.
    bool in_batch_ = false;
    std::string why_ended_;
    std::string why_it_cannot_tick_;
    std::uint64_t gaps_ = 0;
    Moment base_ = 0;
    /// The last `systems` message, and whether the stand-ins have yet to be made like it.
    std::string systems_;
    bool systems_due_ = false;
    std::optional<std::string> stopped_group_;
    bool unsettled_ = false;
    /// What the game last reported about its scripts, until `poll_scripts` has read it.
    std::optional<std::string> scripts_report_;

    std::uint64_t last_request_ = 0;
    std::optional<Pending> pending_;
    std::optional<std::string> refusal_;
    /// Until the game has answered this request, what it says about being paused is out of date.
    std::uint64_t pause_request_ = 0;
    /// The id and the condition of each enabled breakpoint.
    std::vector<std::pair<std::uint64_t, std::string>> breakpoints_;
    std::vector<std::string> left_out_;
    oecs::Progress on_waiting_;
    bool waits_for_stacks_ = true;
    /// How many stacks have arrived, and how many more the game's last `state` said were to come.
    std::uint64_t stacks_taken_ = 0;
    std::uint64_t stacks_due_ = 0;

    /// The step of each group that runs timed ticks, by its name.
    std::map<std::string, float> steps_;
    Entity selected_;
    /// Until the game has answered this request, what it says about its selection is out of date.
    std::uint64_t select_request_ = 0;
    bool draws_past_ = false;
    /// The generation and moment that the game was last told to draw, unless that is the present.
    std::optional<std::pair<std::uint64_t, Moment>> shown_;
    /// The `show` requests that the game has yet to answer.
    std::deque<std::uint64_t> show_requests_;
};

} // namespace oecs::detail
