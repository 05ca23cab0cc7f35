#pragma once

#include <oecs/core/state/state.hpp>
#include <oecs/history/rows/image.hpp>

namespace oecs::detail {

/// Keeps a world like an image that steps are applied to, at about the cost of what they wrote.
class WorldFollower {
public:
    /// The world must outlast its follower.
    explicit WorldFollower(World& world) : state_(state_of(world)) {}

    /// Notes what a step wrote. Call it for every step that is applied to the image.
    void note(const Step& step, const RecordedTypes& types);
    /// Has the next `catch_up` start from nothing, as when the image has become another.
    void start_afresh() { afresh_ = true; }
    /// Names the recorded types that the world is to know even if no entity has them. Of several with one name, the
    /// last counts.
    void set_types(std::vector<std::uint32_t> numbers);

    /// Makes the world as the image is, and posts the difference as a restored batch. With `systems`, the commands,
    /// events and systems are set again even if no step has changed them.
    void catch_up(const Image& image, bool systems = false);

private:
    /// The rows of one recorded type that have been written since the world last caught up.
    struct Written {
        IdSet ids;
        /// The codec for the type as the world lays it out.
        std::unique_ptr<RowCodec> codec;
        Pool* pool = nullptr;
    };

    void refill(const Image& image);
    void fill_progress(const Image& image);
    bool find_pools(const Image& image);
    void remove_rows(const Written& written, const Column& column, const IdSet& gone, ChangeStore& changes) const;
    void put_rows(const Written& written, const Column& column, ChangeStore& changes) const;
    void follow(const Image& image);

    State& state_;
    std::vector<std::uint32_t> types_;
    /// What has been written, by the number of the recorded type. Number 0 has the ids whose entity has changed.
    std::vector<Written> written_{1};
    std::vector<std::uint32_t> numbers_;
    bool afresh_ = true;
    bool progressed_ = false;
};

/// Returns the Load step that leads from `tip` to `next`, and applies it to `tip`. The two may number their types
/// differently.
Step load_step(Image& tip, const Image& next);

/// Changes the type numbers in a step from those of `from` to those of `to`, which gains the types that it lacks.
void renumber(Step& step, const RecordedTypes& from, RecordedTypes& to);

} // namespace oecs::detail
