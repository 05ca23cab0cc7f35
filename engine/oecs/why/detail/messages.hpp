#pragma once

// What passes between the process that asks and the one that runs a step again. The two share a folder, in which the
// asker leaves the request and a recording that ends with the step.

#include <oecs/why/cause.hpp>
#include <oecs/why/game_code.hpp>

#include <tuple>

namespace oecs::detail {

inline constexpr const char* request_file = "request";
inline constexpr const char* tick_file = "tick.oecsrec";
inline constexpr const char* answer_file = "answer";
/// The process that runs the step prints this once it has written its answer.
inline constexpr std::string_view answered_mark = "answered\n";

enum class RerunTask : std::uint8_t {
    /// Finds the stack of the write.
    Locate,
    /// Finds that, and the inputs.
    Explain,
    /// Finds that, and one input that is not finite and keeps the value from being so.
    FollowNan,
    /// Finds how many of the `earlier` writes this step would have made too.
    CheckEarlier,
    /// Leaves a process waiting for a debugger, just before the write.
    Stop,
    Repeat,
};

struct RerunRequest {
    RerunTask task = RerunTask::Locate;
    std::string game{};
    std::string module{};
    std::vector<std::string> scripts{};

    /// These are the members of the write's Cause that have the same names.
    CauseKind kind = CauseKind::Value;
    Entity entity{};
    std::string type{};
    std::string field{};
    std::uint64_t sent_after = 0;
    /// If this names a type, the step that is traced is the one that filled its transient members for the write.
    std::string cache{};

    /// Old and new values of the field, as JSON.
    std::vector<std::pair<std::string, std::string>> earlier{};
    std::uint64_t times = 0;

    auto members() {
        return std::tie(task, game, module, scripts, kind, entity, type, field, sent_after, cache, earlier, times);
    }
};

/// Something that the step read, as it was when the step began.
struct RerunInput {
    CauseKind kind = CauseKind::Value;
    Influence influence = Influence::None;
    Entity entity{};
    std::string label{};
    std::string type{};
    std::string field{};
    /// The value on one line. For a component that is absent, it is empty.
    std::string value{};
    bool is_nan = false;
    /// Whether it was read from the copy of the previous tick.
    bool is_previous = false;
    /// For an event, this is its serial.
    std::uint64_t serial = 0;

    auto members() { return std::tie(kind, influence, entity, label, type, field, value, is_nan, is_previous, serial); }
};

struct RerunAnswer {
    TraceObstacle obstacle = TraceObstacle::None;
    std::string note{};
    /// The label of the entity that was written to.
    std::string label{};
    /// How many steps before the write's the traced code began: it may have been interrupted, or filled a cache.
    std::uint64_t steps_back = 0;
    std::vector<SourceFrame> stack{};
    std::uint64_t own_frame = 0;
    std::vector<LoopEntity> loops{};
    std::vector<RerunInput> inputs{};
    std::vector<RerunInput> looked_at{};
    std::uint64_t looked_at_count = 0;
    bool is_complete = true;

    /// How many of the `earlier` writes in a row were made again.
    std::uint64_t confirmed = 0;
    std::vector<std::uint64_t> nanoseconds{};
    /// The process that waits for a debugger, the flag that releases it, and the instruction that it goes on with.
    std::uint64_t process = 0;
    std::uint64_t release = 0;
    std::uint64_t instruction = 0;

    auto members() {
        return std::tie(obstacle, note, label, steps_back, stack, own_frame, loops, inputs, looked_at, looked_at_count,
                        is_complete, confirmed, nanoseconds, process, release, instruction);
    }
};

/// These throw Error if the file cannot be written or read.
void write_message(const std::filesystem::path& file, RerunRequest request);
void write_message(const std::filesystem::path& file, RerunAnswer answer);
void read_message(const std::filesystem::path& file, RerunRequest& request);
void read_message(const std::filesystem::path& file, RerunAnswer& answer);

} // namespace oecs::detail
