#include <oecs/host/throw_trace.hpp>

#include <array>
#include <atomic>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>

#include OECS_BACKTRACE_HEADER
#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

namespace oecs {

namespace {

struct Throw {
    const void* object = nullptr;
    std::size_t depth = 0;
    std::array<std::uintptr_t, 48> addresses{};
};

std::atomic<int> tracers{0};
std::mutex throws_mutex;
std::array<Throw, 64> throws;
std::size_t throw_count = 0;

_Unwind_Reason_Code note_frame(_Unwind_Context* context, void* data) {
    auto& noted = *static_cast<Throw*>(data);
    if (const std::uintptr_t address = _Unwind_GetIP(context); address != 0) {
        // A return address belongs to the line after the call.
        noted.addresses[noted.depth++] = address - 1;
    }
    return noted.depth < noted.addresses.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void note_throw(const void* object) {
    if (tracers.load(std::memory_order_relaxed) == 0) {
        return;
    }
    Throw noted{.object = object};
    _Unwind_Backtrace(note_frame, &noted);
    const std::lock_guard lock{throws_mutex};
    throws[throw_count++ % throws.size()] = noted;
}

Throw find_throw(const std::exception_ptr& exception) {
    // In the Itanium ABI's libraries an exception_ptr is the address of the thrown object.
    const void* object = nullptr;
    static_assert(sizeof exception == sizeof object);
    std::memcpy(&object, static_cast<const void*>(&exception), sizeof object);
    const std::lock_guard lock{throws_mutex};
    for (std::size_t age = 1; age <= std::min(throw_count, throws.size()); ++age) {
        if (const Throw& noted = throws[(throw_count - age) % throws.size()]; noted.object == object) {
            return noted;
        }
    }
    return {};
}

std::string demangled(const char* name) {
    const std::unique_ptr<char, decltype(&std::free)> text{
        std::strncmp(name, "_Z", 2) == 0 ? abi::__cxa_demangle(name, nullptr, nullptr, nullptr) : nullptr, &std::free};
    std::string readable = text ? text.get() : name;
    constexpr std::string_view string =
        "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >";
    for (std::size_t at = 0; (at = readable.find(string, at)) != std::string::npos;) {
        readable.replace(at, string.size(), "std::string");
    }
    return readable;
}

void ignore_error(void* /*data*/, const char* /*message*/, int /*number*/) {}

// libbacktrace lists the loaded libraries once, and cannot free a state, so there is a new one only when they change.
backtrace_state* current_state() {
    static backtrace_state* state = nullptr;
    static unsigned long long known_changes = 0;
    unsigned long long changes = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t, void* data) {
            *static_cast<unsigned long long*>(data) = info->dlpi_adds + info->dlpi_subs;
            return 1;
        },
        &changes);
    if (state == nullptr || changes != known_changes) {
        state = backtrace_create_state(nullptr, 0, ignore_error, nullptr);
        known_changes = changes;
    }
    return state;
}

void add_frames(backtrace_state* state, std::uintptr_t address, std::vector<StackFrame>& trace) {
    const std::size_t before = trace.size();
    const auto add_line = [](void* data, std::uintptr_t, const char* file, int line, const char* function) {
        static_cast<std::vector<StackFrame>*>(data)->push_back(
            {function != nullptr ? demangled(function) : "", file != nullptr ? file : "", line});
        return 0;
    };
    const auto add_symbol = [](void* data, std::uintptr_t, const char* symbol, std::uintptr_t, std::uintptr_t) {
        if (symbol != nullptr) {
            static_cast<StackFrame*>(data)->function = demangled(symbol);
        }
    };
    backtrace_pcinfo(state, address, add_line, ignore_error, &trace);
    StackFrame& outermost = trace.size() == before ? trace.emplace_back() : trace.back();
    backtrace_syminfo(state, address, add_symbol, ignore_error, &outermost);
    if (outermost.function.empty()) {
        char digits[16];
        outermost.function.append("0x").append(digits, std::to_chars(digits, std::end(digits), address, 16).ptr);
    }
}

} // namespace

ThrowTracing::ThrowTracing() {
    ++tracers;
}

ThrowTracing::~ThrowTracing() {
    --tracers;
}

std::vector<StackFrame> throw_trace(const std::exception_ptr& exception) {
    const Throw noted = find_throw(exception);
    std::vector<StackFrame> trace;
    static std::mutex state_mutex;
    const std::lock_guard lock{state_mutex};
    backtrace_state* state = noted.depth == 0 ? nullptr : current_state();
    for (std::size_t i = 0; state != nullptr && i < noted.depth; ++i) {
        add_frames(state, noted.addresses[i], trace);
        // What lies inside the throw itself, a sanitiser's wrapper included, is of no interest.
        if (trace.back().function.ends_with("__cxa_throw")) {
            trace.clear();
        }
    }
    return trace;
}

std::string to_string(const std::vector<StackFrame>& trace) {
    std::string text;
    for (const StackFrame& frame : trace) {
        text += (text.empty() ? "at " : "\nat ") + frame.function;
        if (!frame.file.empty()) {
            text += " (" + frame.file + ':' + std::to_string(frame.line) + ')';
        }
    }
    return text;
}

} // namespace oecs

// Stands in front of the C++ library's function, which it then calls. So does a sanitiser's, in either order.
void __cxxabiv1::__cxa_throw(void* object, std::type_info* type, void (*destroy)(void*)) {
    using Thrower = void (*)(void*, std::type_info*, void (*)(void*));
    static const auto next = reinterpret_cast<Thrower>(dlsym(RTLD_NEXT, "__cxa_throw"));
    oecs::note_throw(object);
    next(object, type, destroy);
    std::abort();
}
