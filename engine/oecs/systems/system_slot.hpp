#pragma once

#include <oecs/core/state/canvas.hpp>
#include <oecs/core/state/state.hpp>
#include <oecs/schema/loaded_code.hpp>
#include <oecs/systems/system.hpp>

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>

namespace oecs::detail {

/// The system of a type that OECS_BEHAVIOUR describes.
SystemBody behaviour_body(const Type& behaviour);

/// One system in a group: what it declares, and how to run it, whole or in parts.
class SystemSlot {
public:
    /// What one thread runs.
    struct Part {
        SystemSlot* slot = nullptr;
        RunContext context;
        std::uint32_t first_word = 0;
        std::uint32_t end_word = IdSet::none;
        std::vector<Binding> bindings;
        std::vector<void*> arguments;
        /// For each optional parameter of a behaviour, this has a page of pointers to the rows in hand.
        std::vector<void*> optional_rows;
        HeldDrawings drawings;
        std::chrono::steady_clock::time_point start;
        std::thread::id thread;
        double seconds = 0;
        std::exception_ptr failure;
        std::string stack;
    };

    struct Need {
        Use use;
        TypeId type;
    };

    SystemSlot(State& state, SystemName name, SystemBody body, SystemOptions options);

    [[nodiscard]] const std::string& name() const { return name_.name; }
    [[nodiscard]] const SystemName& full_name() const { return name_; }
    /// Returns the name that the system had before its type was renamed, or an empty one.
    [[nodiscard]] std::string_view former_name() const;
    [[nodiscard]] const Type* type() const { return body_.type; }
    [[nodiscard]] Phase phase() const { return phase_; }
    [[nodiscard]] Writer writer() const { return writer_; }
    [[nodiscard]] bool declares() const { return declares_; }
    /// Returns what the system uses: its parameters in order, and then its Access.
    [[nodiscard]] const std::vector<Need>& needs() const { return needs_; }
    [[nodiscard]] bool writes(TypeId type) const;
    /// Whether it has a lookup that waits for the writers of its phase.
    [[nodiscard]] bool reads_current_tick() const;
    /// Describes the system, every run of which is timed from then on.
    [[nodiscard]] SystemInfo info() const;
    /// The library that its code is in, if that can be unloaded.
    [[nodiscard]] const CodeRef& code() const { return code_; }
    /// The address of the function through which the system is run.
    [[nodiscard]] const void* entry_point() const;
    /// Returns the options that the system was added with, in the types that its world has now.
    [[nodiscard]] SystemOptions options() const;

    /// Works out what it may touch, which depends on whether lookups read the previous tick.
    void plan(bool reads_previous);
    [[nodiscard]] bool conflicts_with(const SystemSlot& other) const;
    /// Whether what it leaves behind may change the world before the next system would have run.
    [[nodiscard]] bool ends_wave() const;

    /// Makes up to `most` parts that together are one run. `previous` is null unless lookups read it.
    void prepare(std::size_t most, const WorldTables* previous);
    [[nodiscard]] Span<const std::unique_ptr<Part>> parts() const { return {parts_.data(), part_count_}; }
    /// Runs one part, and keeps any exception in it. Parts of systems that declare their access may run side by side.
    static void run(Part& part, Tick tick, const std::function<std::string()>& trace) noexcept;
    /// Hands the parts' output to the world in order, and returns the part that failed, if any.
    const Part* commit(const std::function<std::string()>& trace);
    /// Whether its next run needs none of those three: it declares nothing, has run before and is not to be timed.
    [[nodiscard]] bool can_run_bare() const { return !declares_ && !is_due_for_timing(); }
    /// Runs such a system in a world that nobody records, and returns its part if it has failed.
    const Part* run_bare(Tick tick, const RunContext::Use& context, const FrameAllocator::Use& frame,
                         const std::function<std::string()>& trace) noexcept;
    void reset_frames() {
        for (const auto& part : parts_) {
            part->context.frame.reset();
        }
    }

    [[nodiscard]] ValueRef state() const;
    [[nodiscard]] SystemRecord record() const;
    /// What `record` would hold after `apply` of a saved record or, given none, of the state it was added with.
    [[nodiscard]] SystemRecord migrate(const SystemRecord* saved, std::uint64_t next, Converter& converter) const;
    void apply(const SystemRecord& migrated);

    bool enabled = true;
    /// Whether it is disabled because it failed, and not because someone switched it off.
    bool faulted = false;
    std::uint64_t next_event = 0;
    std::optional<SystemError> last_error;
    /// If the slot only stands for a system of another process, this is what that process says about the system.
    std::optional<SystemInfo> reported;

private:
    [[nodiscard]] bool is_behaviour() const { return body_.call == nullptr; }
    [[nodiscard]] Value state_value() const;
    /// A brief run is timed only now and then, unless someone is looking; see SystemInfo::seconds.
    [[nodiscard]] bool is_due_for_timing() const {
        return runs_ % 64 == 0 || seconds_ >= 20e-6 || is_watched_.load(std::memory_order_relaxed);
    }
    void call(Part& part, Tick tick) const;
    void add_part();
    void split(std::size_t most);
    void bind_arguments(Part& part) const;
    /// Points a behaviour's row parameters at `rows`.
    void bind_rows(Part& part, const Rows& rows) const;
    void run_behaviour(Part& part, Tick tick) const;
    /// Does the work of `commit` for a system that declares its access. No other leaves anything in its parts.
    Part* commit_parts(const std::function<std::string()>& trace);
    void note_times(std::chrono::steady_clock::time_point commit_start);
    /// Whether a command or event that the part has yet to send names an entity that its buffer has yet to create.
    [[nodiscard]] static bool sends_placeholder(const Part& part);
    /// Plays back the part's buffer, and replaces its placeholders in all that the part wrote.
    void play_back(Part& part);

    /// The library must outlast the other members, since even the exception that a part keeps may need its code to be
    /// destroyed.
    CodeRef code_;
    State& world_;
    SystemName name_;
    SystemBody body_;
    SystemOptions given_; ///< its Access is left empty, so that it holds no type
    Phase phase_;
    Writer writer_;
    Query query_;
    bool has_query_;
    std::vector<Need> needs_;
    bool declares_ = false;
    bool names_types_ = false; ///< whether any of its parameters is about a type
    TypeRef state_type_;
    Value initial_state_;

    Permissions permissions_;
    bool splits_ = false;
    bool runs_beside_others_ = false;
    const WorldTables* previous_ = nullptr;
    std::vector<Pool*> columns_;
    std::vector<std::unique_ptr<Part>> parts_;
    std::size_t part_count_ = 0;
    /// If a part of this run has failed, this is the word of ids at which that part began.
    std::atomic<std::uint32_t> failed_word_{IdSet::none};
    std::uint64_t runs_ = 0;
    double seconds_ = 0;
    /// Whether anyone has asked for `info`, and whether this run is timed.
    mutable std::atomic<bool> is_watched_{false};
    bool is_timed_ = false;
};

} // namespace oecs::detail
