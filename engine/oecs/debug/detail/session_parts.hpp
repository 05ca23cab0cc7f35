#pragma once

#include <oecs/debug/detail/opening.hpp>
#include <oecs/debug/detail/travel.hpp>
#include <oecs/host/throw_trace.hpp>

namespace oecs {

struct Session::Parts {
    Parts(Session& session, detail::OpenWorld opened);

    ReloadReport reload(const std::function<ReloadReport()>& action);
    void require_code() const;
    void run(detail::Travel::Run run, std::optional<float> delta_time);

    ThrowTracing tracing;
    detail::OpenWorld open;
    detail::Journal journal{open.systems()};
    Editor editor;
    Breakpoints breakpoints;
    detail::Travel travel;
    std::uint64_t runs = 0;
};

} // namespace oecs
