#pragma once

#include <oecs/debug/detail/session_parts.hpp>
#include <oecs/history/format/step_codec.hpp>
#include <oecs/remote/attach.hpp>
#include <oecs/remote/game_connection.hpp>
#include <oecs/remote/mirror/detail/stand_ins.hpp>

namespace oecs::detail {

/// The link of an attached session. How it takes in a game's messages is in mirror.cpp, and what it asks of the game
/// in mirror_requests.cpp.
class Mirror final : public Link {
public:
    /// See `oecs::attach`.
    static std::unique_ptr<Session> open(const RunningGame& game, const AttachOptions& options,
                                         const oecs::Progress& progress);
    Mirror(Session& session, Duration patience);

    [[nodiscard]] const RunningGame& game() const override { return game_; }
    [[nodiscard]] State state() const override;
    [[nodiscard]] const std::string& why_ended() const override { return why_ended_; }
    [[nodiscard]] bool has_failed() const override { return !line_ && why_ended_ != game_ended; }
    [[nodiscard]] Duration silence() const override;
    [[nodiscard]] std::uint64_t gaps() const override { return gaps_; }
    bool update(Duration budget) override;
    bool wait(Duration limit) override;
    [[nodiscard]] bool is_behind() const override { return line_ && line_->has_work(); }
    [[nodiscard]] int descriptor() const override { return line_ ? line_->descriptor() : -1; }
    void set_paused(bool paused) override;
    [[nodiscard]] Duration patience() const override { return patience_; }
    void set_patience(Duration patience) override { patience_ = patience; }
    [[nodiscard]] std::vector<std::string> groups() const override { return stand_ins_.names(); }
    [[nodiscard]] const std::string& chosen_group() const override { return systems().name(); }
    void choose_group(std::string_view name) override;
    [[nodiscard]] std::optional<RunningGame> successor() const override;
    void reconnect(const RunningGame& game) override;
    [[nodiscard]] std::string_view report(std::string_view topic) const override;

    [[nodiscard]] SystemGroup& systems() const override { return stand_ins_.chosen(); }
    void require_ready() override;
    void run(Travel::Run run, std::optional<float> delta_time) override;
    std::uint64_t send(const Value& command, std::string_view sender) override;
    void edit(const Edits& edits, std::function<void(const Edited&)> done) override;
    void rewind(const Rewind& how) override;
    void leave_out(std::vector<std::string> types) override;
    [[nodiscard]] const std::vector<std::string>& left_out() const override { return left_out_; }

private:
    using Clock = GameConnection::Clock;
    using Fill = std::function<void(MapWriter& body)>;

    /// The request that the session waits for, or has given up waiting for.
    struct Pending {
        std::uint64_t id = 0;
        std::function<void(PackValue reply)> done{};
        bool is_awaited = true;
        /// An edit is logged when it is answered, and not by its step.
        bool is_edit = false;
        /// For a rewind: the history that the game goes on with.
        std::optional<History> branch{};
        Moment fork = 0;
        std::uint64_t taken = 0;
    };

    void connect(const RunningGame& game, bool pause);
    void end(std::string reason);
    void take(const Message& message);
    void take_hello(PackValue body);
    void take_snapshot(PackValue body, std::size_t bytes);
    void take_step(Step step);
    void take_schema(PackValue body);
    void take_reply(PackValue body);
    void take_state(PackValue body);
    void log_step();
    /// Brings the world and its stand-ins up to what has been taken in.
    void settle();
    void warn(std::string message);
    /// In the session's history, of a moment that the game counts from its last snapshot.
    [[nodiscard]] Moment own_moment(Moment sent) const;
    [[nodiscard]] Timeline& timeline() const { return parts_.travel.timeline(); }

    std::uint64_t post(std::string_view kind, const Fill& fill);
    /// Waits for the answer. Throws if the game refuses, ends or takes too long.
    void ask(std::string_view kind, const Fill& fill, Pending pending);
    void send_breakpoints();

    Session& session_;
    Session::Parts& parts_;
    Duration patience_;
    RunningGame game_;
    /// The games of the same name that ran beside it, and so are not its successor.
    std::vector<RunningGame> twins_;
    std::optional<GameConnection> line_;
    /// Keeps the descriptor from being used again while an event loop may still watch it.
    Socket ended_;
    StepDecoder decoder_;
    StandIns stand_ins_;

    bool has_snapshot_ = false;
    bool has_state_ = false;
    bool paused_ = false;
    /// Whether an answer has come, and the `state` that follows it has not.
    bool in_batch_ = false;
    std::string why_ended_;
    std::uint64_t gaps_ = 0;
    Moment base_ = 0;
    /// The last `systems` message, and whether the stand-ins have yet to be made like it.
    std::string systems_;
    bool systems_due_ = false;
    std::optional<std::string> stopped_group_;
    bool unsettled_ = false;
    std::map<std::string, std::string, std::less<>> reports_;

    std::uint64_t last_request_ = 0;
    std::optional<Pending> pending_;
    std::optional<std::string> refusal_;
    /// Until the game has answered this request, what it says about being paused is out of date.
    std::uint64_t pause_request_ = 0;
    std::vector<std::pair<std::uint64_t, std::string>> breakpoints_sent_;
    std::optional<std::uint64_t> breakpoints_seen_;
    std::vector<std::string> left_out_;
};

} // namespace oecs::detail
