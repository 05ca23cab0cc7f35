#pragma once

#include <oecs/debug/detail/link.hpp>
#include <oecs/debug/detail/opening.hpp>
#include <oecs/debug/detail/session_scripts.hpp>
#include <oecs/debug/detail/travel.hpp>
#include <oecs/host/fault_barrier.hpp>

namespace oecs {

struct Session::Parts {
    Parts(Session& session, detail::OpenWorld opened);

    ReloadReport reload(const std::function<ReloadReport()>& action);
    void require_code() const;
    bool poll_scripts();
    void run(detail::Travel::Run run, std::optional<float> delta_time);

    detail::OpenWorld open;
    FaultBarrier barrier{open.systems()};
    detail::Journal journal{open.systems()};
    Editor editor;
    Breakpoints breakpoints;
    detail::Travel travel;
    std::uint64_t runs = 0;
    detail::SessionScripts scripts;
    /// Null unless it is attached.
    std::unique_ptr<detail::Link> link;
};

} // namespace oecs
