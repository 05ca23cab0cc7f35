#include <oecs/probe/write_catcher.hpp>

#include <oecs/control/labels.hpp>
#include <oecs/core/world.hpp>
#include <oecs/probe/debug_info.hpp>

#include <algorithm>

#include <fmt/core.h>

namespace oecs::detail {

namespace {

std::span<const std::byte> bytes_in_world(const World& world, Entity entity, TypeId type, const FieldPath& path) {
    const ValueView whole = world.try_read(entity, type);
    const ValueView part = whole ? path.find(whole) : ValueView{};
    if (part && (part.is_proxied() || !part.type().is_trivial())) {
        throw Error{"only a field of plain numbers can be caught, not a container or a bit-field"};
    }
    return part ? std::span{static_cast<const std::byte*>(part.data()), part.type().size()}
                : std::span<const std::byte>{};
}

// The line that a programmer wants is in their own code, and not in an operator of some library that it calls.
bool is_in_library(const SourceFrame& frame) {
    return frame.file.empty() || frame.file.starts_with("/usr/") || frame.function.starts_with("std::") ||
           frame.function.starts_with("oecs::") || frame.function.starts_with("entt::") ||
           frame.function.starts_with("glm::");
}

} // namespace

WriteCatcher::WriteCatcher(const World& world, Locate locate) : world_(world), locate_(std::move(locate)) {
    if (!locate_) {
        locate_ = std::bind_front(bytes_in_world, std::cref(world));
    }
}

void WriteCatcher::watch(const std::vector<Breakpoint>& breakpoints) {
    watched_.clear();
    for (const Breakpoint& breakpoint : breakpoints) {
        const Condition& condition = breakpoint.condition;
        if (!breakpoint.enabled || condition.kind != Condition::Kind::Change || !condition.entity) {
            continue;
        }
        try {
            const TypeId type = world_.type_id(condition.subject);
            watched_.push_back({breakpoint.id, condition.entity, type,
                                FieldPath{world_.schema().type(type), condition.field, entity_resolver(world_)}});
        } catch (const Error&) {
            continue; // the runner reports a breakpoint that does not fit
        }
    }
    follow();
}

void WriteCatcher::follow() {
    for (Watched& watched : watched_) {
        std::span<const std::byte> bytes;
        try {
            bytes = locate_(watched.entity, watched.type, watched.path);
            if (watched.trap && watched.trap->address() == bytes.data()) {
                watched.trap->reset();
                continue;
            }
            watched.trap.reset();
            if (!bytes.empty() && bytes.data() != watched.refused) {
                watched.trap = std::make_unique<WriteTrap>(bytes.data(), bytes.size());
                watched.refusal.clear();
            }
        } catch (const std::exception& error) {
            watched.trap.reset();
            watched.refused = bytes.data();
            watched.refusal = error.what();
        }
    }
}

void WriteCatcher::explain(Hit& hit) {
    const auto watched = std::ranges::find(watched_, hit.breakpoint, &Watched::breakpoint);
    if (watched == watched_.end() || hit.writer == "inspector") {
        return;
    }
    if (!watched->trap) {
        hit.message +=
            watched->refusal.empty() || watched->path.empty() ? "" : "; no line was caught: " + watched->refusal;
        return;
    }
    const void* const now = locate_(watched->entity, watched->type, watched->path).data();
    const std::vector<const void*> calls = watched->trap->stack();
    if (now == watched->trap->address()) {
        watched->trap->reset();
    }
    if (now != watched->trap->address() || calls.empty()) {
        hit.message += now == nullptr ? "" : "; no line was caught: the value was moved, or written by a new thread";
        return;
    }
    // It is read afresh, since a script that was saved may lie where its last version did.
    DebugInfo debug_info;
    std::vector<SourceFrame> frames;
    for (const void* call : calls) {
        std::ranges::copy(debug_info.frames_at(call), std::back_inserter(frames));
        if (frames.back().function == "main") {
            break;
        }
    }
    for (const SourceFrame& frame : frames) {
        hit.stack += hit.stack.empty() ? "" : "\n";
        hit.stack +=
            frame.file.empty() ? frame.function : fmt::format("{} at {}:{}", frame.function, frame.file, frame.line);
    }
    const auto own = std::ranges::find_if_not(frames, is_in_library);
    hit.message += own == frames.end()
                       ? "; its line is not known without -g"
                       : fmt::format(", at {}:{}", own->file.substr(own->file.rfind('/') + 1), own->line);
}

} // namespace oecs::detail
