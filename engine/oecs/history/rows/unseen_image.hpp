#pragma once

#include <oecs/history/step.hpp>

#include <map>

namespace oecs::detail {

/// What the systems have yet to see through the query terms `changed` and `added`, at one moment of a history.
class UnseenImage {
public:
    [[nodiscard]] const std::map<UnseenKey, IdSet>& sets() const { return sets_; }

    /// Applies one change. Throws if the sets grow past their limits.
    void apply(const UnseenChange& change);
    /// Returns the changes that make these sets out of none, in the order of their keys.
    [[nodiscard]] std::vector<UnseenChange> whole() const;

    /// Returns the change that gives a set these ids, or nothing if it has them. Given `among`, it compares only the
    /// words in which that has ids.
    [[nodiscard]] std::optional<UnseenChange> change_to(UnseenKey key, const IdSet& ids,
                                                        const IdSet* among = nullptr) const;

private:
    std::map<UnseenKey, IdSet> sets_;
    /// How many words the sets have grown to hold, together.
    std::size_t words_ = 0;
};

} // namespace oecs::detail
