#pragma once

// What the query terms `changed` and `added` are judged by.

#include <oecs/core/id_set.hpp>
#include <oecs/core/internal/run_records.hpp>
#include <oecs/core/writer.hpp>
#include <oecs/schema/schema.hpp>

#include <array>
#include <memory>
#include <optional>

namespace oecs::detail {

/// The ids whose component of one type was changed, or added, since one system last ran.
struct UnseenSet {
    TypeId type;
    Since since;
    SystemName system;
    IdSet ids{};
    /// While the system runs, this is its writer. `ids` then only shrinks, and what happens meanwhile goes to `next`.
    std::optional<Writer> running{};
    IdSet next{};
    /// Whether `ids` may have changed at rows that were not marked. A recorder clears this flag.
    bool rewritten = true;
};

/// The sets of all the systems of a world. A system has one for each term that it has ever asked about, and to a system
/// without one, every row is new. A set keeps its address until its system is forgotten.
class UnseenSets {
public:
    static constexpr std::size_t limit = 4096;

    /// Returns the sets that are part of the world's state, which those of systems that only present are not.
    [[nodiscard]] const std::vector<std::unique_ptr<UnseenSet>>& all() const { return all_; }
    [[nodiscard]] bool empty() const { return all_.empty() && unsaved_.empty(); }
    /// Whether some set is about this type. The three `note` functions may be called only if one is.
    [[nodiscard]] bool tracks(TypeId type) const {
        return !by_type_.empty() && type.index() < by_type_.size() && !by_type_[type.index()].empty();
    }
    /// Whether some system would learn of a mark on this type.
    [[nodiscard]] bool tracks_marks(TypeId type) const;

    /// Returns the set for that term of that system, or null.
    [[nodiscard]] UnseenSet* find(TypeId type, Since since, const SystemName& system) const;
    /// Gives the set for that term of that system these ids, making it if need be. Throws past the limit of sets.
    /// `presents` says that the system only presents.
    UnseenSet& put(TypeId type, Since since, const SystemName& system, const IdSet& ids, bool presents = false);
    void forget(const SystemName& system) noexcept;
    /// Hands a system's sets to its new name, unless that has some already.
    void rename(const SystemName& from, const std::string& to);

    void note_added(TypeId type, std::uint32_t id);
    void note_removed(TypeId type, std::uint32_t id) noexcept;
    /// A system is not told of its own marks, or one that writes what it watches would never come to rest.
    void note_marked(TypeId type, std::uint32_t word, std::uint64_t bits, Writer writer);

    void begin_run(const SystemName& system, Writer writer) noexcept;
    /// A system that has `finished` has seen what its sets held as it began. One that threw keeps that too.
    void end_run(const SystemName& system, bool finished) noexcept;

    /// Whether a set has gone, or lost its name. A recorder clears this flag.
    bool lost_any = false;

private:
    template <class Visit> void for_each_of(const SystemName& system, Visit visit) const;

    std::vector<std::unique_ptr<UnseenSet>> all_;
    std::vector<std::unique_ptr<UnseenSet>> unsaved_;
    std::vector<std::vector<UnseenSet*>> by_type_;
};

} // namespace oecs::detail
