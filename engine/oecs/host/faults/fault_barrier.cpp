#include <oecs/host/fault_barrier.hpp>

#include <oecs/host/faults/detail/fault_signals.hpp>
#include <oecs/host/faults/detail/guarded_thread.hpp>
#include <oecs/host/faults/detail/throw_trace.hpp>
#include <oecs/host/faults/detail/watchdog.hpp>
#include <oecs/probe/pinned_stack.hpp>
#include <oecs/systems/scheduler.hpp>
#include <oecs/systems/system_group.hpp>

#include <charconv>
#include <cstdlib>
#include <future>
#include <map>
#include <mutex>

namespace oecs {

namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_stacks = 256;

std::chrono::milliseconds limit_from_environment() {
    const char* const given = std::getenv("OECS_LOOP_LIMIT");
    const std::string_view text = given != nullptr ? given : "";
    if (text.empty()) {
        return 2s;
    }
    double seconds = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
    if (error != std::errc{} || end != text.data() + text.size() || !(seconds >= 0 && seconds <= 1e6)) {
        throw Error{"OECS_LOOP_LIMIT is \"" + std::string{text} +
                    "\", but must be a number of seconds up to 1000000, or 0 for no limit"};
    }
    return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>{seconds});
}

/// Leaves out how the engine came to call the game.
std::string game_frames(std::vector<detail::StackFrame> trace) {
    const auto calls_the_game = [](const detail::StackFrame& frame) {
        return frame.file.ends_with("oecs/systems/system.hpp") || frame.file.ends_with("oecs/types/behaviour.hpp") ||
               frame.file.ends_with("oecs/types/describe.hpp") || frame.file.ends_with("oecs/core/state/guard.hpp") ||
               frame.file.ends_with("oecs/systems/system_run.cpp") ||
               frame.file.ends_with("oecs/core/changes/delivery.hpp") ||
               frame.function.starts_with("oecs::detail::SystemSlot::") ||
               frame.function.starts_with("oecs::detail::run_guarded(");
    };
    // An optimiser may leave the faulting instruction with no other line than the engine's.
    if (!trace.empty()) {
        trace.erase(std::find_if(trace.begin() + 1, trace.end(), calls_the_game), trace.end());
    }
    return to_string(trace);
}

bool is_pending(const std::shared_future<std::string>& text) {
    return text.wait_for(0s) == std::future_status::timeout;
}

} // namespace

class FaultBarrier::Parts final : public detail::Guard {
public:
    void run(const detail::GuardedCall& call) override {
        if (covers && !covers(call.code())) {
            call.run();
            return;
        }
        const std::chrono::milliseconds limit = loop_limit;
        const bool is_behaviour = call.kind() == detail::GuardedCall::Kind::Behaviour;
        if (const auto fault =
                detail::run_guarded(call, is_behaviour ? limit : 5 * limit, is_behaviour ? 5 * limit : 0ms)) {
            if (call.kind() == detail::GuardedCall::Kind::Command) {
                command_stack = note(fault->addresses);
            }
            throw detail::Fault{*fault};
        }
    }

    void note_progress() noexcept override {
        if (detail::GuardedThread* thread = detail::GuardedThread::current()) {
            thread->restart_clock();
        }
    }

    std::string current_stack() override {
        try {
            throw;
        } catch (const detail::Fault& fault) {
            return note(fault.addresses);
        } catch (...) {
            return note(detail::throw_addresses(std::current_exception()));
        }
    }

    bool complete(std::string& stack, bool may_wait) {
        std::unique_lock lock{mutex_};
        const auto found = stacks_.find(stack);
        if (found == stacks_.end()) {
            return true;
        }
        const std::shared_future<std::string> text = found->second.text;
        lock.unlock();
        if (!(waits && may_wait) && is_pending(text)) {
            return false;
        }
        stack = text.get();
        return true;
    }

    bool is_finding_lines() {
        const std::lock_guard lock{mutex_};
        return std::ranges::any_of(stacks_, [](const auto& held) { return is_pending(held.second.text); });
    }

    FaultBarrier* owner = nullptr;
    std::weak_ptr<detail::State> world;
    /// Empty unless this is a tool's barrier.
    std::function<bool(const void*)> covers;
    std::atomic<std::chrono::milliseconds> loop_limit{limit_from_environment()};
    bool waits = true;
    std::string command_stack;
    /// Whether any group may hold a stack of addresses.
    std::atomic<bool> incomplete{false};

private:
    struct Stack {
        std::uint64_t libraries = 0;
        std::shared_future<std::string> text;
    };

