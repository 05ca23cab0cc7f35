#pragma once

#include <oecs/core/detail/state.hpp>
#include <oecs/history/detail/image.hpp>

namespace oecs::detail {

/// Keeps a world like an image that steps are applied to, at about the cost of what they wrote.
class WorldFollower {
public:
    /// The world outlasts it.
    explicit WorldFollower(World& world) : state_(state_of(world)) {}

    /// To be given every step that is applied to the image.
    void note(const Step& step, const RecordedTypes& types);
    /// Has the next `catch_up` start from nothing, as when the image has become another.
    void start_afresh() { afresh_ = true; }
    /// Recorded types that the world is to know even if nothing has them. The last of a name counts.
    void set_types(std::vector<std::uint32_t> numbers);

    /// Makes the world as the image is, and posts the difference as a restored batch. `systems` also does so for the
    /// commands, events and systems if no step has changed them.
    void catch_up(const Image& image, bool systems = false);

private:
    /// The rows of one recorded type that have been written since the world last caught up.
    struct Written {
        IdSet ids;
        /// In the world's own layout.
        std::unique_ptr<RowForm> form;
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
    /// By the number of the recorded type. That of number 0 has the ids whose entity has changed.
    std::vector<Written> written_{1};
    std::vector<std::uint32_t> numbers_;
    bool afresh_ = true;
    bool progressed_ = false;
};

/// The load that leads from `tip` to `next`, an image with any table of types. It is applied to `tip` too.
Step load_step(Image& tip, const Image& next);

/// Makes a step that was read with the types `from` one of `to`, which gains those that it lacks.
void renumber(Step& step, const RecordedTypes& from, RecordedTypes& to);

} // namespace oecs::detail
