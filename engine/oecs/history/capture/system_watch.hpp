#pragma once

#include <oecs/core/state/state.hpp>
#include <oecs/history/rows/run_image.hpp>

namespace oecs::detail {

/// Finds how a world's systems differ from those of an image, without copying their state.
class SystemWatch {
public:
    /// `numbers` gives the number under which a type is recorded.
    SystemWatch(const State& state, std::function<std::uint32_t(const Type&)> numbers)
        : state_(state), numbers_(std::move(numbers)) {}

    enum class Change : std::uint8_t { None, Advance, Other };

    /// Says how a system differs. If it is only by what a run changes, `advance` is set to that.
    Change compare(const SystemSlot& system, const RunImage& image, SystemAdvance& advance);
    /// Adds the records of all systems that differ, and the names of those that are gone. The program may add and
    /// remove systems, and change their objects, without the world hearing of it.
    void compare_all(const RunImage& image, const std::function<StepExtras&()>& extras);
    /// Call it when the image's systems have been replaced, or have come or gone.
    void forget() { known_.clear(); }

private:
    struct Known {
        Writer writer;
        std::uint32_t index = 0;
        /// It packs the system's own object. It is null if that has no described fields.
        std::unique_ptr<RowCodec> codec;
    };

    const Known* find(const SystemSlot& system, const RunImage& image);

    const State& state_;
    std::function<std::uint32_t(const Type&)> numbers_;
    std::unordered_map<const SystemSlot*, Known> known_;
    SystemAdvance unused_;
};

} // namespace oecs::detail
