// The reader of what a step drew and logged.

#include <fuzz/readers.hpp>

#include <oecs/history/drawn/drawings.hpp>
#include <oecs/history/recorder.hpp>

namespace fuzz {

namespace {

bool read_drawn_bytes(std::string_view input) {
    std::vector<oecs::Drawing> drawings;
    const bool taken = succeeds([&] { drawings = oecs::detail::unpack_drawings(input); });
    std::size_t bytes = 0;
    oecs::detail::DrawnContents found{!taken, !taken};
    for (const oecs::Drawing& drawing : drawings) {
        bytes += drawing.points.size() * sizeof(oecs::float3) + drawing.category.size() + drawing.text.size();
        (drawing.is_message() ? found.messages : found.shapes) = true;
        require(drawing.is_message() == drawing.points.empty(), "every shape has a point, and no message has one");
    }
    require(bytes <= (taken ? input.size() : 0), "drawings hold no more than their bytes did");
    const oecs::detail::DrawnContents promised = oecs::detail::drawn_contents(input);
    require(promised.shapes == found.shapes && promised.messages == found.messages, "a step's contents are as told");
    const std::string again = oecs::detail::pack_drawings(drawings);
    require(oecs::detail::pack_drawings(oecs::detail::unpack_drawings(again)) == again &&
                again.size() == (taken ? input.size() : 0),
            "drawings are packed as they were");
    return taken;
}

Inputs drawn_seeds() {
    oecs::World world;
    oecs::SystemGroup systems{world};
    systems.add("sketch", [] {
        const oecs::Pen pen{"plan", oecs::Entity::singleton, 0x4080C0};
        pen.line({0, 0}, {1, 2, 3});
        pen.circle({4, 5}, 6);
        pen.box({0, 0}, {7, 8});
        pen.path({{0, 0}, {1, 1}, {2, 0}});
        pen.text({1, 1}, "here");
        pen.log("count ", 3);
        pen.warn("careful");
    });
    oecs::Recorder recorder{world};
    systems.run_logical();
    return {recorder.history().step(1).drawn};
}

} // namespace

const Reader drawings_reader{"drawings", read_drawn_bytes, drawn_seeds, false};

} // namespace fuzz
