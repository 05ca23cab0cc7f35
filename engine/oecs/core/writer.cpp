#include <oecs/core/writer.hpp>

#include <oecs/core/state/canvas.hpp>
#include <oecs/core/state/spy.hpp>
#include <oecs/core/state/state.hpp>

#include <array>
#include <map>
#include <mutex>

namespace oecs {

struct Writer::Entry {
    WriterKind kind;
    std::string_view name;
};

Writer::Writer(WriterKind kind, std::string_view name) {
    struct Names {
        std::mutex mutex;
        std::array<std::map<std::string, Entry, std::less<>>, 5> by_kind;
    };
    if (kind == WriterKind::Outside) {
        return;
    }
    static auto* const names = new Names; // never destroyed, for worlds with static lifetime
    const std::scoped_lock lock{names->mutex};
    auto& entries = names->by_kind.at(static_cast<std::size_t>(kind));
    auto found = entries.find(name);
    if (found == entries.end()) {
        found = entries.emplace(name, Entry{}).first;
        found->second = {kind, found->first};
    }
    entry_ = &found->second;
}

WriterKind Writer::kind() const {
    return entry_ != nullptr ? entry_->kind : WriterKind::Outside;
}

std::string_view Writer::name() const {
    return entry_ != nullptr ? entry_->name : "outside";
}

WriterScope::WriterScope(World& world, Writer writer) : world_(world), previous_(world.writer()) {
    detail::State& state = detail::state_of(world);
    state.require_unrestricted("WriterScope");
    if (state.listener != nullptr) {
        state.listener->step_begins(writer);
    }
    state.writer = writer;
    detail::open_canvas(state);
    if (state.step_spy != nullptr) [[unlikely]] {
        state.step_spy->step_begins(writer);
    }
}

WriterScope::~WriterScope() {
    detail::State& state = detail::state_of(world_);
    detail::close_canvas();
    if (state.listener != nullptr) {
        state.listener->step_ends();
    }
    if (state.step_spy != nullptr) [[unlikely]] {
        state.step_spy->step_ends();
    }
    state.writer = previous_;
}

} // namespace oecs
