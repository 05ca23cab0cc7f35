#include <oecs/foreign/detail/call_tracer.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <utility>

#include <unwind.h>

namespace oecs::foreign {

namespace {

constexpr std::size_t most_calls_in_a_tick = 64;

// An idle game reads only the first of these, since a thread's own variable costs a call in a shared library.
std::atomic<int> tracer_count{0};
thread_local CallTracer* first_tracer = nullptr;
thread_local int pauses = 0;

// While a constructor, a destructor or an assignment runs, a pool may hold a value that is not whole.
bool is_special_member(std::string_view function) {
    std::string name;
    int depth = 0;
    for (const char letter : function) {
        depth += letter == '<' ? 1 : 0;
        depth == 0 ? name.push_back(letter) : void();
        depth -= letter == '>' && depth > 0 ? 1 : 0;
    }
    const std::string_view last = detail::short_name_of(name);
    const std::string_view scope =
        std::string_view{name}.substr(0, name.size() - std::min(name.size(), last.size() + 2));
    return !last.empty() && (last.starts_with('~') || last == "operator=" || last == detail::short_name_of(scope));
}

bool may_be_system(std::string_view function) {
    constexpr auto libraries = std::to_array<std::string_view>({"std::", "__gnu_cxx::", "oecs::", "entt::", "glm::"});
    return !function.empty() && !is_special_member(function) && !function.starts_with("operator") &&
           function.find("::operator") == std::string_view::npos && function.find('{') == std::string_view::npos &&
           std::ranges::none_of(libraries, [&](std::string_view prefix) { return function.starts_with(prefix); });
}

/// Returns the return addresses from `hook` outwards, as far as the function whose frame holds `frame`.
std::vector<const void*> calls_between(const void* hook, const void* frame) {
    struct Walk {
        const void* hook;
        const void* frame;
        std::vector<const void*> calls{};
    } walk{hook, frame};
    const auto visit = [](_Unwind_Context* context, void* data) {
        constexpr std::size_t deepest = 64;
        Walk& state = *static_cast<Walk*>(data);
        const auto* const address = reinterpret_cast<const void*>(_Unwind_GetIP(context));
        if (_Unwind_GetCFA(context) > reinterpret_cast<std::uintptr_t>(state.frame) || state.calls.size() == deepest) {
            return _URC_END_OF_STACK;
        }
        if (address == state.hook || !state.calls.empty()) {
            state.calls.push_back(address);
        }
        return _URC_NO_REASON;
    };
    _Unwind_Backtrace(visit, &walk);
    return std::move(walk.calls);
}

} // namespace

CallTracer::Pause::Pause() : error_number_(errno) {
    ++pauses;
}

CallTracer::Pause::~Pause() {
    --pauses;
    errno = error_number_;
}

void CallTracer::start(const void* frame) {
    frame_ = frame;
    ++tick_;
    holds_ = 0;
    next_ = std::exchange(first_tracer, this);
    ++tracer_count;
}

void CallTracer::stop() {
    for (CallTracer** link = &first_tracer; *link != nullptr; link = &(*link)->next_) {
        if (*link == this) {
            *link = next_;
            --tracer_count;
            break;
        }
    }
    running_ = nullptr;
}

std::string CallTracer::system_name(const void* function, const void* hook) {
    std::string name = debug_info_.function_name(function);
    const auto is_busy = [&](const void* call) {
        const auto [known, is_new] = is_busy_at_.try_emplace(call);
        if (is_new) {
            known->second =
                std::ranges::any_of(debug_info_.frames_at(static_cast<const char*>(call) - 1), [&](const auto& frame) {
                    return ecs_.is_busy_in(frame.function) || is_special_member(frame.function);
                });
        }
        return known->second;
    };
    return may_be_system(name) && std::ranges::none_of(calls_between(hook, frame_), is_busy) ? name : "";
}

void CallTracer::enter(const void* function, const void* hook, const void* caller) {
    if (running_ == function) {
        ++depth_;
        return;
    }
    auto call = holds_ > 0 ? calls_.end() : calls_.find({hook, caller});
    if (holds_ > 0 || (running_ != nullptr && call == calls_.end())) {
        return;
    }
    const Pause pause;
    if (call == calls_.end()) {
        call = calls_.try_emplace({hook, caller}, Call{system_name(function, hook)}).first;
    }
    Call& made = call->second;
    made.count = std::exchange(made.tick, tick_) == tick_ ? made.count + 1 : 1;
    if (made.count > most_calls_in_a_tick) {
        made.system.clear();
    }
    if (made.system.empty()) {
        return;
    }
    // clang does not tell of a function that an exception has left, but the tick's next call shows it.
    if (running_ != nullptr) {
        listener_.function_ends();
    }
    running_ = function;
    depth_ = 1;
    listener_.function_begins(made.system);
}

void CallTracer::entered(const void* function, const void* hook, const void* caller) noexcept {
    for (CallTracer* tracer = pauses == 0 ? first_tracer : nullptr; tracer != nullptr; tracer = tracer->next_) {
        try {
            tracer->enter(function, hook, caller);
        } catch (const std::exception&) {
            continue; // With no memory to name the function, its writes are not attributed.
        }
    }
}

void CallTracer::left(const void* function) noexcept {
    for (CallTracer* tracer = pauses == 0 ? first_tracer : nullptr; tracer != nullptr; tracer = tracer->next_) {
        if (tracer->running_ == function && --tracer->depth_ == 0) {
            const Pause pause;
            tracer->running_ = nullptr;
            tracer->listener_.function_ends();
        }
    }
}

} // namespace oecs::foreign

// These take the place of the C library's, which do nothing.
extern "C" void __cyg_profile_func_enter(void* function, void* caller) {
    if (oecs::foreign::tracer_count.load(std::memory_order_relaxed) != 0) [[unlikely]] {
        oecs::foreign::CallTracer::entered(function, __builtin_return_address(0), caller);
    }
}

extern "C" void __cyg_profile_func_exit(void* function, void* /*caller*/) {
    if (oecs::foreign::tracer_count.load(std::memory_order_relaxed) != 0) [[unlikely]] {
        oecs::foreign::CallTracer::left(function);
    }
}