    /// Starts to look the addresses up, and returns what stands for them meanwhile.
    std::string note(const std::vector<std::uintptr_t>& addresses) {
        if (addresses.empty()) {
            return {};
        }
        detail::PinnedStack pinned{addresses};
        std::string key = to_string(pinned.offsets());
        const std::uint64_t libraries = detail::library_changes();
        const std::lock_guard lock{mutex_};
        if (stacks_.size() >= most_stacks && !stacks_.contains(key)) {
            stacks_.erase(
                std::ranges::min_element(stacks_, {}, [](const auto& held) { return held.second.libraries; }));
        }
        if (Stack& stack = stacks_[key]; !stack.text.valid() || stack.libraries != libraries) {
            // The future keeps its function, but must not keep the libraries' files open.
            stack = {libraries,
                     std::async(std::launch::async | std::launch::deferred, [held = std::move(pinned)]() mutable {
                         return game_frames(detail::PinnedStack{std::move(held)}.frames());
                     })};
        }
        incomplete = true;
        return key;
    }

    detail::ThrowTracing tracing_;
    detail::FaultSignals signals_;
    std::shared_ptr<detail::Watchdog> watchdog_ = detail::Watchdog::share();
    std::mutex mutex_;
    std::map<std::string, Stack> stacks_;
};

FaultBarrier::FaultBarrier(World& world, std::function<bool(const void* code)> covers) {
    if (const FaultBarrier* other = of(world); other != nullptr && !other->parts_->covers) {
        throw Error{"FaultBarrier: this world has one already"};
    }
    detail::State& state = detail::state_of(world);
    parts_ = std::make_unique<Parts>();
    parts_->owner = this;
    parts_->world = state.weak_from_this();
    parts_->covers = std::move(covers);
    state.guard = parts_.get();
    // Finding the thread's stack takes milliseconds in a large program, which the first system would be blamed for.
    detail::GuardedThread::enrol();
}

FaultBarrier::FaultBarrier(SystemGroup& systems) : FaultBarrier(systems.world(), {}) {
    // The group asks its world's guard for stacks, so nothing of this barrier has to be given to it.
    systems.keep_errors();
}

FaultBarrier::~FaultBarrier() {
    if (const auto state = parts_->world.lock(); state && state->guard == parts_.get()) {
        state->guard = nullptr;
    }
}

FaultBarrier* FaultBarrier::of(World& world) {
    const auto* parts = static_cast<const Parts*>(detail::state_of(world).guard);
    return parts != nullptr ? parts->owner : nullptr;
}

void FaultBarrier::set_loop_limit(std::chrono::milliseconds limit) {
    if (limit < 0ms || limit > 1'000'000s) {
        throw Error{"set_loop_limit: the limit must be from 0 to 1,000,000 seconds"};
    }
    parts_->loop_limit = limit;
}

std::chrono::milliseconds FaultBarrier::loop_limit() const {
    return parts_->loop_limit;
}

void FaultBarrier::complete_errors() {
    const auto state = parts_->world.lock();
    if (!state || !parts_->incomplete.exchange(false)) {
        return;
    }
    bool all = true;
    for (detail::SystemHost* host : state->groups) {
        auto& group = static_cast<detail::Scheduler&>(*host);
        for (detail::SystemSlot* system : group.order()) {
            all = (!system->last_error || complete(system->last_error->stack)) && all;
        }
        const std::size_t count = group.errors.size();
        for (std::size_t i = count - std::min(count, most_stacks); i < count; ++i) {
            all = complete(const_cast<SystemError&>(group.errors[i]).stack) && all;
        }
    }
    // In the middle of a tick, a system that has failed may not have been given its error yet.
    if (!all || state->running_systems > 0 || !state->progress.clock.next_system.empty()) {
        parts_->incomplete = true;
    }
}

bool FaultBarrier::complete(std::string& stack, bool may_wait) {
    return parts_->complete(stack, may_wait);
}

void FaultBarrier::set_waits_for_stacks(bool waits) {
    parts_->waits = waits;
}

bool FaultBarrier::is_finding_lines() const {
    return parts_->is_finding_lines();
}

std::string FaultBarrier::take_command_stack() {
    return std::exchange(parts_->command_stack, {});
}

} // namespace oecs
