#pragma once

#include <oecs/core/internal/edit_buffer.hpp>
#include <oecs/core/state/loop_frame.hpp>
#include <oecs/core/state/unseen.hpp>
#include <oecs/core/writer.hpp>
#include <oecs/types/frame_allocator.hpp>

#include <algorithm>

namespace oecs::detail {

/// What a system has declared, by type.
struct Permissions {
    enum Level : std::uint8_t { None, Read, Write };

    [[nodiscard]] Level level(TypeId type) const { return type.index() < levels.size() ? levels[type.index()] : None; }
    [[nodiscard]] bool may_write(TypeId type) const { return level(type) == Write; }

    void raise(TypeId type, Level to) {
        if (level(type) < to) {
            levels.resize(std::max<std::size_t>(levels.size(), type.index() + 1), None);
            levels[type.index()] = to;
        }
    }

    /// The levels are indexed by TypeId. Emitting an event counts as writing its type.
    std::vector<Level> levels;
    bool enqueues = false;
    /// Whether the system takes an EditBuffer.
    bool defers = false;
};

/// Some ids of one word of one pool.
struct PoolWord {
    Pool* pool;
    std::uint32_t index;
    std::uint64_t bits;
};

/// What one thread needs while it runs a system, or a part of one. A system that declares its access never writes to
/// anything that the world shares: it leaves its marks, commands, events and edits here, and they are committed in
/// order afterwards, so that the outcome does not depend on the threads.
struct RunContext {
    /// Makes a context this thread's.
    class Use {
    public:
        explicit Use(RunContext* context);
        Use(const Use&) = delete;
        Use& operator=(const Use&) = delete;
        ~Use() { current_ = previous_; }

        void switch_to(RunContext& context) const { current_ = &context; }

    private:
        RunContext*& current_;
        RunContext* previous_;
    };

    /// Returns this thread's context, or null if it is running no system.
    static RunContext* current();

    [[noreturn]] void refuse(const std::string& operation, const std::string& undeclared) const;
    /// These hand what was left here to the world.
    void commit_first_asked(State& state) const;
    void commit_marks(State& state) const;
    void commit_commands(State& state);
    void commit_events(State& state);
    void discard();
    /// Whether there is nothing to commit or discard.
    [[nodiscard]] bool is_empty() const {
        return marks.empty() && touches.empty() && commands.empty() && events.empty() && first_asked.empty() &&
               edits.empty();
    }

    const Core* world = nullptr;
    /// What the system has declared, or null if it declares nothing.
    const Permissions* permissions = nullptr;
    const SystemName* system = nullptr;
    Writer writer;
    std::uint64_t events_from = 0;
    std::uint64_t events_until = 0;

    /// The terms `changed` and `added` that the system has asked about for the first time.
    std::vector<std::pair<TypeId, Since>> first_asked;
    std::vector<PoolWord> marks;
    std::vector<PoolWord> touches;
    std::vector<Value> commands;
    std::vector<Value> events;
    EditBuffer edits;

    FrameAllocator frame;
    std::vector<std::unique_ptr<LoopFrame>> spare_frames;
};

} // namespace oecs::detail
