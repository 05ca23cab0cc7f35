// A history can be walked only forwards, so a search goes back in stretches, each twice as long as the one after it,
// and takes the last hit of the first stretch that has any.

#include <oecs/debug/history_search.hpp>

#include <oecs/control/watch.hpp>
#include <oecs/debug/session.hpp>
#include <oecs/history/cursor.hpp>
#include <oecs/history/store/step_store.hpp>
#include <oecs/history/timeline.hpp>

namespace oecs {

struct HistorySearch::State {
    static constexpr Moment first_stretch = 64;

    State(const Session& searched, std::string_view text, Moment limit)
        : session(searched), history(searched.history()), condition(parse_condition(searched.world(), text)),
          generation(searched.timeline().generation()), before(limit),
          end(std::clamp(limit, history.first(), history.last())), from(end), to(end), next(end) {}

    void begin_stretch() {
        to = from;
        // A stretch stays within one segment, which is all that has to be in memory, or be run again if it is light.
        const Moment start = to > history.first() ? history.segment_start(to - 1) : to;
        from = next = to - std::min(std::max(first_stretch, end - to), to - start);
        watch.reset();
    }

    void start_watch() {
        if (!detail::reads_world(condition)) {
            watch.emplace(condition, session.world());
            return;
        }
        cursor = std::make_unique<HistoryCursor>(history, next);
        // A condition may name a type that the recording never held a value of.
        World& world = const_cast<World&>(cursor->world());
        for (const TypeId id : session.world().schema().ids()) {
            const Type& type = session.world().schema().type(id);
            if (type.is_component() && !world.schema().find(type.name())) {
                world.register_type(type);
            }
        }
        watch.emplace(condition, world);
    }

    void take_step() {
        if (next >= to) {
            done = latest || from <= history.first();
            if (!done) {
                begin_stretch();
            }
        } else if (!watch) {
            start_watch();
        } else {
            if (cursor) {
                cursor->advance();
            }
            if (std::optional<Hit> hit = watch->check(history, next++); hit && hit->moment < before) {
                latest = std::move(hit);
            }
        }
    }

    const Session& session;
    const History& history;
    Condition condition;
    std::uint64_t generation;
    Moment before;
    Moment end;
    /// The stretch in hand, and its next step.
    Moment from;
    Moment to;
    Moment next;
    std::unique_ptr<HistoryCursor> cursor;
    std::optional<detail::Watch> watch;
    std::optional<Hit> latest;
    bool done = false;
};

HistorySearch::HistorySearch(const Session& session, std::string_view condition, Moment before)
    : state_(std::make_unique<State>(session, condition, before)) {}

HistorySearch::~HistorySearch() = default;

bool HistorySearch::run(Duration budget, const std::function<bool(Moment)>& may_read) {
    State& state = *state_;
    if (!state.done && state.generation != state.session.timeline().generation()) {
        throw Error{"the history has branched since the search began"};
    }
    // The oldest ticks may have made room since the last slice.
    if (state.next < state.history.first()) {
        state.from = state.next = state.history.first();
        state.watch.reset();
        state.latest.reset();
    }
    const auto start = std::chrono::steady_clock::now();
    for (bool is_first = true; !state.done; is_first = false) {
        if (may_read && (is_first || !state.watch) && state.next < state.to && !may_read(state.next)) {
            break;
        }
        try {
            state.take_step();
        } catch (const Unreadable& cause) {
            // A damaged stretch costs only itself, but a light one that cannot be run may hide the hit.
            if (state.history.needs_code(state.to)) {
                throw;
            }
            state.history.store().note_damage(cause);
            state.next = state.to;
        }
        if (std::chrono::steady_clock::now() - start >= budget) {
            break;
        }
    }
    return state.done;
}

double HistorySearch::progress() const {
    const State& state = *state_;
    const Moment searched = state.end - state.to + (state.next - state.from);
    const Moment all = state.end - std::min(state.end, state.history.first());
    return state.done || searched >= all ? 1 : static_cast<double>(searched) / static_cast<double>(all);
}

const std::optional<Hit>& HistorySearch::found() const {
    return state_->latest;
}

} // namespace oecs
