#include <oecs/history/replay.hpp>

#include <oecs/history/cursor.hpp>
#include <oecs/history/detail/verdict.hpp>
#include <oecs/history/replaying/input_player.hpp>
#include <oecs/history/store/step_store.hpp>
#include <oecs/schema/suggestion.hpp>
#include <oecs/snapshot/frame.hpp>
#include <oecs/snapshot/game_snapshot.hpp>
#include <oecs/snapshot/snapshot.hpp>

namespace oecs {

using detail::Stretch;

namespace {

using Load = std::function<std::vector<std::string>(const std::string& bytes)>;

// A misspelt name in `only` would make a replay that cannot fail.
void check_names(const History& recording, const World& world, const ReplayOptions& options) {
    std::vector<const Type*> types = recording.types();
    std::ranges::transform(world.schema().ids(), std::back_inserter(types),
                           [&](TypeId id) { return &world.schema().type(id); });
    std::vector<std::string_view> known;
    for (const Type* type : types) {
        known.insert(known.end(), {type->short_name(), type->name()});
    }
    for (const std::vector<std::string>* names : {&options.only, &options.ignore}) {
        for (const std::string& name : *names) {
            if (std::ranges::find(known, name) == known.end()) {
                throw Error{"replay: there is no type \"" + name + '"' + detail::did_you_mean(name, known)};
            }
        }
    }
}

// Whether the recording breaks off in the middle of a call, which today's run has taken to its end.
bool is_cut_off(const HistoryCursor& recorded, const Step& last, const World& today) {
    const bool ends_whole = last.is_input ? last.kind != StepKind::Call : last.kind == StepKind::TickEnd;
    return !ends_whole && (today.tick() != last.clock.tick || today.next_system() != last.clock.next_system ||
                           (today.commands().empty() && !recorded.world().commands().empty()));
}

void compare_cut_off(detail::Verdict& verdict, const Stretch& then, const World& end, const Stretch& now) {
    const std::optional<Moment> cut = breaking_point(then, now);
    if (!cut) {
        verdict.omit("tick " + std::to_string(then.history.outline(then.to - 1).tick) +
                     ", in which the recording ends and today's code takes other steps");
        return;
    }
    verdict.compare(then, end, {now.history, now.from, *cut}, HistoryCursor{now.history, *cut}.world());
    // The recording may end because the game crashed there, and then the replay must not pass until it is mended.
    for (Moment number = *cut; number < now.to && !verdict.has_difference(); ++number) {
        if (const Step step = now.history.outline(number); step.error && step.kind == StepKind::System) {
            verdict.blame(then, {}, now, number, {.subject = "failure", .b = step.error});
        }
    }
}

class Replay {
public:
    Replay(const History& recording, World& world, Load load, const ReplayOptions& options)
        : recording_(recording), world_(world), load_(std::move(load)), options_(options),
          verdict_({options.only, options.ignore, true}, {"the recording", "today's code"}), at_(recording.first()) {}

    ReplayResult run() {
        check_names(recording_, world_, options_);
        do {
            try {
                player_ ? void() : start();
                play_tick();
            } catch (const Unreadable& cause) {
                if (!recorder_ || (options_.to_the_end && verdict_.has_difference())) {
                    throw;
                }
                pass_over(cause);
            }
            detail::report_progress({.progress = options_.progress},
                                    static_cast<double>(at_ - recording_.first() + 1) /
                                        static_cast<double>(recording_.last() - recording_.first() + 1));
        } while (at_ < recording_.last() && (!verdict_.has_difference() || options_.to_the_end));
        result_.divergence = verdict_.result();
        if (result_.divergence && !lost_input_.empty()) {
            result_.divergence->inputs = lost_input_;
        }
        forget_player();
        if (options_.to_the_end && !recorder_->failure().empty()) {
            throw Error{"replay: " + recorder_->failure()};
        }
        result_.history = recorder_->history().until(recorder_->history().last());
        for (const Bookmark& bookmark : bookmarks_) {
            result_.history.set_bookmark(bookmark.moment, bookmark.note);
        }
        return std::move(result_);
    }

private:
    void start() {
        detail::InputPlayer::restore(recording_, at_, world_, [&](const std::string& bytes) {
            std::vector<std::string> warnings = load_(bytes);
            result_.warnings = recorder_ ? std::move(result_.warnings) : std::move(warnings);
        });
        if (!recorder_) {
            recorder_ = detail::record_alongside(recording_, world_);
            recorder_->on_failure([](const Finding&) {});
            options_.to_the_end ? recorder_->use_store({.max_disk_bytes = StoreOptions::unlimited}) : void();
        }
        player_.emplace(recording_, at_, world_, *recorder_).load = load_;
        expected_.emplace(recording_, at_);
        // Equal steps tell nothing about worlds that began unequal, or in other shapes.
        bool skips = false;
        began_alike_ = diff(expected_->world(), world_,
                            {.across_versions = true,
                             .max_differences = 1,
                             .on_skip = [&](const std::string&, bool) { skips = true; }})
                           .empty() &&
                       !skips;
    }

