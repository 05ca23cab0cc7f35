#include <oecs/debug/detail/system_stack.hpp>

#include <oecs/host/throw_trace.hpp>

#include <algorithm>

namespace oecs::detail {

std::string system_stack() {
    std::vector<StackFrame> trace = throw_trace(std::current_exception());
    const auto in_scheduler = [](const StackFrame& frame) {
        return frame.file.ends_with("oecs/systems/system.hpp") ||
               frame.function.starts_with("oecs::detail::SystemSlot::");
    };
    trace.erase(std::ranges::find_if(trace, in_scheduler), trace.end());
    return to_string(trace);
}

} // namespace oecs::detail
