#pragma once

#include <oecs/control/labels.hpp>
#include <oecs/why/detail/leaves.hpp>
#include <oecs/why/rerun/detail/survey.hpp>
#include <oecs/why/rerun/detail/variation.hpp>

#include <set>
#include <unordered_map>

namespace oecs::detail {

/// A whole value that the traced code was given before the write, as it was when that code began.
struct ReadValue {
    /// It is Value for a component, or else Event, Command, SystemState or Life.
    CauseKind kind = CauseKind::Value;
    Entity entity{};
    /// It is empty for an entity's life, and if the entity had no such component.
    ValueRef value{};
    /// It is not set for the step's command, or for a system's own fields.
    TypeId type{};
    bool is_previous = false;
    std::uint64_t serial = 0;
    /// Whether it was read on the way to the write: outside any loop, or in the turns in which the write was made.
    bool is_near = false;
    /// Whether it was read only in other entities' turns of those loops, or not at all.
    bool is_aside = true;
};

/// One thing that can be changed to see whether the write depends on it.
struct Candidate {
    enum class What : std::uint8_t {
        Leaf,
        /// The value is taken away or, if it is a component that the entity lacks, added.
        Presence,
        /// The value's transient members are reset, as a load does.
        Cache,
    };

    What what = What::Leaf;
    /// The index of its ReadValue.
    std::size_t read = 0;
    /// For any other than a leaf, only the column is set.
    Leaf leaf{};
};

inline bool is_cache(const Candidate& candidate) {
    return candidate.what == Candidate::What::Cache;
}

/// The indices of some candidates.
using CandidateSet = std::vector<std::size_t>;

/// All that may have decided a write, most recently read first.
class Candidates {
public:
    Candidates(State& state, const RerunRequest& request, const SurveyResult& survey, const ValueRef& command);

    [[nodiscard]] const std::vector<ReadValue>& reads() const { return reads_; }
    [[nodiscard]] const std::vector<Candidate>& all() const { return all_; }
    [[nodiscard]] const ReadValue& read_of(std::size_t candidate) const { return reads_[all_[candidate].read]; }
    /// Returns those that pass a test, in ascending order.
    [[nodiscard]] CandidateSet where(const std::function<bool(const Candidate&)>& test) const;
    /// Whether the code read more than these.
    [[nodiscard]] bool is_cut_short() const { return is_cut_short_ || has_lost_reads_; }
    /// Whether it is a value of the entity that was written to, of one that a loop was on, or of the step itself.
    [[nodiscard]] bool is_own(const ReadValue& read) const;
    /// Whether it is the component that was written.
    [[nodiscard]] bool is_written(const ReadValue& read) const;
    /// Whether it is the old value of the very field that was written.
    [[nodiscard]] bool is_subject(const Candidate& candidate) const;

    /// Changes these candidates, given in ascending order, in the world. Those that have no such variation are left.
    void change(const CandidateSet& candidates, Variation variation) const;

    /// Describes a whole value, or the part of it at that path.
    [[nodiscard]] RerunInput describe(const ReadValue& read, const std::string& field = {}) const;

private:
    ReadValue* note(CauseKind kind, Entity entity, TypeId type, bool is_previous = false, std::uint32_t event = 0);
    void note_reads(const SurveyResult& survey);
    void note_unheard_reads(const ValueRef& command);
    /// `has` and `is_alive` are inline, and no spy hears them, so all that they could say of a few entities is tried.
    void note_presences();
    void add_candidates(std::size_t read, bool with_leaves);
    void change_one(const Candidate& candidate, Variation variation, std::size_t salt) const;

    State& state_;
    const RerunRequest& request_;
    Labeller labeller_;
    std::vector<Entity> own_;
    std::vector<ReadValue> reads_;
    std::unordered_map<std::uint64_t, std::size_t> places_;
    /// The indices of the types of which any row may have counted.
    std::set<std::uint32_t> whole_pools_;
    std::vector<Candidate> all_;
    bool is_cut_short_ = false;
    bool has_lost_reads_ = false;
};

} // namespace oecs::detail
