#pragma once

#include <oecs/core/state/spy.hpp>
#include <oecs/why/rerun/detail/gate.hpp>
#include <oecs/why/rerun/detail/subject.hpp>

#include <map>

namespace oecs::detail {

/// Something that the traced code was given.
struct SurveyedRead {
    enum class Source : std::uint8_t { Row, PreviousRow, Event, WholePool, Life };

    Source source;
    TypeId type;
    /// The bits of an entity, or the place of an event in the world's list.
    std::uint32_t key;
    /// The clock at which the innermost loop's turn began, or 0 outside any loop.
    std::uint32_t turn;
};

/// A point in the traced code. Its clock counts the calls that a spy has heard.
struct SurveyPoint {
    struct OpenLoop {
        /// How many reads there had been when the loop began, and when its present turn did.
        std::uint32_t reads_before = 0;
        std::uint32_t reads_before_turn = 0;
        std::uint32_t turn = 0;
        Entity entity{};
    };

    std::uint32_t clock = 0;
    std::uint32_t reads = 0;
    /// The innermost loops that are in a turn, outermost first.
    std::array<OpenLoop, 6> loops{};
    std::uint32_t loop_count = 0;
};

/// What a child finds out in a survey, in memory that it shares with its parent.
struct SurveyResult {
    static constexpr std::size_t most_reads = std::size_t{1} << 22U;

    bool has_write = false;
    /// The last point before the write.
    SurveyPoint point{};
    /// Whether the write is a store after that point. If not, it is the call that was heard of there.
    bool is_store = false;
    WatchedRanges ranges{};
    Baseline baseline{};
    /// Room for `most_reads` reads. Each is at its number modulo that, so the newest are kept.
    SurveyedRead* reads = static_cast<SurveyedRead*>(map_shared(most_reads * sizeof(SurveyedRead)));
    /// How many reads were put there.
    std::uint32_t read_count = 0;
};

/// Follows the traced code in a child: what it reads, which loops it is in, and where it makes the write.
class Survey final : public ReadSpy {
public:
    Survey(State& state, Subject& subject) : state_(state), subject_(subject) {}

    /// Begins to follow the code that runs. Without a `result`, nothing is noted but what `sender` sends.
    void begin(SurveyResult* result, Writer sender);
    /// Has `action` called when the clock reaches that time. Call it before `begin`.
    void at_clock(std::uint32_t clock, std::function<void()> action);
    /// Makes this a survey of the code that fills a cache, whose "write" is where it is last given that type.
    void look_for_cache(TypeId type) { cache_ = type; }
    /// Leaves the reads after the first `count` out of the result.
    void want_only_reads(std::uint32_t count) { wanted_reads_ = count; }
    /// Fills in the result, if there is one.
    void end();

    [[nodiscard]] const std::vector<SentValue>& sent() const {
        return declared_.values.empty() ? sent_.values : declared_.values;
    }

    void looks_up(const Pool& pool, Entity entity, bool writes) override;
    void surveys(const Pool& pool) override;
    void takes_events(TypeId type, std::size_t first, std::size_t count) override;
    void loop_begins(const LoopFrame& loop) override;
    void loop_hands_out(const LoopFrame& loop, const Pool& pool, bool writes) override;
    void loop_turns(const LoopFrame& loop, std::uint32_t id) override;
    void loop_ends(const LoopFrame& loop) noexcept override;
    void sends(ValueView sent) override;
    void defers(const void* buffer, std::size_t index) override;
    void plays(const void* buffer, std::size_t index) noexcept override;

private:
    struct Loop {
        const LoopFrame* frame = nullptr;
        SurveyPoint::OpenLoop open{};
        std::vector<std::pair<TypeId, bool>> handed{};
    };
    struct Sends {
        std::vector<SentValue> values;
        std::vector<SurveyPoint> points;
    };

    /// Runs the body of one call that is heard of, and advances the clock.
    template <class Body> void hear(const Body& body);
    void look_for_write();
    void note(SurveyedRead::Source source, TypeId type, std::uint32_t key, bool writes = false);
    [[nodiscard]] SurveyPoint here() const;
    [[nodiscard]] Loop* find(const LoopFrame& frame);

    State& state_;
    Subject& subject_;
    SurveyResult* result_ = nullptr;
    Writer writer_;
    TypeId cache_;
    std::uint32_t clock_ = 0;
    std::uint32_t reads_ = 0;
    std::uint32_t wanted_reads_ = UINT32_MAX;
    std::uint32_t alarm_ = 0;
    std::function<void()> on_alarm_;
    std::vector<Loop> loops_;
    /// What was sent to the world, and what a system that declares its access sent from its own code.
    Sends sent_;
    Sends declared_;
    std::map<std::pair<const void*, std::size_t>, SurveyPoint> deferred_;
    const SurveyPoint* playing_ = nullptr;
};

} // namespace oecs::detail
