#include <oecs/host/faults/detail/throw_trace.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include <cxxabi.h>
#include <dlfcn.h>
#include <unwind.h>

namespace oecs::detail {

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

} // namespace

ThrowTracing::ThrowTracing() {
    ++tracers;
}

ThrowTracing::~ThrowTracing() {
    --tracers;
}

std::vector<std::uintptr_t> throw_addresses(const std::exception_ptr& exception) {
    const Throw noted = find_throw(exception);
    return {noted.addresses.begin(), noted.addresses.begin() + static_cast<std::ptrdiff_t>(noted.depth)};
}

} // namespace oecs::detail

// Stands in front of the C++ library's function, which it then calls. So does a sanitiser's, in either order.
void __cxxabiv1::__cxa_throw(void* object, std::type_info* type, void (*destroy)(void*)) {
    using Thrower = void (*)(void*, std::type_info*, void (*)(void*));
    static const auto next = [] {
        // A program that has this library only through one of its own has the C++ library in front of it.
        void* const behind = dlsym(RTLD_NEXT, "__cxa_throw");
        return reinterpret_cast<Thrower>(behind != nullptr ? behind : dlsym(RTLD_DEFAULT, "__cxa_throw"));
    }();
    oecs::detail::note_throw(object);
    next(object, type, destroy);
    std::abort();
}
