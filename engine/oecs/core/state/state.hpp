#pragma once

#include <oecs/core/changes/change_hub.hpp>
#include <oecs/core/internal/at_exit.hpp>
#include <oecs/core/state/code_ledger.hpp>
#include <oecs/core/state/contents.hpp>
#include <oecs/core/state/run_context.hpp>
#include <oecs/core/state/write_listener.hpp>
#include <oecs/core/world.hpp>

#include <unordered_map>

namespace oecs::detail {

class Guard;
class ReadSpy;
class StepSpy;

/// All that is behind a World, for the engine's own parts.
struct State : CodeLedger, Core, std::enable_shared_from_this<State> {
    explicit State(World& owner);
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State();

    // ---- Types ----

    /// The pool of `type`, which is registered if it is new. Throws if the world has another layout under its name.
    Pool& bind(const Type& type);
    /// The pool of a type that must be a component.
    [[nodiscard]] Pool& component_pool(TypeId type, const char* operation) const;
    /// Forgets what was cached about the pools, after they were replaced.
    void forget_pools() noexcept;
    Writer command_writer(const Type& command);

    // ---- Checks, each of which throws an Error that begins with `operation<type>` ----

    [[noreturn]] static void refuse(const char* operation, const Type* type, const std::string& cause);
    void require_alive(Entity entity, const char* operation, const Type* type = nullptr) const {
        if (!tables.entities.is_alive(entity)) [[unlikely]] {
            refuse_dead(entity, operation, type);
        }
    }
    /// Requires that the world is not read-only.
    void require_writable(const char* operation, const Type* type = nullptr) const;
    /// Requires that no system which declares its access is running.
    void require_unrestricted(const char* operation, const Type* type = nullptr) const;
    /// Requires that the world is both writable and unrestricted.
    void require_exclusive(const char* operation, const Type* type = nullptr) const;
    /// Requires that entities and components may be added and removed.
    void require_structure(const char* operation, const Type* type = nullptr) const {
        if (!structure_is_open()) [[unlikely]] {
            refuse_structure(operation, type);
        }
    }
    [[nodiscard]] bool structure_is_open() const { return read_only == nullptr && !restricted && structure_locks == 0; }
    /// Requires that the running system, if it declares its access, has declared this use of the pool.
    void require_declared(const Pool& pool, bool writes, const char* operation) const;
    [[nodiscard]] std::string why_not_alive(Entity entity) const;

    /// This thread's context, if it is running a system of this world.
    [[nodiscard]] RunContext* context() const;
    /// Returns this thread's context while the world is `restricted`, and throws if it has none.
    [[nodiscard]] RunContext& restricted_context(const char* operation) const;

    // ---- The query terms `changed` and `added` ----

    /// Returns the ids that one such term of `query` lets through. Throws if no system is running, unless the query
    /// names one.
    [[nodiscard]] const IdSet& unseen_ids(const Query& query, TypeId type, Since since, const char* operation);
    /// Narrows a matcher by all such terms of `query`.
    void require_unseen(Matcher& matcher, const Query& query, const char* operation);

    // ---- Notices ----

    /// Notes that some rows were handed out writable.
    void touch(Pool& pool, std::uint32_t word, std::uint64_t bits);
    /// Notes that some rows were marked, added or removed while a listener is attached.
    void touch_marked(const Pool& pool, std::uint32_t word, std::uint64_t bits);
    /// Notes that some rows were marked modified.
    void mark(Pool& pool, std::uint32_t word, std::uint64_t bits);
    void set_listener(WriteListener* heard);
    void set_restricted(bool on) {
        restricted = on;
        supervised = restricted || listener != nullptr;
    }

    /// Whether a drain and a post would do nothing at all: neither work, nor throw, nor tell a listener.
    [[nodiscard]] OECS_DETAIL_INLINE bool is_settled() const {
        return listener == nullptr && progress.commands.empty() && tables.directory().untidy.empty() &&
               !changes.has_news() && holds == 0 && read_only == nullptr;
    }

