#pragma once

#include <oecs/core/state/state.hpp>
#include <oecs/history/recorder.hpp>
#include <oecs/history/rows/image.hpp>

#include <set>

namespace oecs::detail {

/// Feeds the inputs of a history to a live world, which its game's code then carries on from.
class InputPlayer {
public:
    /// The world must be as the history has it at the moment `from`, and `recorder` must be recording it.
    InputPlayer(const History& history, Moment from, World& world, Recorder& recorder);

    using Load = std::function<void(const std::string& snapshot)>;
    /// Brings a world to a moment of a history by means of `load`. A snapshot does not hold the changes that were
    /// waiting for a post then, so it loads the world from before them and makes them again.
    static void restore(const History& history, Moment moment, World& world, const Load& load);

    [[nodiscard]] Moment moment() const { return moment_; }
    /// Feeds the inputs before that moment.
    void play_to(Moment moment);
    /// One line for each field of the commands and events fed so far that today's types could not take.
    [[nodiscard]] std::vector<std::string> losses() const { return sent_converter_.warnings(); }

    /// The commands to run in place of the recorded ones, by the number of the step that ran each.
    std::map<Moment, Value> amendments;
    /// How a snapshot is loaded; the default is `load_from_bytes` into the world.
    Load load;
    /// If the history goes on past this moment, or breaks off at it, a tick is run no further than it had come by then.
    std::optional<Moment> ends_at;
    /// Set this while the world is known to be as the history has it. Where that is light, the world then stands in for
    /// it, and no segment has to be run again.
    bool is_as_recorded = false;
    /// One line for each input that the world could not take, as when its entity is gone.
    Log<std::string> skipped{100};

private:
    /// The rows before an edit, by the number of their type and their id.
    using OldRows = std::map<std::pair<std::size_t, std::uint32_t>, Value>;

    struct Heard;

    InputPlayer(const History& history, Moment from, World& world, Recorder* recorder);

    /// Brings the image up to that moment. Most inputs are calls, which do without it.
    void catch_up(Moment moment);
    /// Has the commands that an input enqueues get the serials that they were recorded with.
    void follow_serials(const Step& step);
    void call(const Step& step, Moment number);
    void feed(const Step& step);
    void feed_writes(const Step& step);
    /// Feeds the writes, and has subscribers hear of them as they did in the recorded run.
    void feed_in_order(const Step& step);
    Heard hear(const UnpostedRun& run, Entity entity);
    void drop_untrue(std::vector<Heard>& recorded) const;
    /// Whether the world and the recording agree on whether that entity has a row of the type.
    [[nodiscard]] bool agrees(const Heard& heard) const;
    /// Keeps the destruction of an entity from taking along a link that the step pointed elsewhere, or that link's
    /// source.
    void spare_retargeted(const Step& step);
    /// Unless the world has the `same_ids` as the recording, `before` holds the recorded versions before the step.
    void feed_entities(const WriteGroup& group, bool same_ids, const std::vector<std::uint8_t>& before);
    /// Gives each table whose columns an import has changed the layout that the recording has after this step, which
    /// is a load or such a change. It posts the pending changes, so it must not be done in the middle of an input.
    void follow_layouts();
    /// Changes a table's layout. A column that is new to the world gets the values that the recording has in it.
    void follow_layout(const Type& recorded);
    OldRows rows_before_edit(const Step& step) const;
    void feed_components(const WriteGroup& group, const OldRows& before);
    void feed_extras(const StepExtras& extras, std::vector<std::uint64_t> queue);
    void feed_events(const StepExtras& extras);
    void feed_systems(const StepExtras& extras, const std::vector<RecordedSystem>& before);
    /// Returns the world's set for a recorded one, or null if today's code has not asked for it.
    UnseenSet* live_set(const UnseenKey& key);
    /// Tells the systems of what an input's writes do not show, such as a component that went and came back.
    void feed_unseen(const StepExtras& extras);
    template <class Action> void attempt(Action action) {
        try {
            action();
        } catch (const Error& error) {
            skipped.add("tick " + std::to_string(history_.tick_at(moment_)) + ": " + error.what());
        }
    }
    [[nodiscard]] Entity live(Entity recorded) const;
    [[nodiscard]] Entity live(std::uint32_t id) const { return live(make_entity(id, image_.version(id))); }
    TypeId live_type(const Type& recorded);
    Value present_value(ValueView recorded);
    Value live_value(ValueView recorded);

    const History& history_;
    Moment moment_;
    /// The recording's world at `image_moment_`.
    Image image_;
    Moment image_moment_;
    World& world_;
    State& state_;
    Recorder* recorder_;
    Converter converter_;
    /// For commands and events, whose losses no comparison of the worlds can name.
    Converter sent_converter_;
    /// Entities that an input made under another handle than in the recording.
    std::unordered_map<Entity, Entity> renamed_;
    std::set<std::string> retyped_;
};

/// Lists the short names of the components that a history has in another layout than a world, as `Health, Mood`.
[[nodiscard]] std::string reshaped_components(const History& history, const World& world);

/// Starts to record a world that is about to repeat a history, with the same numbers for types and names. Equal steps
/// then have equal bytes.
[[nodiscard]] std::unique_ptr<Recorder> record_alongside(const History& history, World& world);

} // namespace oecs::detail
