#pragma once

#include <oecs/control/condition.hpp>

#include <chrono>
#include <functional>

namespace oecs {

class Session;

/// Searches a session's history backwards for the latest step that met a condition, in slices of time. It changes
/// nothing; to cancel it, destroy it. The session must outlast it, and may run or scrub between slices.
class HistorySearch {
public:
    using Duration = std::chrono::steady_clock::duration;

    /// Looks for a hit whose moment is before `before`, so that a search from one hit finds the one before it.
    /// `history().last() + 1` searches everything. Throws TextError.
    HistorySearch(const Session& session, std::string_view condition, Moment before);
    HistorySearch(const HistorySearch&) = delete;
    HistorySearch& operator=(const HistorySearch&) = delete;
    ~HistorySearch();

    /// Goes on for about `budget`, and returns true once it is done. Throws if the session has branched meanwhile.
    /// If `may_read` is given, it is asked about a step of each stretch before that is read. Its refusal ends this
    /// call.
    bool run(Duration budget = Duration::max(), const std::function<bool(Moment step)>& may_read = {});
    /// Returns the share of the history that has been searched, from 0 to 1.
    [[nodiscard]] double progress() const;
    /// Once the search is done, returns the hit, or nothing if the history holds none.
    [[nodiscard]] const std::optional<Hit>& found() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace oecs