    /// Ends one of `holds`. The last destroys the values of the rows that were removed meanwhile.
    void release_hold() noexcept { leftovers.empty() ? void(--holds) : release_leftovers(); }

    /// The records of all systems, live or only loaded, by group and name.
    [[nodiscard]] std::vector<SystemRecord> system_records() const;

    Schema schema;
    RunProgress progress;
    CommandQueue queue{*this};
    std::uint64_t last_command = 0;

    ChangeHub changes{*this};
    Feed<CommandReport> command_feed;
    Feed<EventReport> event_feed;
    /// All the active subscribers, in no order.
    std::vector<std::shared_ptr<Subscriber>> subscribers;
    std::uint64_t last_subscriber = 0;
    Log<SubscriberError> subscriber_errors;
    Log<std::string> late_warnings;

    Writer writer;
    WriteListener* listener = nullptr;
    Touched touched;
    /// While a listener is attached, this gathers what the running system is seen to use, if it declares nothing.
    Permissions* observed = nullptr;

    /// If the world has a guard, systems and commands run through it.
    Guard* guard = nullptr;
    /// These are null, except in a scratch world that runs a step again to explain it; see spy.hpp.
    StepSpy* step_spy = nullptr;
    ReadSpy* read_spy = nullptr;

    /// The system of a tick whose turn it is. Its `system` is null if there is none.
    struct Turn {
        const SystemName* system = nullptr;
        Writer writer{};
    } turn;

    std::vector<SystemHost*> groups;
    const SystemHost* counting_group = nullptr;
    /// Whether a group that only presents is running. The listener hears nothing of its systems, so what they do
    /// counts as the program's own.
    bool presenting = false;
    /// If this world shows the past of another, this is that world, whose queries it accepts.
    const State* present = nullptr;
    /// If this is set, it gathers a copy of what the listener is told was drawn since the latest tick began.
    std::optional<std::string> drawn_in_tick;

    /// Why the world is read-only, if it is.
    const char* read_only = nullptr;
    /// Whether systems that declare their access are running, perhaps on several threads.
    bool restricted = false;
    bool draining = false;
    bool posting = false;
    int running_systems = 0;
    int structure_locks = 0;

    /// This counts the open query loops and Holds. While there are any, removed rows keep their values and no row
    /// moves.
    int holds = 0;
    std::vector<LoopFrame*> loops;
    std::vector<Pool::Leftover> leftovers;
    std::vector<std::unique_ptr<LoopFrame>> spare_frames;
    /// Scratch lists for `destroy`.
    std::vector<Entity> doomed;
    std::vector<Entity> unlinked;
    std::vector<Pool*> nearby;
    /// This world's TypeIds for those of the world that it last copied.
    std::vector<TypeId> copied_ids;

private:
    [[noreturn]] void refuse_structure(const char* operation, const Type* type) const;
    [[noreturn]] void refuse_dead(Entity entity, const char* operation, const Type* type) const;
    void release_leftovers() noexcept;
    Pool& bind_new(const Type& type);

    /// Types that have been found to fit their pools. Each is held, so that its address stays its own.
    std::unordered_map<const Type*, std::pair<Pool*, TypeRef>> bound_;
    std::vector<Writer> command_writers_;
};

/// Looking at a world may register a type or cache a pool, which nothing observable depends on; so a const world has
/// a state that is not.
inline State& state_of(const World& world) {
    return static_cast<State&>(core_of(world));
}

/// Tells the listener of a call from outside for as long as it lasts.
class CallScope {
public:
    CallScope(State& state, WriteListener::Call call, const std::string& group = {}, Tick tick = {}) : state_(state) {
        if (state.listener != nullptr) {
            state.listener->call_begins(call, group, tick);
        }
    }
    CallScope(const CallScope&) = delete;
    CallScope& operator=(const CallScope&) = delete;
    ~CallScope() {
        if (state_.listener != nullptr) {
            state_.listener->call_ends();
        }
    }

private:
    State& state_;
};

} // namespace oecs::detail
