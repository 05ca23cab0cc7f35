#pragma once

#include <oecs/control/condition.hpp>
#include <oecs/control/text_query.hpp>
#include <oecs/history/history.hpp>
#include <oecs/schema/field_path.hpp>

#include <array>

namespace oecs::detail {

struct ConditionKeyword {
    Condition::Kind kind;
    std::string_view word;
    std::string_view help;
};

inline constexpr auto condition_keywords = std::to_array<ConditionKeyword>({
    {Condition::Kind::Change, "change", "a value changes"},
    {Condition::Kind::Command, "command", "a command runs"},
    {Condition::Kind::Failure, "fail", "a command fails"},
    {Condition::Kind::System, "system", "a system is about to run"},
    {Condition::Kind::NotANumber, "nan", "a float becomes a NaN"},
    {Condition::Kind::Event, "event", "an event is emitted"},
    {Condition::Kind::Count, "count", "the number of matches passes a bound"},
    {Condition::Kind::Slow, "slow", "a step takes this long"},
});

/// Whether a Watch for it must see the world after each step. The others need only the step.
[[nodiscard]] bool reads_world(const Condition& condition);

/// The hit of a system that runs in the step `number`.
[[nodiscard]] Hit system_hit(const std::string& system, Moment number, std::uint64_t tick);

/// Follows one world through the steps of its history, and tells which of them meet a condition.
class Watch {
public:
    /// Starts from the world as it is, which outlasts it. Throws if the condition does not fit the world's types.
    Watch(Condition condition, const World& world);

    /// To be given every step in turn, while the world is as that step left it.
    std::optional<Hit> check(const History& history, Moment number);

private:
    void start();
    void note_column(TypeId type);
    [[nodiscard]] std::uint64_t fingerprint(TypeId type, std::uint32_t id) const;
    /// Notes the fingerprints of these rows. Returns the first that changed in a way that counts, or `IdSet::none`.
    std::uint32_t first_changed(TypeId type, const IdSet& ids);

    /// Brings `matching_` up to date with a step, and returns the ids that newly match.
    IdSet follow_matches(const History& history, Moment number);
    bool check_match(const History& history, Hit& hit);
    bool check_count(const History& history, Hit& hit);
    bool check_values(const History& history, Hit& hit);
    void describe(const Write& write, Hit& hit) const;
    [[nodiscard]] bool is_subject(const Type& type) const;
    bool check_command(const Step& step, Hit& hit) const;
    bool check_event(const Step& step, Hit& hit) const;
    bool check_time(const Step& step, Hit& hit) const;
    bool is_met(const History& history, const Step& step, Hit& hit);

    Condition condition_;
    const World& world_;
    TypeId type_;
    std::optional<FieldPath> path_;
    std::optional<TextQuery> query_;
    IdSet matching_;
    std::uint64_t match_count_ = 0;
    /// By type and id: a digest of the watched field, or the number of NaNs. Absent ones are 0.
    std::vector<std::vector<std::uint64_t>> fingerprints_;
};

} // namespace oecs::detail
