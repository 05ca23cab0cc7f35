#pragma once

#include <oecs/core/state/state.hpp>
#include <oecs/schema/field_path.hpp>
#include <oecs/why/detail/messages.hpp>
#include <oecs/why/rerun/detail/store_watch.hpp>

namespace oecs::detail {

/// What became of a write in a run with other inputs.
enum class TrialOutcome : std::uint8_t { Same, OtherValue, NotMade, Failed };

/// An event or a command that the traced code has sent.
struct SentValue {
    Value value;
    /// The entity that the innermost loop was on, or null.
    Entity loop_entity;
};

/// What the step made when nothing was changed. Its values are sums of their text, so that it can be shared.
struct Baseline {
    std::size_t part = 0;
    /// A send, or a row of a new entity, has no identity but its value and its place among the others, which moves when
    /// they do. So the sum of the whole is kept too, with how many are just like it.
    std::size_t whole = 0;
    std::size_t twins = 0;
    /// For a send, these say which it is among those of its type in that entity's turn, and how many those are.
    Entity loop_entity{};
    std::size_t index = 0;
    std::size_t count = 0;
};

/// The thing that is asked about, in the scratch world. Its members read that world without a spy's hearing of it.
class Subject {
public:
    Subject(const RerunRequest& request, State& state) : request_(request), state_(state) {}

    [[nodiscard]] bool is_sent() const {
        return request_.kind == CauseKind::Event || request_.kind == CauseKind::Command;
    }
    [[nodiscard]] const RerunRequest& request() const { return request_; }

    /// Notes how things stand as the step begins.
    void note_start();
    /// Whether the subject has changed since this was last called, or the step began.
    bool has_changed();
    /// The memory that holds it now.
    [[nodiscard]] WatchedRanges ranges();
    /// Gives the field a value, written as JSON.
    void set(const std::string& json);
    /// Returns the subject as JSON, or an empty text if it is not there.
    [[nodiscard]] std::string text();

    /// These two describe the outcome of the unchanged step, which for a send is the one at `index`.
    [[nodiscard]] Baseline baseline();
    [[nodiscard]] Baseline baseline(const std::vector<SentValue>& sent, std::size_t index);
    /// Compares the outcome with a baseline. In a search for a NaN, all values that are not finite count as the same.
    [[nodiscard]] TrialOutcome judge(const Baseline& baseline, const std::vector<SentValue>& sent);

private:
    [[nodiscard]] Pool* pool();
    [[nodiscard]] ValueRef row();
    [[nodiscard]] ValueView part_of(const ValueView& whole);
    [[nodiscard]] bool is_there();
    /// Counts the entities that the step has made, and whose row has that sum.
    [[nodiscard]] std::size_t count_new_rows(std::size_t whole);
    [[nodiscard]] std::vector<ValueView> peers(const std::vector<SentValue>& sent, Entity loop_entity) const;

    const RerunRequest& request_;
    State& state_;
    Pool* pool_ = nullptr;
    std::optional<FieldPath> path_;
    std::optional<EntityTable> entities_at_start_;
    std::string text_at_start_;
    bool was_there_ = false;
    Value last_seen_;
};

} // namespace oecs::detail
