// How a remote target waits for its game's answers.

#include <oecs/remote/mirror/detail/remote_target.hpp>

namespace oecs::detail {

namespace {

constexpr std::chrono::milliseconds between_progress_calls{20};
/// How long a replay that was cancelled is given to stop. A slower game's last steps arrive later.
constexpr std::chrono::seconds time_to_stop{1};
/// Finding the lines of a stack takes a few seconds in the largest programs.
constexpr std::chrono::seconds time_for_stacks{20};

} // namespace

bool RemoteTarget::wait_once(Duration limit) {
    if (connection_) {
        connection_->flush();
        connection_->wait(limit);
    }
    return update(std::chrono::milliseconds{8});
}

bool RemoteTarget::wait(Duration limit) {
    const bool changed = wait_once(limit);
    wait_for_stacks();
    return changed;
}

RemoteTarget::Waited RemoteTarget::wait_until(const std::function<bool()>& is_over, Duration patience,
                                              const oecs::Progress& progress) {
    const Clock::time_point start = Clock::now();
    while (connection_ && !is_over()) {
        const bool is_at_work = pending_ && !pending_->is_cancelled;
        const Duration silent = Clock::now() - (is_at_work ? std::max(start, pending_->worked_at) : start);
        if (silent >= patience) {
            return Waited::Silent;
        }
        wait_once(std::min<Duration>(patience - silent, between_progress_calls));
        if (progress && connection_ && !is_over() && !progress(pending_ ? pending_->progress : 0)) {
            return Waited::Cancelled;
        }
    }
    return Waited::Over;
}

// Only those that are due now are waited for, since a game may go on crashing in every tick.
void RemoteTarget::wait_for_stacks() {
    if (waits_for_stacks_ && stacks_due_ > 0) {
        wait_until([this, wanted = stacks_taken_ + stacks_due_] { return stacks_due_ == 0 || stacks_taken_ >= wanted; },
                   std::min<Duration>(patience_, time_for_stacks));
        stacks_due_ = 0;
    }
}

void RemoteTarget::require_ready() {
    const auto is_ready = [this] { return !pending_ && has_state_; };
    if (!is_ready()) {
        update(Duration{});
    }
    if (on_waiting_ && wait_until(is_ready, patience_, on_waiting_) == Waited::Cancelled) {
        throw Cancelled{"cancelled before the game was asked"};
    }
    if (!connection_) {
        throw Error{why_ended_ + ", so its world can only be read and saved"};
    }
    if (!is_ready()) {
        throw Error{"the game has yet to answer the last request; it is busy, or does not call Agent::poll"};
    }
}

void RemoteTarget::ask(std::string_view kind, const Fill& fill, Pending pending, const oecs::Progress& progress) {
    pending.id = post(kind, fill);
    pending_ = std::move(pending);
    refusal_.reset();
    const auto is_answered = [this] { return !pending_; };
    const Waited waited = wait_until(is_answered, patience_, progress ? progress : on_waiting_);
    if (waited != Waited::Over) {
        pending_->is_awaited = false;
    }
    if (waited == Waited::Silent) {
        throw Error{"the game has not answered yet, and will do this when it next polls"};
    }
    if (waited == Waited::Cancelled) {
        pending_->is_cancelled = true;
        post("cancel", [&](MapWriter& body) { body.key("request").unsigned_integer(pending_->id); });
        if (!progress) {
            throw Cancelled{"cancelled; the game will not do this, unless it has begun to"};
        }
        wait_until(is_answered, std::min<Duration>(patience_, time_to_stop));
    }
    if (const auto refusal = std::exchange(refusal_, std::nullopt)) {
        throw Error{*refusal};
    }
    // The rest of its batch says whether the game is paused now, and tells of its systems.
    wait_until([this] { return !in_batch_; }, patience_);
    wait_for_stacks();
}

void RemoteTarget::take_progress(PackValue body) {
    if (pending_ && pending_->id == body.at("request").as_unsigned()) {
        const double done = body.at("done").as_double();
        pending_->progress = done > 0 ? std::min(done, 1.0) : 0;
        pending_->worked_at = Clock::now();
    }
}

void RemoteTarget::take_reply(PackValue body) {
    const std::uint64_t id = body.at("id").as_unsigned();
    pause_request_ = id >= pause_request_ ? 0 : pause_request_;
    select_request_ = id >= select_request_ ? 0 : select_request_;
    std::erase_if(show_requests_, [id](std::uint64_t request) { return request <= id; });
    const bool failed = body.find("error").has_value();
    std::optional<Pending> answered =
        pending_ && pending_->id == id ? std::exchange(pending_, std::nullopt) : std::nullopt;
    in_batch_ = answered.has_value();
    if (failed && answered && answered->is_awaited) {
        refusal_ = text_at(body, "error");
    } else if (failed && !(answered && answered->is_cancelled)) {
        warn("it refused a request: " + text_at(body, "error"));
    } else if (!failed && answered && answered->done) {
        answered->done(body);
    }
    if (const auto warnings = body.find("warnings")) {
        for (const PackValue warning : warnings->items()) {
            warn(std::string{warning.as_bytes()});
        }
    }
}

} // namespace oecs::detail
