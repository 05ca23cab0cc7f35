#pragma once

// The hooks through which a tool follows one step that it runs again; see why/why.hpp. A world that is played has
// neither spy. One that has either runs on one thread.

#include <oecs/core/query.hpp>
#include <oecs/core/writer.hpp>
#include <oecs/schema/value.hpp>

namespace oecs::detail {

class Pool;
struct LoopFrame;

/// Hears where each system, command, subscriber and edit begins and ends, just after the world's listener has.
class StepSpy {
public:
    /// The step that begins next runs this command, which lasts until that step ends.
    virtual void command_begins(ValueRef command) = 0;
    virtual void step_begins(Writer writer) = 0;
    virtual void step_ends() noexcept = 0;

protected:
    ~StepSpy() = default;
};

/// Hears what a game's code is given and what it sends. While a world has one, its loops hand out one entity at a time.
/// Lookups by `World` and the columns of loops are heard of only while the world is recorded too.
class ReadSpy {
public:
    /// The code has asked for an entity's row, which it may lack. The pool may be the copy of the previous tick.
    virtual void looks_up(const Pool& pool, Entity entity, bool writes) = 0;
    /// The code has asked something that any row of the pool may bear on, such as how many there are.
    virtual void surveys(const Pool& pool) = 0;
    /// The code has been given the events of a type at these places in the world's list.
    virtual void takes_events(TypeId type, std::size_t first, std::size_t count) = 0;

    virtual void loop_begins(const LoopFrame& loop) = 0;
    /// Each turn of the loop gives the code its entity's row of this pool, if there is one.
    virtual void loop_hands_out(const LoopFrame& loop, const Pool& pool, bool writes) = 0;
    virtual void loop_turns(const LoopFrame& loop, std::uint32_t id) = 0;
    virtual void loop_ends(const LoopFrame& loop) noexcept = 0;

    /// An event is emitted or a command enqueued. A system that declares its access sends each twice: once in its own
    /// code, and once when the system has ended.
    virtual void sends(ValueView sent) = 0;
    /// An EditBuffer records the edit with this index, or is about to play it back. A null buffer ends a playback.
    virtual void defers(const void* buffer, std::size_t index) = 0;
    virtual void plays(const void* buffer, std::size_t index) noexcept = 0;

protected:
    ~ReadSpy() = default;
};

} // namespace oecs::detail
