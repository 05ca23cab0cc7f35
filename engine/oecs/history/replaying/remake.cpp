#include <oecs/history/replaying/remake.hpp>

#include <oecs/history/capture/step_maker.hpp>
#include <oecs/history/replaying/input_player.hpp>
#include <oecs/snapshot/game_snapshot.hpp>
#include <oecs/systems/game.hpp>

namespace oecs {

MakeGame code_of_game(const GameInfo& game) {
    return std::make_shared<const MakeGame::element_type>([game] { return std::make_shared<GameInstance>(game); });
}

namespace detail {

namespace {

/// Runs a segment's inputs through the game, and pairs what its steps write with the recorded outlines.
class Rerun {
public:
    Rerun(const StepStore& steps, RemadeSegment& made, Moment to)
        : steps_(steps), history_(std::shared_ptr<StepStore>{std::shared_ptr<void>{}, const_cast<StepStore*>(&steps)}),
          made_(made), at_(made.checked_until), to_(to), sum_(steps.keyframe_of(at_).head().sum_after) {}

    void run(GameInstance& game) {
        const auto load = [&](const std::string& bytes) { load_from_bytes(game, bytes); };
        InputPlayer::restore(history_, at_, game.world(), load);
        world_ = &game.world();
        const std::unique_ptr<Recorder> recorder = record_alongside(history_, game.world());
        recorder->step_maker().pipe.history.store().compresses = false;
        recorder->set_max_bytes(~std::size_t{0});
        InputPlayer player{history_, at_, game.world(), *recorder};
        player.load = load;
        player.ends_at = to_;
        for (const Moment from = at_; at_ < to_; ++at_) {
            const Outline outline = steps_.find(at_).outline();
            if (outline.is(Outline::Input)) {
                if (steps_.remake_progress &&
                    !steps_.remake_progress(static_cast<double>(at_ - from) / static_cast<double>(to_ - from))) {
                    throw Cancelled{};
                }
                check(outline.sum, at_ + 1);
                player.play_to(at_ + 1);
                gather(recorder->step_maker().pipe.history);
            }
            take(outline);
        }
    }

private:
    struct Made {
        std::uint64_t writer;
        std::string bytes;
    };

    void gather(History& today) {
        const StepStore& run = today.store();
        for (Moment number = run.first(); number < run.last(); ++number) {
            const Outline outline = run.find(number).outline();
            const std::string_view detail = outline.keeps_detail() ? "" : run.detail(number);
            if (!outline.keeps_detail() && outline.detail_size > 0) {
                writes_.push_back({outline.writer, std::string{detail.substr(0, outline.detail_size)}});
            }
            if (!outline.keeps_detail() && outline.drawn_size > 0) {
                drawings_.push_back({outline.writer, std::string{detail.substr(outline.detail_size)}});
            }
        }
        today.forget_steps();
    }

    [[noreturn]] void refuse(const std::string& sign) const {
        const std::string reshaped = reshaped_components(history_, *world_);
        throw Error{sign + (reshaped.empty() ? "" : ", and the description of " + reshaped + " has changed")};
    }

    void check(std::uint64_t recorded, Moment until) {
        if (recorded != sum_) {
            refuse("the game's code writes other values than were recorded");
        }
        made_.checked_until = until;
    }

    void take(const Outline& outline) {
        const Block& block = *steps_.block_of(at_);
        Details& details = made_.details[block.id()];
        if (!outline.keeps_detail() && outline.detail_size > 0) {
            if (writes_.empty() || writes_.front().writer != outline.writer ||
                writes_.front().bytes.size() != outline.detail_size) {
                refuse(std::string{steps_.types->name(outline.writer).name()} + " does not write what it did");
            }
            sum_ = add_to_sum(sum_, writes_.front().bytes);
            details.bytes += writes_.front().bytes;
            writes_.pop_front();
        }
        // What a game draws and logs is no part of its world, so it may differ.
        if (!outline.keeps_detail() && outline.drawn_size > 0 && !drawings_.empty() &&
            drawings_.front().writer == outline.writer) {
            details.bytes += drawings_.front().bytes;
            drawings_.pop_front();
        }
        details.starts.push_back(details.bytes.size());
        if (outline.kind() == StepKind::TickEnd && !outline.is(Outline::Input)) {
            if (!writes_.empty()) {
                throw Error{"the game's code writes more than was recorded"};
            }
            drawings_.clear();
            check(outline.sum, at_ + 1);
        }
        sum_ = outline.ends_sum() ? 0 : sum_;
        if (at_ + 1 == block.head().end()) {
            check(block.head().sum_after, at_ + 1);
        }
    }

    const StepStore& steps_;
    /// It does not own the store.
    const History history_;
    RemadeSegment& made_;
    Moment at_;
    Moment to_;
    std::uint64_t sum_;
    const World* world_ = nullptr;
    /// What today's steps have written and drawn that no recorded step has taken yet.
    std::deque<Made> writes_;
    std::deque<Made> drawings_;
};

std::string keyframes_around(const StepStore& steps, Moment from) {
    const Moment end = steps.segment_end(from);
    const bool has_next = steps.keyframe_of(end).head().first == end && end > from;
    const std::string before = std::to_string(steps.keyframe_of(from).head().most_tick);
    return has_next ? "; the keyframes of ticks " + before + " and " +
                          std::to_string(steps.keyframe_of(end).head().most_tick) + " can be shown"
                    : "; the keyframe of tick " + before + " can be shown";
}

} // namespace

std::size_t RemadeSegment::bytes() const {
    std::size_t total = sizeof *this;
    for (const auto& [id, of_block] : details) {
        total += of_block.bytes.size() + of_block.starts.size() * sizeof(std::size_t);
    }
    return total;
}

void remake_segment(const StepStore& steps, Moment from, Moment to) {
    const auto made = std::make_shared<RemadeSegment>();
    made->checked_until = from;
    made->maker = steps.make_game.get();
    for (Moment number = from; number < to; number = steps.block_of(number)->head().end()) {
        made->details[steps.block_of(number)->id()];
    }
    steps.remade = made;
    const AtExit end{[&] { made->is_under_way = false; }};
    if (!steps.make_game) {
        made->failure = "the ticks after tick " + std::to_string(steps.keyframe_of(from).head().most_tick) +
                        " are light, and need the game's code; name its module with --game" +
                        keyframes_around(steps, from);
        return;
    }
    made->failure = "a light step was asked for before it had been made again";
    try {
        Rerun{steps, *made, to}.run(*(*steps.make_game)());
    } catch (const std::bad_alloc&) {
        steps.remade.reset();
        throw;
    } catch (const Cancelled&) {
        steps.remade.reset();
        throw;
    } catch (...) {
        const std::string cause = exception_message();
        // A checksum is compared only at the end of a tick or at the next input, so the first step after the last that
        // agreed is in the guilty tick.
        const std::uint64_t tick = steps.find(std::min(made->checked_until, to - 1)).outline().tick;
        made->failure =
            "tick " + std::to_string(tick) + " is light, and does not repeat: " + cause + keyframes_around(steps, from);
    }
}

} // namespace detail

} // namespace oecs