    void play_tick() {
        const History& today = recorder_->history();
        const Stretch then{recording_, at_, recording_.rest_from(recording_.next_tick(at_))};
        const Moment from = today.last();
        player_->is_as_recorded = began_alike_ && is_exact_;
        player_->play_to(then.to);
        const Stretch now{today, std::max(from, today.first()), today.last()};
        if (!verdict_.has_difference()) {
            verdict_.omit_unrecorded(then, 0);
            const bool repeats = std::exchange(began_alike_, true) && repeats_exactly(then, now);
            is_exact_ = is_exact_ && repeats;
            // The worlds themselves are compared at the end, for what neither recorder has seen.
            if (!repeats || (then.to == recording_.last() && !recording_.needs_code(then.to))) {
                compare(then, now, repeats);
            }
        }
        options_.to_the_end ? carry_bookmarks(then, now) : void();
        at_ = then.to;
    }

    void compare(const Stretch& then, const Stretch& now, bool repeats) {
        if (const std::vector<std::string> losses = player_->losses(); !losses.empty()) {
            lost_input_ = losses.back();
        }
        try {
            expected_->advance_to(then.to);
            if (then.to == recording_.last() && then.to > then.from &&
                is_cut_off(*expected_, recording_.outline(then.to - 1), world_)) {
                compare_cut_off(verdict_, then, expected_->world(), now);
            } else {
                verdict_.compare(then, expected_->world(), now, world_);
            }
        } catch (const Unreadable&) {
            if (then.to == then.from || !recording_.is_light(then.to - 1)) {
                throw;
            }
            repeats ? verdict_.omit("where the last world differs, since the recording is light")
                    : blame_light(then, now);
        }
    }

    void blame_light(const Stretch& then, const Stretch& now) {
        verdict_.blame_light(then, now);
        if (const std::string reshaped = detail::reshaped_components(recording_, world_); !reshaped.empty()) {
            verdict_.omit(reshaped + ", whose description has changed, which is enough to change a checksum");
        }
        if (!options_.only.empty() || !options_.ignore.empty()) {
            verdict_.omit("the chosen components alone, since a light tick has one checksum for all");
        }
    }

    /// Gives today's run the bookmarks of a tick, as far into that tick as they were.
    void carry_bookmarks(const Stretch& then, const Stretch& now) {
        const std::vector<Bookmark>& all = recording_.bookmarks();
        for (auto mark = std::ranges::lower_bound(all, then.from, {}, &Bookmark::moment);
             mark != all.end() && mark->moment <= then.to; ++mark) {
            const Moment moment = mark->moment == then.to ? now.to : now.from + (mark->moment - then.from);
            bookmarks_.push_back({std::min(moment, now.to), mark->note});
        }
    }

    void pass_over(const Unreadable& cause) {
        verdict_.omit(cause.what());
        forget_player();
        at_ = recording_.segment_end(at_);
    }

    void forget_player() {
        if (player_) {
            result_.warnings.insert(result_.warnings.end(), player_->skipped.begin(), player_->skipped.end());
            std::ranges::move(player_->losses(), std::back_inserter(result_.warnings));
            player_.reset();
        }
    }

    const History& recording_;
    World& world_;
    Load load_;
    const ReplayOptions& options_;
    detail::Verdict verdict_;
    /// The moment of the recording up to which it has been played.
    Moment at_;
    std::unique_ptr<Recorder> recorder_;
    std::optional<detail::InputPlayer> player_;
    /// It is brought up to date only when two ticks differ in some byte.
    std::optional<HistoryCursor> expected_;
    bool began_alike_ = false;
    bool is_exact_ = true;
    /// The newest kind of loss to a command or event, up to the first difference.
    std::string lost_input_;
    std::vector<Bookmark> bookmarks_;
    ReplayResult result_;
};

} // namespace

ReplayResult replay(const History& recording, GameInstance& game, const ReplayOptions& options) {
    return Replay{recording, game.world(), [&](const std::string& bytes) { return load_from_bytes(game, bytes); },
                  options}
        .run();
}

ReplayResult replay(const History& recording, World& world, const ReplayOptions& options) {
    return Replay{recording, world, [&](const std::string& bytes) { return load_from_bytes(world, bytes); }, options}
        .run();
}

} // namespace oecs
