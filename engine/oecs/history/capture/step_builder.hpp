#pragma once

#include <oecs/history/capture/backlog.hpp>
#include <oecs/history/capture/write_finder.hpp>
#include <oecs/history/store/step_store.hpp>

namespace oecs::detail {

/// The recorder's thread's share of the work: it makes steps of a backlog's records, and adds them to a store. It keeps
/// the entities and components of the store's tip, and runs none of the game's code.
class StepBuilder {
public:
    /// The store must outlast the builder.
    explicit StepBuilder(StepStore& store);

    /// Takes one record. Returns whether it has added a step.
    bool take(RecordKind kind, std::string_view bytes);

    /// How many keyframes it has asked for. The game's thread answers each with a Keyframe record.
    std::atomic<std::uint64_t> keyframes_wanted{0};
    /// If this is set, `told` gets each finding with the number of the step that holds it.
    bool tells = false;
    std::vector<std::pair<Moment, StepFinding>> told;

private:
    /// A system, command or subscriber that is under way.
    struct Run {
        bool has_step = false;
        std::optional<Moment> cause{};
    };

    void find_pending_commands();
    [[nodiscard]] std::optional<Moment> cause_of(const EndHead& head);
    void tell(std::size_t from);
    bool end_step(const EndHead& head, StepParts parts, std::string_view previous);
    void add_keyframe(StepParts parts);

    StepStore& store_;
    Image& tip_;
    FindingWatch findings_{tip_};
    WriteFinder finder_{tip_, &findings_};
    std::size_t findings_told_ = 0;
    std::uint64_t keyframes_made_ = 0;
    std::vector<Run> runs_;
    std::optional<Moment> last_writing_;
    /// For the number of each writer, its last step that may have changed something.
    std::unordered_map<std::uint64_t, Moment> last_by_writer_;
    /// The steps that enqueued commands which may still be pending, each with the serials that it gave out.
    struct Enqueuing {
        std::uint64_t after;
        std::uint64_t last;
        Moment step;
    };
    std::deque<Enqueuing> enqueuing_;
    std::uint64_t last_command_ = 0;
    /// The time of the subscribers that have turned out to write nothing since the last step.
    std::string idle_runs_;
    std::string notes_;
};

/// Adds the steps that a crashed game has left in a copy of its backlog, from that position on, as far as they are
/// whole. The store's tip must be at hand.
void recover_steps(StepStore& store, std::string_view backlog, std::uint64_t position);

} // namespace oecs::detail
