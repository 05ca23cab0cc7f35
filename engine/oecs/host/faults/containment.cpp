#include <oecs/host/faults/containment.hpp>

#include <oecs/core/state/state.hpp>
#include <oecs/host/fault_barrier.hpp>
#include <oecs/host/faults/detail/fault_signals.hpp>
#include <oecs/probe/pinned_stack.hpp>
#include <oecs/systems/system_group.hpp>

#include <dlfcn.h>

namespace oecs::detail {

namespace {

const void* base_of_library(const void* address) {
    Dl_info found{};
    return dladdr(address, &found) != 0 ? found.dli_fbase : nullptr;
}

/// The library's own frames, each on a new line.
std::string lines_within(const void* code, std::vector<std::uintptr_t> addresses) {
    std::erase_if(addresses, [own = base_of_library(code)](std::uintptr_t address) {
        return base_of_library(reinterpret_cast<const void*>(address)) != own;
    });
    return addresses.empty() ? "" : '\n' + to_string(PinnedStack{addresses}.frames());
}

} // namespace

void run_contained(const Containment& how, const std::function<void()>& action) {
    // A barrier belongs to a world, and there may be none yet.
    World host;
    SystemGroup systems{host};
    FaultBarrier barrier{systems};
    if (how.may_be_slow) {
        barrier.set_loop_limit({});
    }
    try {
        State& state = state_of(how.world != nullptr ? *how.world : host);
        state_of(host).guard->run(GuardedCall{state, GuardedCall::Kind::System, how.code, action});
    } catch (const Fault& fault) {
        throw Error{fault.what() + lines_within(how.code, fault.addresses)};
    } catch (...) {
        throw Error{exception_message()};
    }
}

} // namespace oecs::detail
