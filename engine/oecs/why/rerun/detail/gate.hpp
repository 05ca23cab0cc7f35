#pragma once

#include <oecs/core/state/spy.hpp>
#include <oecs/types/error.hpp>
#include <oecs/why/cause.hpp>

#include <chrono>
#include <csetjmp>

namespace oecs::detail {

/// Says why the step cannot be traced.
struct Obstructed {
    TraceObstacle obstacle;
    std::string note;
};

/// Maps zeroed memory that forked children share with their parent. Only the pages that are used take room.
[[nodiscard]] void* map_shared(std::size_t bytes);

/// Makes a T that forked children share with their parent, for as long as the process lasts.
template <class T> T& make_shared_with_children() {
    static_assert(std::is_trivially_copyable_v<T>);
    return *new (map_shared(sizeof(T))) T;
}

/// How a forked child ended.
struct ChildEnd {
    /// What it passed to `end_child`. There is nothing if it ended in any other way.
    std::optional<int> result{};
    /// The signal that ended it, or 0.
    int signal = 0;
    std::chrono::microseconds processor_time{};
};

/// Forks a child that dies with this process, and returns its id or, in the child, 0. Unless `limit` is zero, the child
/// is ended once it has used that much processor time, or has slept for much longer.
[[nodiscard]] int fork_child(std::chrono::microseconds limit);
[[noreturn]] void end_child(int result);
/// Waits for the child with that id.
ChildEnd wait_for_child(int child);

/// One call of a system, command or subscriber: the `nth` of that writer since the recording's first moment.
struct CodeRun {
    Writer writer{};
    std::uint32_t nth = 0;

    friend bool operator==(const CodeRun&, const CodeRun&) = default;
};

/// Stops a tick where one run of code begins, so that this process can fork any number of children that go on from
/// there to where another ends. Usually the two are the same.
class Gate final : public StepSpy {
public:
    /// A run that has begun and not ended.
    struct Open {
        CodeRun run;
        /// How many others have begun directly within it.
        std::uint32_t interruptions = 0;
        /// What `count_steps` returned when it began.
        Moment first_step = 0;
    };
    static constexpr std::uint32_t at_its_end = ~std::uint32_t{0};

    /// `on_start` is called where `start` begins. It must not return.
    CodeRun start{};
    std::function<void()> on_start;
    /// A child goes on until `end` is interrupted for the time after `interruptions`, or ends.
    CodeRun end{};
    std::uint32_t interruptions = at_its_end;
    /// If this is set, it is called whenever any run begins or ends, and is told which of the two it is.
    std::function<void(bool ends)> on_boundary;
    std::function<Moment()> count_steps;

    [[nodiscard]] const std::vector<Open>& open() const { return open_; }
    /// The command that the innermost run executes, if it does.
    [[nodiscard]] const ValueRef& command() const { return command_; }

    /// In a child that was forked during `on_start`, goes on with the tick. `finish` is called at the end, and ends the
    /// child. It must refer to nothing that was made on the stack during `on_start`.
    [[noreturn]] void resume(std::function<void()> finish);

    void command_begins(ValueRef command) override { next_command_ = std::move(command); }
    void step_begins(Writer writer) override;
    void step_ends() noexcept override;

private:
    void pause();

    std::vector<Open> open_;
    std::vector<CodeRun> counts_;
    ValueRef next_command_;
    ValueRef command_;
    std::function<void()> finish_;
    std::jmp_buf paused_{};
};

} // namespace oecs::detail
